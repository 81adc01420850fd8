"""The planner and the monitor, on blocks whose true state the tests know."""

from dataclasses import replace

import pytest
from blocks import Blocks
from helpers import refused
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.skill import Finding, Operator

LOOSE = dict.fromkeys("abc", "")


@st.composite
def towers(draw):
    names = draw(st.permutations("abcde"))
    return {n: names[i - 1] if i and draw(st.booleans()) else "" for i, n in enumerate(names)}


def goals_for(tower):
    return [f"{upper}>{lower}" for upper, lower in sorted(tower.items())]


@given(towers(), towers())
def test_any_towers_are_rebuilt_as_any_others(start, wanted):
    blocks = Blocks(start)
    assert set(blocks.run(*goals_for(wanted))) == {"done"}
    assert blocks.below == wanted and len(blocks.steps) <= 2 * len(start)


@given(towers(), towers(), st.lists(st.sampled_from(["", "error", "silent"]), max_size=30))
def test_whatever_goes_wrong_a_goal_is_done_only_if_it_holds(start, wanted, faults):
    blocks, goals = Blocks(start, faults), goals_for(wanted)
    verdicts = blocks.run(*goals)
    assert [v == "done" for v in verdicts] == [blocks.holds(blocks.goal(g)) for g in goals]


def test_a_plan_has_the_steps_that_preconditions_call_for_and_moves_nothing():
    blocks = Blocks({"a": "", "b": "", "c": "", "d": "b"})
    plan = blocks.monitor("a>b", "b>c").plan()
    goals = ["the d on the table", "the b on the c", "the a on the b"]
    assert plan.steps == [f"move: {goal}" for goal in goals] and not blocks.steps


def test_an_order_that_was_said_is_kept_and_what_it_undoes_is_redone():
    blocks = Blocks(LOOSE)
    assert blocks.run("a>b", "b>c", order=[(0, 1)]) == ["done", "done"]
    assert blocks.steps == ["a>b", "a>", "b>c", "a>b"]


def test_a_goal_that_a_later_one_replaces_is_not_redone():
    blocks = Blocks(LOOSE)
    assert blocks.run("a>b", "a>c") == ["done", "done"]
    assert blocks.steps == ["a>b", "a>c"]


@pytest.mark.parametrize(("order", "second"), [((), "done"), ([(0, 1)], "failed")])
def test_a_failure_stops_only_what_was_to_follow_it(order, second):
    blocks = Blocks({**LOOSE, "d": ""}, ["error"] * 3)
    monitor = blocks.monitor("a>b", "c>d", order=order)
    monitor.run()
    first, later = monitor.account.reports()
    assert (first.verdict, first.reason, later.verdict) == ("failed", "it slipped", second)


def test_another_operator_is_tried_when_one_fails():
    blocks, tried = Blocks(LOOSE), []
    useless = Operator("wave", ["on"], lambda goal, attempt: tried.append(attempt), cost=0.6)
    blocks.operators.append(useless)
    assert blocks.run("a>b") == ["done"] and tried == [0]


def test_a_goal_that_cannot_be_seen_is_looked_at_and_ends_unsure():
    blocks = Blocks(LOOSE)
    blocks.hidden.add("a")
    assert blocks.run("a>b") == ["unsure"]
    assert blocks.steps == ["a>b"] and blocks.looks == 2


@pytest.mark.parametrize(
    ("is_hidden", "fault", "felt", "verdict"),
    [
        (True, "", True, "done"),
        (True, "", False, "failed"),
        (False, "", False, "failed"),
        (False, "silent", True, "failed"),
    ],
)
def test_touch_counts_and_a_no_from_either_sense_wins(is_hidden, fault, felt, verdict):
    blocks = Blocks(LOOSE, [fault] * 3)
    blocks.hidden = {"a"} if is_hidden else set()
    move = blocks.operators[0]
    blocks.operators[0] = replace(move, run=lambda *step: move.run(*step) or Finding(felt))
    assert blocks.run("a>b") == [verdict]


