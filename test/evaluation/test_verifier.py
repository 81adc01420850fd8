"""Faults planted in real episodes, and what the Verifier makes of them."""

import re
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted_faults import FAULTS

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.evaluation.causes import diagnose, forced
from skill2real_ros.evaluation.diagnosis import HINTS, Diagnosis, screened
from skill2real_ros.evaluation.episode import act_directly
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.trace import Outcome, Step
from skill2real_ros.sim.evidence import Evidence, Goal, Moment

NAMES = ["akita_black_bowl_1", "wooden_cabinet_1", "wooden_cabinet_1_top_region"]
EVIDENCE = Evidence(
    instruction="put the black bowl on top of the cabinet",
    success=False,
    seconds=0,
    goals=[],
    moments=[],
    movable=[],
    names=NAMES,
    peak_force=0,
    peak_time=0,
)


@pytest.mark.parametrize(
    ("task", "cause", "skill"),
    [
        (46, "wrong_object", "pick"),
        (46, "missed_target", "place_in"),
        (6, "wrong_part", "pull"),
        (7, "wrong_direction", "pull"),
        (7, "stopped_short", "pull"),
        (9, "off_centre", "set_down"),
    ],
)
def test_names_the_planted_cause_and_nothing_hidden(simulator, robot, task, cause, skill):
    job = next(f for f in FAULTS if f.cause == cause and task in f.tasks).job(task, 0)
    job = job._replace(episode=replace(job.episode, frames=True))
    with closing(Stage(simulator, robot)) as stage:
        rollout = stage.play(job, act_directly)
    evidence, steps = rollout.evidence, rollout.outcome.steps
    diagnosis = diagnose(rollout.outcome, evidence, max_force=120)
    mishap = diagnosis.beneath or diagnosis.cause  # the starter's checks may pass it
    assert (mishap, diagnosis.skill, steps[diagnosis.step].skill) == (cause, skill, skill)
    captions = [frame.caption for frame in evidence.frames]
    assert captions[0] == "start" and captions[-1] == "end" and "jaws closed" in captions
    public = " ".join([str(diagnosis), *map(str, steps), *captions])
    assert evidence.names and not any(name in public for name in evidence.names)
    assert not re.search(r"\d", str(diagnosis))


# test_robosuite.py plants these.
ROBOSUITES = {"not_pressed", "left_marks", "not_handed_over", "arms_touched"}
# test_machine.py and test_signals.py plant all but the zone's, which is a fault's own code.
OF_SIGNALS = {"signal_left", "not_signalled", "no_answer", "zone_closed", "signalled_too_often"}
OF_INTENT = {"misread", "wrong_referent", "bad_order", "false_claim"}  # see test_intent.py


@pytest.mark.slow
def test_every_cause_has_a_planted_fault_that_loads():
    assert {fault.cause for fault in FAULTS} == set(HINTS) - ROBOSUITES - OF_INTENT - OF_SIGNALS
    for fault in FAULTS:
        Executor(fault.job(fault.tasks[0], 0).memory).close()


@given(
    st.sampled_from(NAMES),
    st.sampled_from(["_", " ", "-"]),
    st.sampled_from([str.upper, str.title, str.lower]),
)
def test_a_simulator_name_does_not_pass_however_it_is_spelt(name, separator, case):
    spelt = case(re.sub(r"_\d", "", name).replace("_", separator))
    worded = Diagnosis("missed", f"The jaws closed beside the {spelt}.")
    assert screened(worded, EVIDENCE).hint == HINTS["missed"]


@given(st.floats(-2, 2), st.sampled_from(["{:.3f}", "{:.0e}", "x={}"]))
def test_a_coordinate_does_not_pass(value, form):
    worded = Diagnosis("missed", f"It lay at {form.format(value)}.")
    assert screened(worded, EVIDENCE).hint == HINTS["missed"]


def test_the_force_limit_is_that_of_the_episodes_own_cell():
    done, pressed = Outcome(ErrorCode.NONE, "", []), EVIDENCE.model_copy(update={"peak_force": 50})
    assert not forced(done, pressed, 120)
    assert forced(done, pressed.model_copy(update={"max_force": 40}), 120)


def test_plain_words_and_the_instructions_own_pass():
    worded = Diagnosis("missed", "The jaws closed above the black bowl; come down further.")
    assert screened(worded, EVIDENCE) == worded


def test_a_refused_move_is_the_cause_though_the_brain_caught_it():
    goal = Goal(predicate="in", subject="clip", target="tray", holds=False)
    still = Moment(time=0.0, jaw_command=0.0, bodies={}, met=[False])
    evidence = EVIDENCE.model_copy(update={"goals": [goal], "moments": [still]})
    steps = [Step(0.0, "pick", "move_to", "", "no_path"), Step(0.0, "rest", "home", "", "arrived")]
    report = GoalReport("the clip in the tray", "in", "clip", "tray", verdict="failed")
    outcome = Outcome(ErrorCode.SKILL_FAILED, "", steps, goals=[report])
    diagnosis = diagnose(outcome, evidence, max_force=120)
    assert (diagnosis.cause, diagnosis.skill) == ("no_path", "pick")
