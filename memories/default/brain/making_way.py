import math

from skill2real_ros.skill import (
    Box,
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Part,
    Quaternion,
    SkillError,
    Thing,
    Vec3,
    expect_at,
    fail,
    goals_left,
    known_things,
    parameter,
    robot,
)

from ..cerebellum.put_down import Descent, Turn, put_down
from ..cerebellum.put_on import ANY_TURN, put_on
from ..cerebellum.span import NOWHERE, UP, direction, heading, span
from ..cerebellum.take import Load
from .choose_spot import area_of, gap_between, rests_in, room_at
from .is_perched import is_perched
from .lies_within import apart
from .looking import step_back
from .part_of import is_loose, part_of, rests_on, thing_in, way_in
from .set_aside import set_aside

WAY_MARGIN: float = parameter("WAY_MARGIN")
MIDDLE = Vec3(0.5, 0.0, 0.0)


def making_way() -> Knowledge:
    """`down` is on the table. `aside` is also clear of a part, of a spot, or of where it was."""
    relations = ["aside", "down"]
    check = Check(
        relations,
        is_aside,
        lambda goal: "{thing} " + ("on the table" if goal.relation == "down" else "out of the way"),
    )
    operator = Operator(
        "put aside",
        relations,
        put_aside,
        applies=lambda goal: is_loose(thing_in(goal)),
        needs=lambda goal, attempt: [] if thing_in(goal).held else to_take(thing_in(goal)),
        requires="gripper",
    )
    return Knowledge(checks=[check], operators=[operator])


def free_hand() -> list[Goal]:
    return [Goal("down", thing) for thing in known_things() if thing.held]


def to_take(thing: Thing) -> list[Goal]:
    """An empty hand, an open way to it, a sight of it, and nothing on top of it."""
    world, needs = known_things(), free_hand()
    for place in world:
        for part in place.parts:
            if way_in(place, part.name) and thing.in_view and rests_in(thing, part):
                needs += to_reach(place, part.name)
    borne = [other for other in world if thing.in_view and rests_on(other, thing)]
    box = thing.seen.box
    return [*needs, Goal("seen", thing), *clear_of(box.center, box.length / 2, borne)]


def to_reach(place: Thing | None, hollow: str) -> list[Goal]:
    """Its own drawer or door is open, and the drawers above it are shut."""
    handle = way_in(place, hollow)
    if not place or not handle:
        return []
    own = part_of(place, handle).box.center.z
    above = [p for p in place.parts if p.name.endswith("handle") and p.box.center.z > own + 0.03]
    ajar = [Goal("shut", None, place, p.name) for p in above if p.position > 0.2 * p.travel]
    return [*ajar, Goal("open", None, place, handle)]


def clear_of(spot: Vec3, reach: float, things: list[Thing]) -> list[Goal]:
    loose = [thing for thing in things if thing.in_view and is_loose(thing)]
    loose.sort(key=lambda thing: -thing.seen.box.top)
    return [Goal("aside", thing, amount=reach, spot=spot) for thing in loose]


def blockers(fixture: Thing, part: Part, spared: list[Thing], more: float = 0.0) -> list[Goal]:
    """For whatever loose thing stands where a handle goes, or before a hollow, and `more` far."""
    zone, found = zone_of(Goal("aside", None, fixture, part.name, amount=more)), []
    wanted = [goal.thing for goal in goals_left()]  # which must not be covered either
    for thing in known_things():
        box = thing.seen.box
        is_at_height = (thing in wanted or box.top > zone.bottom) and box.bottom < zone.top
        is_within = any(rests_in(thing, own) for own in fixture.parts if own.joint == "slide")
        is_free = thing.in_view and is_loose(thing) and thing not in spared and not is_within
        if is_free and is_at_height and gap_between(box, zone) < 0:
            found.append(Goal("aside", thing, fixture, part.name, amount=more))
    return found