@pytest.mark.parametrize(("later", "verdict"), [("c>a", "done"), ("c>d", "unsure")])
def test_what_was_seen_stands_only_if_a_step_of_the_task_has_hidden_it(later, verdict):
    blocks = Blocks({**LOOSE, "d": ""})
    move = blocks.operators[0]

    def move_and_hide(goal, attempt):
        move.run(goal, attempt)
        blocks.hidden |= {"a"} if goal.thing.seen.name == "c" else set()

    blocks.operators[0] = replace(move, run=move_and_hide)
    assert blocks.run("a>b", later) == [verdict, "done"]


def with_near_looks(blocks, can_look=True):
    """A touch that always says yes, and a check that tells the truth only just after a look."""
    move, true_test, near = blocks.operators[0], blocks.test, []

    def feel(goal, attempt):
        near.clear()
        return move.run(goal, attempt) or Finding(True)

    def test(goal):
        if goal.thing.seen.name in near or not blocks.steps:
            return true_test(goal)
        is_begun = any(step.startswith(goal.thing.seen.name) for step in blocks.steps)
        spot = goal.thing.expected
        return Finding(None, "it is far off", spot, True) if is_begun else true_test(goal)

    def look(goal, attempt):
        near[:] = [n for n, t in blocks.things.items() if can_look and t.expected == goal.spot]

    blocks.operators = [replace(move, run=feel), replace(blocks.operators[1], run=look)]
    blocks.test = test
    return blocks


@pytest.mark.parametrize(("slips", "verdict"), [(0, "done"), (1, "done"), (3, "failed")])
def test_a_touch_does_not_stand_in_for_a_look_that_is_owed(slips, verdict):
    blocks = with_near_looks(Blocks(LOOSE, ["silent"] * slips))
    assert blocks.run("a>b") == [verdict] and len(blocks.steps) == min(slips + 1, 3)


def test_what_such_a_look_refuted_is_redone_though_the_camera_has_moved_on():
    blocks = with_near_looks(Blocks({**LOOSE, "d": ""}, ["silent"]))
    assert blocks.run("a>b", "c>d") == ["done", "done"]
    assert blocks.steps == ["a>b", "c>d", "a>b"]


def test_a_goal_is_unsure_if_that_look_is_not_to_be_had():
    assert with_near_looks(Blocks(LOOSE), can_look=False).run("a>b") == ["unsure"]


def test_a_bystander_that_was_knocked_over_fails_the_task():
    blocks = Blocks(LOOSE)
    blocks.knocked = {"a", "c"}  # the first was meant to move
    monitor = blocks.monitor("a>b")
    monitor.run()
    assert [(r.text, r.verdict) for r in monitor.account.reports()] == [
        ("the a on the b", "done"),
        ("the c as it stood", "failed"),
    ]


def test_what_was_to_be_left_alone_is_not_moved_to_make_way():
    blocks = Blocks({"a": "", "b": "", "c": "a"})
    blocks.world.spare(blocks.things["c"])
    with refused(ErrorCode.NOT_UNDERSTOOD, "the c on the table first: it was to be left alone"):
        blocks.monitor("a>b").run()
    assert not blocks.steps


def test_nothing_is_begun_if_the_cell_lacks_what_a_goal_takes():
    blocks = Blocks(LOOSE)
    move = blocks.operators[0]
    is_heavy = replace(move, requires="two arms", applies=lambda goal: goal.thing.seen.name == "c")
    blocks.operators[:1] = [
        replace(move, applies=lambda goal: not is_heavy.applies(goal)),
        is_heavy,
    ]
    with refused(ErrorCode.NOT_UNDERSTOOD, "the c on the a: that takes two arms"):
        blocks.run("a>b", "c>a")
    assert not blocks.steps


def test_a_thing_that_was_put_aside_and_then_knocked_over_fails_the_task():
    blocks = Blocks({"a": "", "b": "", "c": "a"})
    blocks.knocked = {"c"}
    assert blocks.run("a>b") == ["done", "failed"] and blocks.steps == ["c>", "a>b"]
