from skill2real_ros.skill import (
    Box,
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    Thing,
    Vec3,
    Word,
    expect_at,
    fail,
    known_things,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.choose_grasps import pointing
from ..cerebellum.push_along import push_along
from ..cerebellum.span import UP, direction, heading, height_of
from .choose_spot import gap_between, rests_in
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, thing_in
from .placing import move_thing
from .toward import toward

USUAL_PUSH: float = parameter("USUAL_PUSH")
FURTHER = (
    1,
    0.92,
    1.3,
    1.6,
    1.9,
    2.2,
)  # times the usual push, in the order in which they are tried
ASIDE = 0.02  # metres by which a push of no given length may veer, to end in the clear
PUSHES = "push, slide, nudge, shove, sweep, scoot, scooch, skid, bump, budge, shunt, drag, pull"


def pushing() -> Knowledge:
    """A goal's `part` is the direction. It has no `amount` if no distance was given."""
    check = Check(
        ["pushed"],
        is_pushed,
        lambda goal: (
            "{thing} pushed "
            + (f"{goal.amount:.3g} m " if goal.amount else "")
            + (goal.part if goal.part.endswith("ward") else f"to the {goal.part}")
        ),
        aim_push,
    )
    push = Operator(
        "push",
        ["pushed"],
        push_thing,
        applies=lambda goal: not in_the_way(thing_in(goal), spot_of(goal), True),
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        cost=0.6,
    )
    carry = Operator(
        "carry it there",
        ["pushed"],
        carry_thing,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        requires="gripper",
        cost=1.5,
    )
    words = [Word("way", "pushed", PUSHES)]
    return Knowledge(words=words, checks=[check], operators=[push, carry])


def spot_of(goal: Goal) -> Vec3:
    return goal.spot or fail("a push needs a spot")


def in_the_way(thing: Thing, spot: Vec3, is_slid: bool) -> list[Thing]:
    """Of its whole lane and the hand behind it, or of its end alone. Not what it stands on."""
    box = thing.seen.box
    way, side = (spot - box.center).with_z(0), max(box.length, 1.4 * box.width)
    zone = Box(spot, side, side, heading(way), 0.0, 0.0)
    if is_slid:
        middle = box.center + way * 0.5 - direction(heading(way)) * 0.015
        zone = Box(middle, way.norm() + side + 0.03, side, heading(way), 0.0, 0.0)
    return [
        other
        for other in known_things()
        if other is not thing
        and other.in_view
        and other.seen.box.top > box.bottom + 0.004
        and gap_between(zone, other.seen.box) < 0.002
        and not any(rests_in(thing, part) for part in other.parts if part.name != "face")
    ]


def aim_push(goal: Goal) -> Goal:
    """With no distance given, the usual one, or the nearest to it that ends in the clear."""
    if goal.spot:
        return goal
    thing = thing_in(goal)
    box, is_radial = thing.seen.box, goal.part.endswith("ward")
    if not is_loose(thing):
        not_understood(f"the {thing.seen.name or 'thing'} is not to be pushed about")
    outward = direction(heading(box.center)) * (1 if goal.part == "outward" else -1)
    ahead, base = outward if is_radial else toward(goal.part), box.center.with_z(box.bottom)
    ways = [goal.amount] if goal.amount else [USUAL_PUSH * k for k in FURTHER]
    spots = [
        base + ahead * way + UP.cross(ahead) * aside
        for aside in ([0.0] if goal.amount else [0.0, ASIDE, -ASIDE])
        for way in ways
    ]
    spots = [s for s in spots if robot.reachable(pointing(s.with_z(box.top + 0.02), ahead, 0.0))]
    if not spots:
        not_understood(f"that would take the {thing.seen.name or 'thing'} out of reach")
    is_raised = box.bottom > robot.observe().surface + 0.015  # it would fall off what it is on
    is_carried = height_of(box) > 1.5 * box.width or is_raised
    # An earlier goal may yet move a loose thing from the spot.
    spots = [s for s in spots if all(is_loose(t) for t in in_the_way(thing, s, False))]
    clear = [spot for spot in spots if not in_the_way(thing, spot, False)]
    if not (clear if is_carried else spots):
        not_understood(f"there is no room on that side of the {thing.seen.name or 'thing'}")
    spot = [*clear, *spots][0]
    if is_carried:
        return Goal("at", thing, amount=(spot - base).norm(), spot=spot)
    return Goal("pushed", thing, None, goal.part, None, goal.amount, spot, heading=heading(ahead))


def is_pushed(goal: Goal) -> Finding:
    thing, spot = thing_in(goal), spot_of(goal)
    if thing.held:
        return Finding(False, "it is still in the hand")
    if not thing.in_view:
        return Finding(None, "it is out of sight", thing.expected.with_z(thing.seen.box.top))
    box, ahead = thing.seen.box, direction(goal.heading)
    if abs(box.top - spot.z - height_of(thing.size)) > 0.008:
        return Finding(False, "it does not rest as it did")
    miss = (box.center - spot).with_z(0)
    along, aside = abs(miss.dot(ahead)), (miss - ahead * miss.dot(ahead)).norm()
    slack = min(0.003 + 0.06 * goal.amount, 0.4 * goal.amount) if goal.amount else 0.012
    is_there = along < slack and aside < slack + (0.005 if goal.amount else 0.012)
    return Finding(is_there, f"it is seen {1000 * miss.norm():.0f} mm from where it was to end")


def push_thing(goal: Goal, attempt: int) -> None:
    thing, spot, trouble = thing_in(goal), spot_of(goal), ""
    try:
        push_along(thing.seen, (spot - thing.seen.box.center).with_z(0))
        expect_at(thing, spot)
    except SkillError as error:
        trouble = error.message
    step_back(True)
    if trouble:
        fail(trouble)


def carry_thing(goal: Goal, attempt: int) -> None:
    """Nobody asked for what lies at its spot to be moved."""
    for other in in_the_way(thing_in(goal), spot_of(goal), False):
        fail(f"the {other.seen.name or 'other thing'} lies where it would end")
    move_thing(Goal("at", goal.thing, spot=goal.spot), attempt)
