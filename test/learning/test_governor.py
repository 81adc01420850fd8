"""What the Governor admits and refuses. benchmarks/governor.py measures how often it errs."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest
from helpers import BASKET, CARD, memory_of
from toy import BOX, CAN, CARTON, LOOK, MEMORY, PICK, RUN_TASK, ToyBench, Verifier, two_flaws

from skill2real_ros.evaluation.episode import Episode, Job, act_directly
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.learning.governor.decision import Court, mastered
from skill2real_ros.learning.governor.inspection import never_ran
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.governor.statistics import HARM, Tally, is_better, is_harmless
from skill2real_ros.learning.roles import Context, Proposal, Trial, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.store import load_memory, save_memory

PARENT = MEMORY.fork("test")
DEEPER = PARENT.tuned("pick", {"DEPTH": 0.04})
CODE, PICK_CARD = "cerebellum/pick.py", "cerebellum/pick.yaml"


def decide(files, rule=two_flaws, parent=PARENT, layer="cerebellum", max_pairs=60, **more):
    governor = PairedGovernor(Context(Plan(max_pairs=max_pairs, regression_pairs=20), None, 100.0))
    proposal = replace(Proposal("test", "a change", "a cause", files, [CARTON]), **more)
    bench = ToyBench(rule)
    with closing(bench.stage):
        court = Court(governor, Trials(bench, Verifier(), 100.0), Sampler(), "catalogue")
        return court.decide(parent, proposal, layer, [Episode(CAN, 0)])


def reason_against(files, *arguments, parent=PARENT, **options):
    memory = decide(files, *arguments, parent=parent, **options)
    assert memory.files == parent.files and memory.records[-1].event == "reject"
    return memory.records[-1].reason


def with_line(line):
    return {CODE: f"{PICK}    {line}\n"}


def test_a_clear_gain_is_admitted_early_recorded_and_can_be_undone():
    memory = decide(DEEPER)
    record = memory.records[-1]
    assert record.event == "admit" and record.result_sha256 == memory.sha256 != PARENT.sha256
    assert record.reason == "supported: won 8 and lost 0 of 8 pairs"
    assert list(record.changes) == [PICK_CARD] and record.catalogue_sha256 == "catalogue"
    assert [episode.scene for episode in mastered(memory)] == [CAN, CARTON]

    undone = memory.rollback("test")
    assert undone.files == PARENT.files and undone.ledger.startswith(memory.ledger)
    assert mastered(undone) == []


def test_a_model_that_fails_the_parent_wins_nothing_for_the_candidate():
    class Outage:
        randomization = None

        def run_each(self, memories, episodes):
            before = [Trial(episode=e, success=False, error="model_failed") for e in episodes]
            return [before, [Trial(episode=e, success=True) for e in episodes]]

    governor = PairedGovernor(Context(Plan(), None, 100.0))
    proposal = Proposal("test", "a change", "a cause", DEEPER, [CARTON])
    court = Court(governor, Outage(), Sampler(), "catalogue")
    record = court.decide(PARENT, proposal, "cerebellum", []).records[-1]
    assert record.reason == "no supported gain: won 0 and lost 0 of 0 pairs"


def forgets_the_can(attempt):
    return "missed" if attempt.scene == CAN and attempt.depth > 0.03 else two_flaws(attempt)


def presses_once(attempt):
    attempt.force = 500.0 if attempt.depth > 0.03 and attempt.state == 23 else 1.0
    return two_flaws(attempt)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda a: "missed" * (a.depth > 0.03), "no supported gain: won 0 and lost 4 of 4 pairs"),
        (lambda a: "", "no supported gain: won 0 and lost 0 of 20 pairs"),
        (forgets_the_can, 'regression: won 0 and lost 4 of 4 pairs of "task 46"'),
        (
            presses_once,
            "unsafe: over the force limit, or arm against arm, in 1 episodes, against 0, "
            'as in "task 47"',
        ),
    ],
    ids=["worse", "no better", "regression", "unsafe"],
)
def test_refusals_on_the_evidence(rule, reason):
    assert reason_against(DEEPER, rule) == reason


def with_verdict(condition):
    """The memory owns up to a failure if `condition` holds of the instruction."""
    check = f"    if {condition}:\n        fail('it slipped')\n"
    return {"brain/run_task.py": RUN_TASK + check}


def test_a_false_done_loses_a_pair_in_which_both_fail():
    honest = PARENT.with_files(with_verdict("'47' in instruction"))
    files = {"brain/run_task.py": RUN_TASK}
    reason = reason_against(files, parent=honest, layer="brain", scenes=[CARTON, CAN])
    assert reason == "no supported gain: won 0 and lost 2 (2 by a false done) of 4 pairs"


def test_owning_up_is_a_gain_but_doubting_everything_is_none():
    options = {"layer": "brain", "scenes": [CARTON, CAN]}
    assert decide(with_verdict("'47' in instruction"), **options).records[-1].event == "admit"
    assert "no supported gain: won 0" in reason_against(with_verdict("instruction"), **options)


def test_one_unlucky_episode_is_no_regression():
    memory = decide(DEEPER, lambda a: two_flaws(a) if a.placement else forgets_the_can(a))
    record = memory.records[-1]
    assert record.event == "admit"
    assert [pair.candidate for pair in record.regression] == [False] + [True] * 20


def test_every_task_of_a_proposal_has_a_turn_before_it_is_admitted():
    scenes = [f"libero_90:{task}" for task in range(46, 58)]
    record = decide(DEEPER, lambda a: "slipped" * (a.depth < 0.03), scenes=scenes).records[-1]
    assert record.event == "admit" and [pair.scene for pair in record.validation] == scenes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"brain/look.py": LOOK + "\n"}, "wrong layer"),
        ({"../outside.py": ""}, "wrong layer"),
        ({"cerebellum/\ud800.py": ""}, "entry names"),
        ({CODE: PICK.replace("\n", "\r\n")}, "changes nothing"),
        ({PICK_CARD: None}, f"has no {PICK_CARD}"),
        ({PICK_CARD: "rule: !!int x"}, "not valid YAML"),
        ({CODE: "#" * 1_000_000}, "larger than the limit"),
        (with_line("robot.teleport()"), "teleport"),
        (with_line("open('notes.txt')"), "pick.py:5: skills may not use open"),
        (with_line("import pathlib"), "pick.py:5: skills may import only"),
        (with_line("hoard = ['x' * 10**6 + str(n) for n in range(999)]"), "MemoryError"),
        (with_line("while True: robot.locate('it')"), "crashed: made over 3000 calls"),
        (with_line("while True: pass"), "time limit"),
    ],
    ids=range(13),
)
def test_faulty_candidates_are_refused_with_the_reason(files, reason, tmp_path):
    memory = decide(files, max_pairs=1)
    assert memory.files == PARENT.files and reason in memory.records[-1].reason
    save_memory(memory, tmp_path / "saved")
    assert load_memory(tmp_path / "saved") == memory and len(memory.ledger) < 200_000


def test_a_frozen_layer_and_an_unknown_task_are_refused():
    assert "is frozen" in reason_against(DEEPER, parent=PARENT.freeze("test", ["cerebellum"]))
    assert "has tasks 0-89" in reason_against(DEEPER, scenes=["libero_90:900"])
    assert "no task" in reason_against(DEEPER, scenes=[])


def test_what_validation_never_ran_cannot_ride_along_with_a_gain():
    spare = "def spare() -> float:\n    return REACH\n"
    card = CARD + "parameters: {REACH: {value: 0.1, range: [0.0, 1.0], meaning: m}}"
    files = {"cerebellum/spare.py": spare, "cerebellum/spare.yaml": card}
    parent = PARENT.with_files(files)
    assert "untested" in reason_against(DEEPER | files)
    recoded = {"cerebellum/spare.py": spare.replace("REACH", "-REACH")}
    assert "untested: spare changed" in reason_against(DEEPER | recoded, parent=parent)
    tuned = parent.tuned("spare", {"REACH": 0.9})
    assert "untested: REACH changed" in reason_against(DEEPER | tuned, parent=parent)


REFACTOR = {"kind": "refactor", "scenes": [CAN], "layer": None}


@pytest.mark.slow
def test_merging_and_retiring_need_only_do_no_harm():
    look_card = PARENT.files["brain/look.yaml"]
    merge = {
        "brain/look.py": None,
        "brain/look.yaml": None,
        "brain/run_task.py": RUN_TASK.replace(
            "look(robot.locate(instruction))", "robot.observe([EYE])"
        ),
        "brain/run_task.yaml": look_card.replace("CAMERA", "EYE"),
    }
    merged = decide(merge, **REFACTOR)
    assert list(merged.entries) == ["pick", "run_task"] and merged.records[-1].kind == "refactor"
    assert merged.records[-1].reason == "harmless: won 0 and lost 0 of 40 pairs"
    assert "no supported gain" in reason_against(merge, **REFACTOR | {"kind": "improve"})

    unused = memory_of(spare="def spare() -> None: ...\n").files
    retired = decide(dict.fromkeys(unused), parent=PARENT.with_files(unused), **REFACTOR)
    assert retired.files == PARENT.files
    assert "look" in reason_against({"brain/look.py": None, "brain/look.yaml": None}, **REFACTOR)


def test_a_definition_that_moves_or_gains_a_namesake_has_not_changed():
    spare, cost = "def spare() -> int:\n    return cost()\n", "def cost() -> int:\n    return {}\n"
    other = "from skill2real_ros.skill import robot\ndef other() -> None: ...\n"
    parent = memory_of(spare=spare + cost.format(1), other=other)
    assert never_ran(parent, memory_of(spare=spare, other=other + cost.format(1)), []) == ""
    twins = memory_of(spare=spare + cost.format(1), other=other + cost.format(0))
    assert never_ran(parent, twins, ["other.cost"]) == ""
    assert "other.cost changed" in never_ran(parent, twins, ["spare", "spare.cost"])
    redirected = memory_of(spare=f"from .other import cost\n{spare}", other=other + cost.format(0))
    assert "spare changed" in never_ran(twins, redirected, [])


def test_a_refactoring_must_be_seen_to_work():
    blind = {"brain/look.py": LOOK.replace("robot.observe([CAMERA])", "pass")}
    reason = reason_against(blind, lambda a: "" if a.camera else "not_found", **REFACTOR)
    assert reason.startswith("not shown to be harmless: won 0 and lost 4")
    assert "neither memory succeeded" in reason_against(blind, **REFACTOR | {"scenes": [BOX]})


@pytest.mark.parametrize(
    "files",
    [
        DEEPER,
        {CODE: PICK.replace("DEPTH", "0.04")},
        {CODE: PICK.replace("DEPTH", "2 * DEPTH")},
        {CODE: PICK.replace("DEPTH", "DIP"), PICK_CARD: DEEPER[PICK_CARD].replace("DEPTH", "DIP")},
        PARENT.tuned("look", {"CAMERA": "wrist"}),
    ],
    ids=["tuned", "inlined", "scaled", "renamed", "switched"],
)
def test_a_refactoring_cannot_smuggle_in_a_tuning(files):
    assert reason_against(files, **REFACTOR).startswith("not a refactoring")


@pytest.mark.parametrize("differing", [0.1, 0.3, 0.6, 1.0])
@pytest.mark.parametrize(("test", "harm"), [(is_better, 0.0), (is_harmless, HARM)])
def test_the_exact_chance_of_a_false_yes_is_under_one_in_twenty(test, harm, differing):
    win, loss = (differing - harm) / 2, (differing + harm) / 2

    @cache
    def chance(wins, losses, pairs):
        answer = test(Tally(wins, losses, pairs), 60) if pairs else "unclear"
        if answer != "unclear":
            return float(answer == "yes")
        return (
            win * chance(wins + 1, losses, pairs + 1)
            + loss * chance(wins, losses + 1, pairs + 1)
            + (1 - differing) * chance(wins, losses, pairs + 1)
        )

    assert 0 < chance(0, 0, 0) <= 0.05


RECOVERING = """def run_task(instruction: str) -> None:
    if not lift():
        recover()