def zone_of(goal: Goal) -> Box:
    if not goal.place:
        return Box(goal.spot or MIDDLE, 2 * goal.amount, 2 * goal.amount, 0.0, 0.0, 0.0)
    part = part_of(goal.place, goal.part)
    if part.name.endswith("handle"):
        return sweep_of(part, goal.place)
    box = part.box
    middle = box.center + part.facing * (span(box, part.facing) / 2 + 0.13 + goal.amount / 2)
    return Box(middle, 0.26 + goal.amount, 0.27, heading(part.facing), box.bottom - 0.03, box.top)


def is_aside(goal: Goal) -> Finding:
    thing, world = thing_in(goal), known_things()
    box = thing.seen.box
    if thing.held:
        return Finding(False, "it is still in the hand")
    if not thing.in_view:
        return Finding(None, "it is out of sight", thing.expected.with_z(box.top))
    others = [other for other in world if other is not thing and other.in_view]
    if goal.relation == "down":
        is_raised = box.bottom > robot.observe().surface + 0.015 or is_perched(thing)
        is_held = any(rests_in(thing, p) for o in others for p in o.parts if p.name != "face")
        is_down = not (
            is_raised or is_held or any(rests_on(thing, o) for o in others if is_loose(o))
        )
        return Finding(is_down, "it is seen there" if is_down else "it is in or on something")
    if goal.place or goal.spot:
        return Finding(gap_between(box, zone_of(goal)) >= 0, "it is still in the way")
    return Finding(apart(thing.seen, thing.size.center) > 0.03, "it stands where it stood")


def put_aside(goal: Goal, attempt: int) -> None:
    """To the nearest free spot on the table."""
    thing, trouble = thing_in(goal), ""
    box, is_zoned = thing.seen.box, goal.place is not None or goal.spot is not None
    taken = [other.seen.box for other in known_things() if other is not thing]
    taken += [area_of(g, g.thing).box for g in goals_left() if g.thing and (g.place or g.spot)]
    taken += [machine.box for machine in robot.machines()]
    taken += [zone_of(goal)] if is_zoned else []
    for other in goals_left():  # and clear of what is still to be opened
        handle = other.part if other.relation == "open" else way_in(other.place, other.part)
        taken += (
            [sweep_of(part_of(other.place, handle), other.place)] if other.place and handle else []
        )
    is_cramped = goal.relation == "aside" and not is_zoned
    start = (MIDDLE if is_cramped else box.center).with_z(robot.observe().surface)
    spots = [
        start + direction(math.pi + step * math.pi / 6) * distance
        for distance in (0.04, 0.08, 0.12, 0.17, 0.23, 0.3, 0.38)
        for step in range(12)
    ]
    handy = [spot for spot in spots if 0.35 < spot.with_z(0).norm() < 0.72 and abs(spot.y) < 0.33]
    margin = 2 * WAY_MARGIN if is_cramped else WAY_MARGIN
    spot = max(handy or spots, key=lambda spot: room_at(spot, box, taken, margin))
    if room_at(spot, box, taken, margin) < 0.005:
        fail("there is no room on the table")
    try:
        if thing.held:
            tool = robot.state().tool
            load = Load(tool, box.center.with_z(box.bottom) - tool.position)
            put_down(load, spot, [[Turn(UP, a)] for a in ANY_TURN], Descent(0.0, 0.045, NOWHERE))
        else:
            put_on(thing.seen, spot, attempt)
        expect_at(thing, spot)
    except SkillError as error:
        trouble = error.message
        if not thing.held:
            set_aside(thing.seen)
    step_back(trouble != "")
    if trouble:
        fail(trouble)


def sweep_of(handle: Part, fixture: Thing) -> Box:
    """The room that a drawer or door and the hand need to open."""
    if handle.joint == "slide":
        depth, low = handle.travel - handle.position + 0.07, handle.box.center.z - 0.045
        middle = handle.box.center + handle.axis * (depth / 2)
        return Box(middle, depth, 0.24, heading(handle.axis), low, low + 0.08)
    door = part_of(fixture, "door")
    shut = Quaternion(0, 0, 0, 1).turned(door.axis, -door.position)
    along, out = shut.rotate((door.box.center - door.pivot).with_z(0)), shut.rotate(door.facing)
    side = door.box.length + 0.02
    middle = door.pivot + along * 0.85 + out * (side / 2)
    return Box(middle, side, side, heading(out), door.box.bottom, door.box.top)
