from skill2real_ros.skill import (
    Box,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    Thing,
    expect_at,
    fail,
    known_things,
    parameter,
    robot,
)

from ..cerebellum.drop_in import drop_in
from ..cerebellum.span import height_of
from .choose_spot import gap_between
from .lies_within import lies_within
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, longest, part_of, place_in, thing_in
from .seats_of import seats_of
from .set_aside import set_aside
from .spot_in import spot_in

PART_SIZE: float = parameter("PART_SIZE")
PART_ATTEMPTS: int = parameter("PART_ATTEMPTS")
DROP_COST: float = parameter("DROP_COST")


def dropping() -> Knowledge:
    drop = Operator(
        "drop",
        ["in", "on", "top"],
        drop_part,
        applies=lambda goal: is_small_part(goal) and not seats_of(goal),
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        waits_for=easier,
        requires="gripper",
        attempts=PART_ATTEMPTS,
        cost=DROP_COST,
    )
    return Knowledge(operators=[drop])


def is_small_part(goal: Goal) -> bool:
    """And its place is a bin, or a surface that is more than one thing's seat."""
    if not goal.place or not goal.part or len(goal.place.parts) != 1:
        return False
    area = goal.place.parts[0]
    is_roomy = area.name == "inside" or area.box.length > 0.15
    return longest(thing_in(goal).size) < PART_SIZE and area.facing.z > 0.95 and is_roomy


def easier(goal: Goal, others: list[Goal]) -> list[Goal]:
    """What is free or on top goes first, which frees what it touched."""
    boxes = [thing.seen.box for thing in known_things() if thing.in_view and is_loose(thing)]
    own = ease(thing_in(goal), boxes)
    for other in others:
        if other.thing and is_small_part(other) and ease(other.thing, boxes) > own + 0.003:
            return [other]
    return []


def ease(thing: Thing, boxes: list[Box]) -> float:
    box = thing.seen.box
    near = [
        o for o in boxes if abs(o.center.x - box.center.x) + abs(o.center.y - box.center.y) < 0.16
    ]
    gaps = [gap_between(box, other) for other in near if other is not box]
    return min([0.04, *gaps]) + 0.5 * box.top - (0 if thing.in_view else 1)


def drop_part(goal: Goal, attempt: int) -> None:
    thing, place = thing_in(goal), place_in(goal)
    area, box = part_of(place, goal.part).box, thing.seen.box
    hidden = [  # by the hand, which has just put them there
        Box(
            t.expected,
            t.size.length,
            t.size.width,
            0.0,
            t.expected.z,
            t.expected.z + height_of(t.size),
        )
        for t in known_things()
        if not t.in_view and t.expected != t.seen.box.center and lies_within(t.expected, area, 0.0)
    ]
    spots, is_wide = spot_in(area, box, hidden), box.width > robot.state().max_jaw_width - 0.004
    if is_wide and robot.arms()[0].has_jaws and not robot.grasps(thing.seen.region, edges=True):
        fail("too wide for the gripper")
    if box.length > area.length or box.width > area.width:
        fail(f"too large for the {place.seen.name}")
    if not spots:
        fail(f"the {place.seen.name} is full")
    try:
        expect_at(thing, drop_in(thing.seen, spots, area.top, attempt))
    except SkillError as error:
        set_aside(thing.seen)
        step_back(True)
        fail(error.message)
