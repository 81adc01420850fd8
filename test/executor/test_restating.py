"""What a model may do with a sentence that the Brain cannot read, and how its own runs end."""

import errands
import pytest
from scripted_model import DONE, Raw, act, scripted

from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.restating import distortion
from skill2real_ros.executor.staged import model_actor
from skill2real_ros.llm.calls import CallLog

pytestmark = pytest.mark.slow
UNREAD = "give the ketchup a squeeze, though not the cream cheese"
PLAIN = "pinch the ketchup but not the cream cheese"


@pytest.fixture(scope="module")
def executor():
    with Executor(errands.MEMORY) as made:
        yield made


@pytest.fixture
def tell(executor, monkeypatch, tmp_path):
    """Gives the outcome, what the model was asked for, and whether the robot moved."""
    errands.use_reader(monkeypatch)

    def run(instruction, *script, answers=(), execution="auto", plan=False):
        robot = errands.table()
        with scripted(*script) as model:
            actor = model_actor(execution, "all", model.models(), CallLog.of_run(tmp_path), 10**7)
            if plan:
                ending = actor.plan(executor, robot, instruction, answers)
            else:
                ending = actor(executor, robot, instruction, lambda _: None, answers)
        moved = any(call.name in MOTIONS for call in robot.calls)
        return ending, {request.wants for request in model.requests}, moved

    return run


def test_a_restatement_is_shown_and_runs_only_once_the_user_has_accepted_it(tell):
    outcome, _, moved = tell(UNREAD, {"sentence": PLAIN})
    assert (outcome.verdict, outcome.candidates, moved) == ("question", [PLAIN], False)
    assert f'"{PLAIN}"' in outcome.message
    assert tell(UNREAD, {"sentence": PLAIN}, plan=True)[0].candidates == [PLAIN]
    outcome, asked, moved = tell(UNREAD, DONE, answers=[PLAIN])
    assert (outcome.verdict, outcome.goals[0].thing, asked) == ("done", "ketchup", set())


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("pinch the ketchup and pinch the cream cheese", "drops a negation"),
        ("pinch the cream cheese but not the ketchup", "no longer applies to 'cream cheese'"),
        ("pinch the milk but not the cream cheese", "leaves out 'ketchup'"),
    ],
)
def test_a_model_that_distorts_it_is_neither_offered_nor_let_act(tell, sentence, why):
    outcome, asked, moved = tell(UNREAD, {"sentence": sentence})
    assert (outcome.verdict, outcome.candidates, moved) == ("question", [], False)
    assert why in outcome.message and asked == {"Restatement"}


@pytest.mark.parametrize(
    ("original", "restated", "lost"),
    [
        ("Two, and don\u2019t touch the nuts", "move 2 but not the nut", ""),
        ("three bolts, please", "move 2 bolts", "it leaves out '3'"),
        ("the hex-nuts go in", "put the nut in", "it leaves out 'hex nut'"),
        ("move the nut", "never move the nut", "it adds a negation"),
    ],
)
def test_counts_and_names_are_compared_however_they_are_written(original, restated, lost):
    assert distortion(original, restated, ["nut", "hex nut"]) == lost


@pytest.mark.parametrize("reply", [{"sentence": ""}, {"sentence": UNREAD}, Raw(500)])
def test_with_no_readable_restatement_the_model_acts_in_stages(tell, reply):
    outcome, asked, _ = tell(UNREAD, lambda ask: reply if ask.wants == "Restatement" else DONE)
    assert (outcome.verdict, asked) == ("done", {"Restatement", "NextStage"})


def test_no_model_guesses_which_thing_was_meant(tell):
    outcome, asked, _ = tell("pinch it", DONE)
    assert (outcome.verdict, outcome.candidates, asked) == ("question", errands.THINGS, set())


@pytest.mark.parametrize(
    ("status", "acts", "verdict"),
    [
        ("done", 1, "done"),
        ("unsure", 1, "unsure"),
        ("give_up", 1, "failed"),
        ("give_up", 0, "refused"),
    ],
)
def test_a_models_own_run_has_a_verdict_and_a_reason(tell, status, acts, verdict):
    last = {"reasoning": "So I see.", "status": status, "code": ""}
    outcome, _, _ = tell("tidy up", *[act("robot.home()")] * acts, last, execution="model")
    assert outcome.verdict == verdict
    ends = [(goal.text, goal.verdict, goal.reason.endswith("So I see.")) for goal in outcome.goals]
    assert ends == [("tidy up", verdict, True)] * acts
