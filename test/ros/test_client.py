"""The public client and the behaviour-tree leaves, against skill_executor's real servers."""

import runpy
import time
from dataclasses import replace

import errands
import pytest
from helpers import BASKET, ROOT, refused, wait_until

from skill2real_ros import action as actions
from skill2real_ros.client import (
    Client,
    ErrorCode,
    GoalReport,
    QuestionError,
    TaskCancelledError,
    TaskFailedError,
    TaskRefusedError,
    TaskUnsureError,
)
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.trace import Step
from skill2real_ros.ros.clients import LoneAction
from skill2real_ros.ros.conversions import fill
from skill2real_ros.ros.interfaces.skills import unshown
from skill2real_ros.ros.session import open_node

pytestmark = pytest.mark.slow
NAMESPACE = "/commanded"


@pytest.fixture(scope="module")
def served():
    robot = errands.table()
    answer = robot.home
    robot.home = lambda *arguments: time.sleep(0.02) or answer(*arguments)
    with (
        Executor(errands.MEMORY) as executor,
        errands.serving(NAMESPACE, executor, robot),
        Client(NAMESPACE) as client,
    ):
        yield client, robot


@pytest.fixture
def client(served, monkeypatch):
    errands.use_reader(monkeypatch)
    served[1].jaw_width = 0.08
    return served[0]


def test_a_question_is_answered_in_one_line(client):
    assert client.plan("pinch it").status == "question"
    with pytest.raises(QuestionError) as asked:
        client.run("pinch it")
    outcome = client.answer(asked.value, asked.value.candidates[1])
    assert [(goal.thing, goal.verdict) for goal in outcome.goals] == [("cream cheese", "done")]


@pytest.mark.parametrize(
    ("instruction", "kind"),
    [
        ("hide the ketchup", TaskUnsureError),
        ("wedge the ketchup", TaskFailedError),
        ("fly", TaskRefusedError),
    ],
)
def test_each_other_verdict_is_an_exception_of_its_own(client, instruction, kind):
    with pytest.raises(kind):
        client.run(instruction)


def test_a_task_shows_its_progress_keeps_others_out_and_is_cancelled(client):
    task = client.start("stir the ketchup")
    wait_until(lambda: str(task.progress) == "goal 1 of 1, squeeze: the ketchup endless")
    for other in (client.plan, client.run):
        with refused(ErrorCode.BUSY):
            other("pinch the ketchup")
    task.cancel()
    with pytest.raises(TaskCancelledError) as ended:
        task.result()
    assert [goal.verdict for goal in ended.value.outcome.goals] == ["failed"]


def test_a_cancelled_task_is_taken_up_again_by_the_goals_in_its_result(client):
    task = client.start(
        [
            GoalReport(relation="endless", thing="ketchup"),
            {"relation": "stuck", "thing": "cream cheese"},
        ]
    )
    wait_until(lambda: task.progress)
    task.cancel()
    with pytest.raises(TaskCancelledError) as ended:
        task.result()
    stirring, wedging = ended.value.outcome.remaining
    assert (stirring.relation, stirring.at.y, wedging.thing) == ("endless", 0.2, "cream cheese")
    with open_node("plc", NAMESPACE) as node:
        action = LoneAction(node, actions.RunTask, "skills/run_task")
        action.greet()
        goal = fill(actions.RunTask.Goal(), {"goals": [replace(stirring, relation="pinched")]})
        result = action.run(goal, 20)
        assert (result.verdict, result.goals[0].thing, result.remaining) == ("done", "ketchup", [])
        goal.instruction = "pinch it"
        result = action.run(goal, 20)
        assert result.verdict == "refused" and "not both" in result.error_msg
    with refused(ErrorCode.INVALID_ARGUMENT, "goal 1: count"):
        client.run({"thing": "ketchup", "place": "basket", "count": 0})


def test_a_deadline_or_a_callbacks_exception_ends_the_task(client):
    with pytest.raises(TaskCancelledError):
        client.run("stir the ketchup", timeout=0.5)
    with pytest.raises(ZeroDivisionError):
        client.run("stir the ketchup", on_progress=lambda _: 1 / 0)
    assert client.run("pinch the ketchup").verdict == "done"


def test_bad_input_and_an_absent_stack_are_named(client):
    with refused(ErrorCode.UNKNOWN_SKILL):
        client.run_skill("levitate")
    with refused(ErrorCode.INVALID_ARGUMENT, "JSON"):
        client.run_skill("hand", {"thing": object()})
    with refused(ErrorCode.INVALID_ARGUMENT, "timeout"):
        client.run("pinch the ketchup", timeout=float("nan"))
    with refused(ErrorCode.UNAVAILABLE, "is the stack up"):
        Client("/nobody", timeout=0.2)


def test_a_leaf_that_takes_over_waits_for_the_one_that_it_cancels(client):
    trees = pytest.importorskip("py_trees", reason="the trees extra is not installed")
    from skill2real_ros.behaviours import RunSkill, RunTask

    alarm = trees.behaviours.Failure("alarm")
    urgent, usual = RunTask(client, "pinch the ketchup"), RunTask(client, "stir the ketchup")
    wrong = RunSkill(client, "levitate")
    branch = trees.composites.Sequence("on alarm", True, [alarm, urgent, wrong])
    root = trees.composites.Selector("root", False, [branch, usual])
    wait_until(lambda: root.tick_once() or "squeeze" in usual.feedback_message)
    alarm.update = lambda: trees.common.Status.SUCCESS
    wait_until(lambda: root.tick_once() or wrong.error)
    usual.stop(trees.common.Status.INVALID)
    wait_until(lambda: not client.is_busy())
    assert (urgent.result.verdict, wrong.error.code) == ("done", ErrorCode.UNKNOWN_SKILL)


def test_the_example_tries_again_after_a_failure_but_not_after_a_question(
    client, monkeypatch, capsys
):
    pytest.importorskip("py_trees", reason="the trees extra is not installed")
    readings = iter(["wedge the ketchup", "pinch the ketchup", "pinch it"])
    monkeypatch.setattr(
        errands.stage, "Reading", lambda _, *rest: errands.Reader(GoalReport(next(readings)), *rest)
    )
    monkeypatch.setenv("ROS_NAMESPACE", NAMESPACE)
    monkeypatch.setattr("sys.argv", ["production_loop.py", "basket", "ketchup", "milk", "butter"])
    with pytest.raises(SystemExit, match="1"):
        runpy.run_path(str(ROOT / "examples/production_loop.py"))
    said = capsys.readouterr().out
    assert "ketchup in the basket: done" in said and said.count("Which thing?") == 1
    assert "butter" not in said


def test_on_a_whole_stack_it_sees_plans_and_stops(stack):
    stack.world.reset(BASKET, 0)
    with Client(stack.node.get_namespace()) as robot:
        assert [thing.name for thing in robot.objects("ketchup")] == ["ketchup"]
        robot.stop()
        try:
            assert robot.plan("put the ketchup in the basket").status == "ready"
            with refused(ErrorCode.STOPPED):
                robot.run("put the ketchup in the basket")
        finally:
            robot.resume()


def test_steps_are_not_shown_twice_when_feedback_was_lost():
    steps = [Step(float(n), "skill", "state", "", "") for n in (0, 1, 1, 2, 3)]
    assert unshown(steps, 0, None) == steps
    assert unshown(steps, 2, steps[3]) == steps[4:]
    assert unshown(steps, 2, steps[1]) == steps[2:]
    assert unshown(steps[3:], 4, steps[3]) == steps[4:]
