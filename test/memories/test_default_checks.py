"""What the default memory checks before it calls a seating or a push done, and unloading."""

from contextlib import closing

import pytest
from test_default_seating import BLOCK, GRID, TRAY, Bench

from memories.default.brain.is_still_placed import Setting, is_still_placed, tiles_of
from memories.default.brain.pushing import aim_push, carry_thing, in_the_way
from memories.default.brain.seats_of import choose_seat, seats_of
from skill2real_ros.config import load_cell
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import (
    FakeRobot,
    Goal,
    SkillError,
    expect_at,
    known_things,
    robot,
    take_stock,
)
from skill2real_ros.suites.simulator import SuiteSimulator


class Sounded(Bench):
    """A near camera shows each area filled to `level`, or none does."""

    level = None

    def _usual_answer(self, *call):
        if call[0] == "heights" and call[2] < 1:
            return [area.top if self.level is None else self.level for area in call[1]]
        if call[0] == "heights" and len(call[1]) == 1 and call[1][0].top > 0.2:
            return [BLOCK[2]]  # from afar, its cell looks filled
        return super()._usual_answer(*call)


@pytest.mark.parametrize("keys", [TRAY, GRID])
@pytest.mark.parametrize(("rise", "holds"), [(0.001, True), (0.01, False), (-BLOCK[2], False)])
def test_a_seated_part_is_judged_by_its_height_from_near(keys, rise, holds, monkeypatch):
    with Sounded(keys) as bench:
        goal = bench.goal()
        seat, _, stance = choose_seat(goal, seats_of(goal), robot.stances(goal.thing.seen.region))
        base = seat.box.center.with_z(seat.box.bottom)
        setting = Setting(goal.thing, goal.place, seat, stance, base)
        monkeypatch.setattr("memories.default.brain.is_still_placed.SETTINGS", [setting])
        expect_at(goal.thing, base)
        assert is_still_placed(goal).provisional
        bench.level = base.z + BLOCK[2] + rise
        found = is_still_placed(goal)
    assert (found.holds, found.provisional) == (holds, False)


def test_a_part_on_a_tall_peg_is_measured_beside_the_peg():
    keys = {"kind": "surface", "size": (0.08, 0.08), "pegs": [{"diameter": 0.008, "height": 0.04}]}
    with Bench(keys) as bench:
        goal, [peg] = bench.goal(), bench.place.seats()
        stance = robot.stances(goal.thing.seen.region)[0]
    tiles = tiles_of(Setting(goal.thing, goal.place, peg, stance, peg.box.center.with_z(0)))
    assert tiles and all(0.004 < own.center.norm() - own.width / 2 < 0.008 for own in tiles)


def push_among(fake, spots, amount):
    fake.add("block", (0.45, 0.0), (0.04, 0.04, 0.04))
    for spot in spots:
        fake.add("nut", spot, (0.04, 0.04, 0.04))
    take_stock()
    return aim_push(Goal("pushed", known_things()[0], part="left", amount=amount))


def test_a_push_does_not_move_what_lies_where_it_would_end():
    with FakeRobot() as fake, pytest.raises(SkillError, match="the nut lies where it would end"):
        carry_thing(push_among(fake, [(0.45, -0.08)], 0.08), 0)


def test_a_push_of_no_given_length_veers_to_end_in_the_clear():
    with FakeRobot() as fake:
        goal = push_among(fake, [(0.485, -y) for y in (0.12, 0.17, 0.22, 0.27)], 0.0)
        assert not in_the_way(goal.thing, goal.spot, False) and goal.spot.x < 0.45


@pytest.mark.parametrize("scene", ["shop:unpack_sunken", "shop_pallet:unload"])
def test_packed_parts_are_found_and_taken_out(scene):
    cell = load_cell("shop")
    with closing(SuiteSimulator.of(cell, scene)) as world, Executor(load_memory("default")) as own:
        outcome = own.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        assert (outcome.verdict, world.finish()[0].success) == ("done", True), outcome.message
