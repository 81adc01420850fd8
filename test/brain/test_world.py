from dataclasses import replace
from types import SimpleNamespace

import pytest
from blocks import seen
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.brain.world import World
from skill2real_ros.config import load_cell
from skill2real_ros.robot.machines import described
from skill2real_ros.skill import Box, Detection, Vec3


def world_of(*found):
    view = list(found)
    world = World(SimpleNamespace(objects=lambda: list(view), parts=lambda _: [], arms=list))
    world.look()
    return world, view


@given(st.permutations(range(5)), st.integers(0, 4))
def test_alike_things_keep_their_identity_when_one_is_carried_past_the_others(order, moved):
    world, view = world_of(*(seen("nut", n / 10) for n in range(5)))
    world.expect(world.things[moved], Vec3(0.25, 0.05, 0))
    spots = [(0.25, 0.05) if n == moved else (n / 10, 0.003) for n in range(5)]
    view[:] = [seen("nut", *spots[n]) for n in order]
    world.look()
    assert [(t.seen.box.center.x, t.seen.box.center.y) for t in world.things] == spots


def test_a_hidden_thing_is_remembered_and_known_again():
    world, view = world_of(seen("nut", 0.1), seen("bolt", 0.3))
    nut = world.things[0]
    view[:] = [seen("bolt", 0.3)]
    world.look()
    assert not nut.in_view and nut.expected.x == 0.1
    view.append(seen("nut", 0.5))
    world.look()
    assert nut.in_view and len(world.things) == 2


def test_a_thing_that_one_look_misnames_is_not_called_by_that_name():
    world, view = world_of(seen("hub", 0.1, region=1))
    world.robot.objects = lambda name="": [own for own in view if name in ("", own.name)]
    view[:] = [seen("bush", 0.1, region=2), seen("bush", 0.4, region=3)]
    assert [thing.seen.region for thing in world.called("bush")] == [3]


def test_what_is_not_recognised_is_a_known_thing_only_where_that_should_be():
    world, view = world_of(seen("nut", 0.1), seen("bolt", 0.3))
    view[:] = [seen("", 0.11), seen("", 0.6)]
    world.look()
    assert [(t.seen.name, t.in_view) for t in world.things] == [
        ("nut", True),
        ("bolt", False),
        ("", True),
    ]


@given(st.booleans())
def test_of_two_alike_things_in_a_stack_the_upper_is_the_one_that_was_put_there(is_listed_first):
    world, view = world_of(seen("bowl", 0.1), seen("bowl", 0.3))
    world.expect(world.things[0], Vec3(0.3, 0.0, 0.04))
    lower, upper = seen("bowl", 0.301), seen("bowl", 0.3)
    upper = replace(upper, box=replace(upper.box, top=0.05))
    view[:] = [upper, lower] if is_listed_first else [lower, upper]
    world.look()
    assert [thing.seen.box.top for thing in world.things] == [0.05, 0.04]


def test_a_lid_that_a_near_look_parts_from_its_can_is_no_new_thing():
    world, view = world_of(seen("", 0.1))
    lid = seen("butter", 0.1, region=2)
    view.append(replace(lid, box=replace(lid.box, bottom=0.032)))
    world.look()
    assert len(world.things) == 1


def test_a_flat_patch_is_not_taken_for_a_part_that_the_hand_hides():
    world, view = world_of(seen("nut", 0.1))
    nut, patch = world.things[0], seen("", 0.45)
    world.expect(nut, Vec3(0.3, 0, 0))
    view[:] = [replace(patch, box=replace(patch.box, top=patch.box.bottom + 0.001))]
    world.look()
    assert not nut.in_view and nut.expected.x == 0.3


def test_what_stands_out_of_a_chuck_is_a_thing_though_it_has_no_name():
    def at(name, x, width, top):
        box = Box(Vec3(x, 0.0, top / 2 + 0.005), max(width, 0.035), width, 0.0, 0.01, top)
        return Detection(name, float(bool(name)), round(1000 * (x + width + top)), box)

    chuck, part = at("chuck", 0.5, 0.08, 0.027), at("", 0.503, 0.032, 0.045)
    world, view = world_of(chuck, part)
    assert len(world.things) == 1
    world.machines = [described("mill", load_cell("shop_mill").machines["mill"])]
    view += [at("", 0.483, 0.015, 0.037), at("", 0.5, 0.04, 0.028)]  # stray points, and its rim
    world.look()
    assert [thing.seen for thing in world.things] == [chuck, part]


@pytest.mark.parametrize(("seats", "x"), [(1, 0.7), (4, 0.3)])
def test_a_part_that_was_put_among_seats_is_sought_only_there(seats, x):
    tray = seen("tray", 0.3, size=0.2, region=2)
    world, view = world_of(seen("nut", 0.1), tray)
    world.robot.seats = lambda _: [None] * seats
    world.things[1].parts = [SimpleNamespace(box=tray.box)]
    world.expect(world.things[0], Vec3(0.3, 0, 0))
    view[:] = [seen("nut", 0.7), tray]
    world.look()
    assert world.things[0].expected.x == x


def test_a_strip_of_the_side_of_a_place_is_no_part_whatever_it_is_called():
    pallet = seen("pallet", 0.3, size=0.15, region=7)
    strips = [replace(s := seen("pin", x), box=replace(s.box, width=0.001)) for x in (0.376, 0.6)]
    robot = SimpleNamespace(
        objects=lambda: [pallet, *strips],
        parts=lambda _: [],
        arms=list,
        seats=lambda region: ["a cell"] * (region == 7),
    )
    (world := World(robot)).look()
    assert [thing.seen for thing in world.things] == [pallet, strips[1]]


def test_a_hidden_part_is_not_taken_for_its_like_that_turns_up_in_a_packed_place():
    world, view = world_of(seen("pallet", 0.3, size=0.15), seen("nut", 0.6))
    pallet, nut = world.things
    world.note_packed(pallet)
    view[1] = seen("nut", 0.3)
    world.look()
    assert not nut.in_view and len(world.things) == 3
