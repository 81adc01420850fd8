"""Goals as data, repetition, and taking a task up again after a stop at any call."""

import json
from dataclasses import asdict

import pytest
from helpers import memory_of
from packing import PACKING, RUN_TASK, contents, lay_out

from skill2real_ros.brain.forms import as_instruction
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.executor.allowance import MAX_ROBOT_CALLS
from skill2real_ros.executor.executor import Executor
from skill2real_ros.skill import FakeRobot, Vec3, robot

PIN = {"thing": "pin", "place": "left tray"}
KIT = [PIN | {"count": 2}, {"thing": "nut", "place": "right tray", "count": "all"}]
TASKS = {
    "data": (as_instruction(KIT), ["pin"] * 2, ["nut"] * 2),
    "rounds": (as_instruction([PIN, PIN | {"place": "right tray"}], 2), ["pin"] * 2, ["pin"] * 2),
    "named": ("put two pins in the left tray", ["pin"] * 2, []),
    "set": ("put all the nuts in the right tray", [], ["nut"] * 2),
    "rest": (
        "put a pin in the left tray and put all the nuts in the right tray",
        ["pin"],
        ["nut"] * 2,
    ),
    "times": ("put a pin in the left tray, 3 times", ["pin"] * 3, []),
    "endless": ("put a nut in the left tray and repeat until I say stop", ["nut"] * 2, []),
}


@pytest.fixture(scope="module")
def executor():
    with Executor(memory_of(brain_packing=PACKING, brain_run_task=RUN_TASK)) as own:
        yield own


@pytest.fixture
def fake():
    with FakeRobot() as own:
        lay_out(own, pin=4, nut=2)
        yield own


class Stopping:
    """It is stopped once, just before or just after one of its motions."""

    def __init__(self, halves):
        self.halves = halves

    def __getattr__(self, call):
        def stopping(*arguments, **named):
            self._count()
            result = getattr(robot, call)(*arguments, **named)
            self._count()
            return result

        return stopping if call in MOTIONS else getattr(robot, call)

    def _count(self):
        self.halves -= 1
        if self.halves == -1:
            raise Skill2RealError(ErrorCode.STOPPED, "it was stopped")


def trays():
    return contents(robot, "left tray"), contents(robot, "right tray")


def takes(fake):
    return sum(call["width"] == 0 for call in fake.called("grip"))


@pytest.mark.parametrize("task", TASKS)
def test_what_remains_after_a_stop_anywhere_completes_the_task_exactly(executor, task):
    text, left, right = TASKS[task]
    for halves in (0, 5, 8, 9, 10, 15, 19, 1000):
        with FakeRobot() as fake:
            lay_out(fake, pin=4, nut=2)
            outcome = executor.run_task(Stopping(halves), text)
            assert bool(outcome.in_hand) == (robot.slip().status == "firm"), halves
            assert bool(outcome.remaining) == (halves < 1000), (halves, outcome.message)
            if outcome.remaining:
                stored = json.dumps({"remaining": list(map(asdict, outcome.remaining))})
                outcome = executor.run_task(robot, stored)
            assert (outcome.verdict, outcome.remaining) == ("done", []), (halves, outcome.message)
            assert (trays(), takes(fake)) == ((left, right), len(left + right)), halves


def test_a_stop_says_what_is_done_what_is_held_and_what_was_not_touched(executor, fake):
    outcome = executor.run_task(Stopping(16), as_instruction(PIN | {"count": 3}))
    assert [(goal.verdict, goal.reason) for goal in outcome.goals] == [
        ("done", "it is seen"),
        ("failed", "it was broken off with it in the hand"),
        ("failed", "it was not begun"),
    ]
    assert outcome.in_hand == ["pin"]
    assert [(goal.source, goal.count) for goal in outcome.remaining] == [("hand", 1), ("table", 1)]


@pytest.mark.parametrize("is_taken_away", [False, True])
def test_a_held_part_that_was_set_down_elsewhere_is_told_from_its_twins(
    executor, fake, is_taken_away
):
    remaining = executor.run_task(Stopping(8), "put all the pins in the left tray").remaining
    assert remaining[0].source == "hand"
    robot.move_to(fake.tool.at(Vec3(0.7, 0.3, 0.01)))
    robot.grip(0.08)
    if is_taken_away:
        fake._things = [own for own in fake._things if own.seen.box.center.x < 0.69]
    outcome = executor.run_task(robot, as_instruction(remaining))
    assert (outcome.verdict == "done", len(trays()[0])) == (
        (False, 0) if is_taken_away else (True, 4)
    )


