"""Knowledge in the sandbox, called back by the host's machinery."""

import pytest
from helpers import memory_of

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.executor.executor import Executor
from skill2real_ros.skill import FakeRobot, robot

KNOWING = """def tapping() -> Knowledge:
    return Knowledge(
        words=[Word("verb", "tapped", "tap")],
        checks=[Check(["tapped"], lambda goal: Finding(False, "no mark"), lambda goal: "{thing}")],
        operators=[Operator("tap", ["tapped"], tap)],
    )


def tap(goal: Goal, attempt: int) -> None:
    robot.home()
    take_stock()
"""
SWALLOWING = """def run_task(instruction: str) -> None:
    try:
        carry_out(instruction)
    except SkillError:
        pass
"""


@pytest.fixture(scope="module")
def executor():
    with Executor(memory_of(brain_tapping=KNOWING, brain_run_task=SWALLOWING)) as own:
        yield own


@pytest.fixture
def fake():
    with FakeRobot() as own:
        own.add("can")
        yield own


def test_a_memory_cannot_hide_a_failed_goal_by_catching_the_error(executor, fake):
    outcome = executor.run_task(robot, "tap the can")
    assert (outcome.verdict, outcome.goals[0].reason) == ("failed", "no mark")


def test_nor_a_question(executor, fake):
    assert executor.run_task(robot, "tap the moon").verdict in ("question", "refused")
    assert not fake.called("home")


def test_the_goals_are_reported_after_a_stop(executor, fake):
    fake.answer("home", Skill2RealError(ErrorCode.STOPPED, "it was stopped"))
    outcome = executor.run_task(robot, "tap the can")
    assert outcome.error == ErrorCode.STOPPED and outcome.goals[0].verdict != "done"


def test_an_interrupt_during_a_look_ends_the_program_and_not_just_the_skill(executor, fake):
    class Interrupted:
        def __getattr__(self, call):
            if call == "objects" and fake.called("home"):
                raise KeyboardInterrupt
            return getattr(robot, call)

    with pytest.raises(KeyboardInterrupt):
        executor.run_task(Interrupted(), "tap the can")
