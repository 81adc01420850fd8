"""Taking parts out of a heap with the default memory, and when it calls a bin empty."""

from contextlib import closing
from dataclasses import replace

import pytest
from tabletop_props import part

from memories.default.brain.emptying import is_emptied, is_overhung
from memories.default.brain.part_of import is_loose
from memories.default.cerebellum.fish import close_on, fish
from skill2real_ros.config import load_cell
from skill2real_ros.core.types import Seat
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import (
    Box,
    Contents,
    FakeRobot,
    Goal,
    Pick,
    Push,
    SkillFailed,
    Vec3,
    known_things,
    take_stock,
)
from skill2real_ros.suites.simulator import SuiteSimulator

SPOT = Vec3(0.5, 0.0, 0.0)
SPACE = Box(SPOT, 0.2, 0.2, 0.0, 0.0, 0.05)


@pytest.mark.parametrize(
    ("lumps", "unseen", "holds"), [([], [], True), ([], [SPOT], None), ([SPACE], [], False)]
)
def test_a_space_is_empty_only_if_all_of_it_was_seen(lumps, unseen, holds):
    with FakeRobot() as fake:
        fake.answer("contents", Contents(lumps, unseen, [], [], [], []))
        assert is_emptied(Goal("emptied", amount=0.1, spot=SPOT)).holds is holds


@pytest.mark.parametrize(("width", "is_one"), [(0.019, True), (0.04, False)])
def test_jaws_that_stop_far_short_hold_two_things(width, is_one):
    with FakeRobot() as fake:
        fake.jaw_width = width
        fake.answer("grip", fake.motion("contact"))
        assert bool(close_on(Pick(fake.tool, 0.02, 0.045, 0.01, 0.0, 1.0, SPACE))) == is_one


def test_what_has_no_pick_is_dragged_and_then_taken():
    with FakeRobot() as fake:
        block = fake.add("", (0.5, 0.0), (0.03, 0.02, 0.02))
        push = Push(fake.tool.at(Vec3(0.5, 0.0, 0.03)), Vec3(0.05, 0.0, 0.0), 0.01)
        assert fish(SPACE, 0, Contents([block.box], [], [], [], [], [push])).box == block.box
        assert len(fake.called("press_along")) == 1


def test_what_is_too_wide_is_given_up():
    with FakeRobot() as fake:
        slab = fake.add("", (0.5, 0.0), (0.12, 0.12, 0.02))
        with pytest.raises(SkillFailed, match="no way to take hold"):
            fish(SPACE, 0, Contents([slab.box], [], [], [], [], []))


@pytest.mark.parametrize("is_a_place", [True, False])
def test_a_small_place_of_the_cell_is_not_among_the_rest(is_a_place):
    with FakeRobot() as fake:
        size = (0.03, 0.03, 0.03)
        seen = fake.add("stand", (0.7, 0.3), size, parts=[part("top", (0.7, 0.3), size=size)])
        take_stock()
        seat = Seat("surface", replace(seen.box, bottom=0.03), False, 1, "", "")
        fake.answer("seats", [seat] * is_a_place)
        assert is_loose(known_things()[0]) != is_a_place


def test_a_tote_is_emptied_of_a_taught_part_and_an_unknown_one_of_3_mm():
    cell, scene = load_cell("shop"), "shop:small_heap"
    with (
        closing(SuiteSimulator.of(cell, scene)) as world,
        Executor(load_memory("default")) as default,
    ):
        outcome = default.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        assert world.finish()[0].success and outcome.verdict == "done", outcome.message


@pytest.mark.parametrize(
    ("x", "length", "top", "is_across"),
    [
        (0.5, 0.24, 0.064, True),  # from wall to wall
        (0.58, 0.1, 0.07, True),
        (0.5, 0.15, 0.07, False),  # tall, but inside
        (0.62, 0.02, 0.1, False),  # a neighbour
        (0.58, 0.1, 0.052, False),  # the rim itself
    ],
)
def test_a_part_across_the_rim_is_noticed(x, length, top, is_across):
    with FakeRobot() as fake:
        lump = Box(Vec3(x, 0.0, 0.05), length, 0.014, 0.0, 0.05, top)
        fake.answer("contents", *[Contents([lump], [], [], [], [], [])] * 3)
        assert is_overhung(SPACE) == is_across
