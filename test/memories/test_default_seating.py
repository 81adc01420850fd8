"""Which seat the default memory gives a part, and that it gets the part into it."""

from contextlib import closing
from dataclasses import replace

import pytest
from tabletop_props import part

from memories.default.brain.is_placed import is_placed
from memories.default.brain.seats_of import choose_seat, seats_of
from skill2real_ros.config import Place, load_cell
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import (
    FakeRobot,
    Goal,
    Purchase,
    SkillError,
    Vec3,
    expect_at,
    known_things,
    robot,
    take_stock,
)
from skill2real_ros.suites.simulator import SuiteSimulator

BLOCK = (0.034, 0.024, 0.018)
GRID = {"kind": "surface", "size": (0.1, 0.045), "grid": {"rows": 2, "columns": 1, "layers": 2}}
TRAY = {
    "size": (0.2, 0.1),
    "depth": 0.01,
    "pockets": [
        {"at": (-0.06, 0), "size": (0.044, 0.03)},
        {"at": (0, 0), "size": (0.035, 0.025)},
        {"at": (0.06, 0), "size": (0.02, 0.015)},
    ],
}


class Bench(FakeRobot):
    """A place at the origin, with blocks that stand at some x and height, and one to put there."""

    def __init__(self, keys, *there):
        super().__init__()
        self.place = Place(center=(0, 0), **keys)
        name, size = "inside" if self.place.depth else "top", (*keys["size"], self.place.depth)
        self.add("place", (0, 0), size, parts=[part(name, (0, 0), size=size)])
        self.add("block", (0.5, 0.0), BLOCK)
        for x, layers in there:
            self.add("block", (x, 0.0), (*BLOCK[:2], layers * BLOCK[2]))

    def _usual_answer(self, *call):
        if call[0] == "slip":
            return Purchase("empty", 0, 0, 0)
        return self.place.seats() if call == ("seats", 1) else super()._usual_answer(*call)

    def goal(self, **more):
        take_stock()
        place, thing, *_ = known_things()
        return Goal("in", thing, place, place.parts[0].name, **more)

    def seat(self, **more):
        goal = self.goal(**more)
        seats = seats_of(goal) or self.place.seats()
        box = choose_seat(goal, seats, robot.stances(goal.thing.seen.region))[0].box
        return round(box.center.x, 3), round(box.bottom, 3)


def test_a_part_takes_the_pocket_that_fits_it_most_closely():
    with Bench(TRAY) as bench:
        assert bench.seat() == (0.0, 0.002)


def test_a_pocket_that_only_depth_shows_to_be_filled_comes_last():
    twins = [{"at": (x, 0), "size": (0.035, 0.025)} for x in (-0.05, 0.05)]
    with Bench(TRAY | {"pockets": twins}) as bench:
        bench.answer("heights", [0.018, 0.004])
        assert bench.seat() == (0.05, 0.002)


@pytest.mark.parametrize(
    ("there", "seat"),
    [
        ([], (-0.025, 0.0)),
        ([(-0.025, 1)], (0.025, 0.0)),
        ([(-0.025, 1), (0.025, 1)], (-0.025, 0.018)),
        ([(-0.025, 2), (0.025, 1)], (0.025, 0.018)),
    ],
)
def test_a_grid_is_filled_layer_by_layer(there, seat):
    with Bench(GRID, *there) as bench:
        assert bench.seat() == seat


def test_a_part_that_depth_misses_still_takes_up_its_cell():
    with Bench(GRID, (-0.025, 1)) as bench:
        bench.answer("heights", [0.0, 0.0])
        assert bench.seat() == (0.025, 0.0)


def test_so_does_one_that_was_set_down_there_and_is_no_longer_made_out(monkeypatch):
    monkeypatch.setattr("memories.default.brain.seats_of.LAID", [Vec3(-0.025, 0.0, 0.0)])
    with Bench(GRID) as bench:
        assert bench.seat() == (0.025, 0.0)


def test_a_plain_surface_has_room_beside_a_part_in_its_middle():
    with Bench({"kind": "surface", "size": (0.14, 0.05)}, (0.0, 1)) as bench:
        x, floor = bench.seat()
    assert abs(x) > BLOCK[0] and floor == 0


@pytest.mark.parametrize(
    ("keys", "there", "more", "why"),
    [
        (TRAY, [(0.0, 1)], {}, "is taken"),
        (TRAY | {"pockets": TRAY["pockets"][2:]}, [], {}, "no pocket fits"),
        (GRID, [(-0.025, 2), (0.025, 2)], {}, "is full"),
        (GRID, [], {"rows": 3, "columns": 4}, "does not fit"),
    ],
)
def test_it_says_why_there_is_no_seat(keys, there, more, why):
    with Bench(keys, *there) as bench, pytest.raises(SkillError, match=why):
        bench.seat(**more)


@pytest.mark.parametrize(("level", "holds"), [(0.018, True), (0.0, False), (0.3, None)])
def test_a_part_that_is_hidden_on_a_grid_is_judged_by_depth(level, holds):
    with Bench(GRID) as bench:
        goal = replace(bench.goal(), relation="on")
        expect_at(goal.thing, Vec3(0.025, 0.0, 0.0))
        bench.answer("heights", [level])
        assert is_placed(goal).holds is holds


def test_a_part_is_seated_gently_with_a_millimetre_of_play():
    cell, scene = load_cell("shop"), "shop:pocket"
    with closing(SuiteSimulator.of(cell, scene)) as world, Executor(load_memory("default")) as own:
        outcome = own.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        evidence = world.finish()[0]
    assert (outcome.verdict, evidence.success) == ("done", True), outcome.message
    assert evidence.peak_force < 30