def test_a_stop_at_the_first_motion_is_no_doubt(executor, fake):
    [goal] = executor.run_task(Stopping(0), as_instruction(PIN)).goals
    assert (goal.verdict, goal.reason) == ("failed", "it was broken off before anything was taken")


def test_the_goals_of_a_plan_do_what_its_words_do(executor, fake):
    plan = executor.plan(robot, "put two pins in the left tray")
    assert executor.run_task(robot, as_instruction(plan.goals)).verdict == "done"
    assert trays() == (["pin"] * 2, [])


def test_a_plan_of_goals_is_refused_as_their_run_is(executor, fake):
    goals = as_instruction(PIN | {"count": 5})
    assert executor.plan(robot, goals).status == "refused"
    assert executor.run_task(robot, goals).verdict == "refused"


def test_a_count_that_runs_out_fails_with_the_rest_remaining(executor, fake):
    outcome = executor.run_task(robot, as_instruction(PIN, 6))
    assert outcome.verdict == "failed" and "sees no pin" in outcome.message
    assert (outcome.goals[0].verdict, outcome.goals[0].count) == ("done", 4)
    for y in (0.0, 0.1):
        fake.add("pin", (0.7, y), (0.02, 0.02, 0.02))
    assert executor.run_task(robot, as_instruction(outcome.remaining)).verdict == "done"
    assert takes(fake) == 6


def test_a_long_production_keeps_a_tally_and_a_bounded_trace(executor, fake):
    there = PIN | {"source": "right tray"}
    back = {"thing": "pin", "place": "right tray", "source": "left tray"}
    executor.run_task(robot, as_instruction(back | {"source": "table"}))
    outcome = executor.run_task(robot, as_instruction([there, back], 270))
    assert [(goal.verdict, goal.count) for goal in outcome.goals] == [("done", 270)] * 2
    assert takes(fake) == 541 and MAX_ROBOT_CALLS < len(outcome.steps) < MAX_ROBOT_CALLS + 20


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (PIN | {"thing": "pim"}, "Did you mean 'pin'"),
        (PIN | {"place": "moon"}, "no place 'moon'"),
        (PIN | {"count": 0}, "count is from 1"),
        (PIN | {"count": 5}, "of 5"),
        (PIN | {"cuont": 2}, "Did you mean 'count'"),
        (PIN | {"relation": "inn"}, "Did you mean 'in'"),
        (PIN | {"source": "left tray"}, "both the source and the place"),
        (PIN | {"spot": [0, 0, float("nan")]}, "spot"),
        (PIN | {"details": "{"}, "JSON"),
        ({"part": "pin", "place": "left tray"}, "give the pin as `thing`"),
        ({"place": "left tray"}, "say what goes there"),
        ({"thing": "pin"}, "say where it goes"),
        ({"relation": "tended"}, "no machine"),
        ({"relation": "repeat", "count": 2}, "0 follow"),
        ({}, "give a thing and a place"),
    ],
)
def test_one_bad_goal_is_refused_before_any_moves(executor, fake, bad, why):
    outcome = executor.run_task(robot, json.dumps([KIT[1], bad]))
    assert outcome.verdict == "refused" and why in outcome.message
    assert not fake.called("grip")


def test_a_memory_with_no_knowledge_refuses_goals(fake):
    code = "def run_task(instruction: str) -> None:\n    robot.home()\n"
    with Executor(memory_of(brain_run_task=code)) as plain:
        assert plain.run_task(robot, as_instruction(PIN)).verdict == "refused"
    assert not fake.called("home")


def test_a_listed_thing_is_a_skills_argument_for_as_long_as_it_lies_there(fake):
    code = "def region_of(thing: Detection) -> int:\n    return thing.region\n"
    listed = robot.objects("nut")[1]
    stale = json.dumps({"thing": asdict(listed) | {"region": 999}})
    with Executor(memory_of(region_of=code)) as own:
        assert own.run_skill(robot, "region_of", stale).value == listed.region
        fake.answer("objects", robot.objects("pin"))
        assert own.run_skill(robot, "region_of", stale).error == ErrorCode.NOT_FOUND