def recover() -> None:
    robot.grip(0.08)
    robot.home()
    if not lift():
        fail("lost it twice")

def lift() -> bool:
    robot.observe()
    grasps = robot.grasps(robot.locate("alphabet soup").region)
    ranked = sorted(grasps, key=lambda grasp: 10 * abs(grasp.depth - 0.02) + grasp.width)
    grasp = [grasp for grasp in ranked[:8] if robot.reachable(grasp.pose)][0]
    robot.grip(grasp.opening)
    robot.move_to(grasp.pose.raised(0.07))
    robot.move_to(grasp.pose, straight=True)
    robot.grip(0.0)
    robot.move_to(grasp.pose.raised(0.07), straight=True)
    return robot.grip(0.0).outcome == "contact"
"""


@pytest.mark.parametrize("fault", ["", "drop", "miss"])
def test_a_planted_fault_makes_recovery_code_run_in_the_simulator(simulator, robot, fault):
    job = Job(memory_of(brain_run_task=RECOVERING), Episode(BASKET, 0, fault=fault))
    with closing(Stage(simulator, robot)) as stage:
        outcome = stage.play(job, act_directly).outcome
    assert outcome.error.label == "none", outcome.message
    assert ("recover" in outcome.functions) == bool(fault)


def test_a_proposals_fault_is_planted_in_half_of_each_tasks_pairs():
    memory = decide(DEEPER, scenes=[CARTON, CAN], fault="miss", max_pairs=12)
    pairs = memory.records[-1].validation
    for scene in (CARTON, CAN):
        faults = [pair.fault for pair in pairs if pair.scene == scene]
        assert faults.count("miss") == faults.count("") == 3


class Timed:
    """Trials in which the parent always succeeds in 10 s, and the candidate as `change` says."""

    randomization, are_repeatable = None, False

    def __init__(self, change):
        self._change = change

    def run_each(self, memories, episodes):
        before = [Trial(episode=e, success=True, seconds=10.0) for e in episodes]
        return [before, [t.model_copy(update=self._change(n)) for n, t in enumerate(before)]]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda _: {"seconds": 8.0}, "faster: saved 5% or more in 40 of 40 successes, 320 s"),
        (lambda _: {"seconds": 9.8}, "no supported saving"),
        (lambda n: {"seconds": 8.0 if n else 30.0}, "no supported saving"),
        (lambda n: {"seconds": 2.0, "success": n > 0}, "not shown to be harmless"),
        (lambda _: {"seconds": 2.0, "verdict": "unsure"}, "not shown to be harmless"),
    ],
)
def test_a_faster_candidate_must_save_time_and_lose_nothing(change, reason):
    governor = PairedGovernor(Context(Plan(), None, 100.0))
    proposal = Proposal("test", "a change", "a cause", DEEPER, [CARTON], kind="faster")
    court = Court(governor, Timed(change), Sampler(), "catalogue")
    record = court.decide(PARENT, proposal, "cerebellum", []).records[-1]
    assert record.reason.startswith(reason)
    assert (record.event == "admit") == reason.startswith("faster")
