from skill2real_ros.skill import (
    Goal,
    SkillError,
    Thing,
    expect_at,
    fail,
    known_things,
    robot,
    take_stock,
)

from ..cerebellum.drop_in import let_fall
from ..cerebellum.square_up import square_up
from .dropping import is_small_part
from .lies_within import lies_within
from .looking import look, step_back
from .part_of import part_of, place_in, thing_in
from .seats_of import seats_of
from .set_aside import set_aside
from .spot_in import spot_in


def is_to_unload(goal: Goal) -> bool:
    thing = thing_in(goal)
    is_part = [part.name for part in thing.parts] == ["face"]
    return is_part and is_small_part(goal) and is_packed(thing) and not seats_of(goal)


def is_packed(thing: Thing) -> bool:
    """On a cell of a grid, or in one of a tray's pockets."""
    at = thing.expected
    places = [t for t in known_things() if t.in_view and t is not thing]
    return any(
        seat.kind in ("cell", "pocket") and lies_within(at, seat.box, 0.0)
        for place in places
        if lies_within(at, place.seen.box, 0.0)
        for seat in robot.seats(place.seen.region)
    ) and not any(lies_within(at, machine.box, 0.0) for machine in robot.machines())


def unload(goal: Goal, attempt: int) -> None:
    """There is little room beside it, so it is seen from near, and the jaws open just enough."""
    thing, place = thing_in(goal), place_in(goal)
    area = part_of(place, goal.part).box
    spots = spot_in(area, thing.seen.box, []) or fail(f"the {place.seen.name} is full")
    look(Goal("seen", thing), attempt % 2)
    take_stock()
    try:
        if not thing.in_view:
            fail("it cannot be made out from near")
        load = square_up(thing.seen, robot.stances(thing.seen.region)[0], False)
        expect_at(thing, let_fall(load, spots, area.top))
    except SkillError as error:
        set_aside(thing.seen)
        step_back(True)
        fail(error.message)
    step_back()
