from skill2real_ros.skill import (
    Box,
    Check,
    Contents,
    Detection,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Selector,
    SkillError,
    Thing,
    Vec3,
    expect_at,
    fail,
    goals_left,
    known_things,
    parameter,
    report_fate,
    robot,
    take_stock,
)

from ..cerebellum.fish import fish, survey
from ..cerebellum.pick_any import pick_any
from ..cerebellum.span import UP, direction, height_of
from ..cerebellum.tip_in import tip_in
from ..cerebellum.try_move import try_move
from .choose_spot import gap_between
from .dropping import easier
from .is_perched import is_perched
from .lies_within import lies_within
from .making_way import free_hand, to_take
from .part_of import is_loose, part_of, place_in, thing_in
from .seats_of import seats_of
from .set_aside import set_aside

MOST_PARTS: int = parameter("MOST_PARTS")
STINT: float = parameter("STINT")
LAYING_ROOM: float = parameter("LAYING_ROOM")

WORKED: list[Box] = []  # the spaces that have been taken from
GONE_THROUGH: list[Goal] = []  # though some of it may have been put back since
STUCK: list[Goal] = []
SEEN_EMPTY: list[Goal] = []  # each time, from near, since a part was last moved
SPILT: list[Goal] = []  # something was lost on the way, and has not been found
OVERHUNG: list[Thing] = []  # bins with something across their rims


def emptying() -> Knowledge:
    check = Check(
        ["emptied"],
        is_emptied,
        lambda goal: (
            ("{place}" if goal.place else "the heap on the table")
            + (" emptied into {other}" if goal.other else " gone through")
        ),
    )
    take_one = Operator(
        "take out",
        ["emptied"],
        take_some,
        applies=lambda goal: goal not in STUCK,
        needs=lambda goal, attempt: free_hand(),
        waits_for=lambda goal, others: [other for other in others if other.thing],
        requires="gripper",
        attempts=MOST_PARTS,
    )
    pass_on = Operator(
        "pass on",
        ["in", "on", "top"],
        pass_part_on,
        applies=is_between_bins,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        waits_for=easier,
        attempts=4,
        cost=0.2,
    )
    perched = Selector(["perched"], rate_perched, least=0.5)
    return Knowledge(selectors=[perched], checks=[check], operators=[take_one, pass_on])


def rate_perched(meaning: str, things: list[Thing], marks: list[Thing]) -> list[float]:
    return [float(is_perched(thing)) for thing in things]


def space_of(goal: Goal) -> Box:
    if goal.spot:
        return Box(goal.spot, 2 * goal.amount, 2 * goal.amount, 0.0, goal.spot.z, goal.spot.z)
    return part_of(place_in(goal), goal.part or "inside").box


def is_between_bins(goal: Goal) -> bool:
    """It is from a heap or a deep bin, and goes to a plain one, in which it may lie any way."""
    at = thing_in(goal).seen.box.center
    bins = [t.parts[0].box for t in known_things() if [p.name for p in t.parts] == ["inside"]]
    is_deep = any(b.length > 0.15 and height_of(b) > 0.03 and lies_within(at, b, 0.0) for b in bins)
    if not (WORKED or is_deep) or not is_loose(thing_in(goal)):
        return False
    parts, size = goal.place.parts if goal.place else [], thing_in(goal).size
    if goal.pose or goal.rows or seats_of(goal) or len(parts) != 1 or parts[0].name != "inside":
        return False
    return (
        parts[0].facing.z > 0.95 and parts[0].box.width > max(size.length, height_of(size)) + 0.03
    )


def is_emptied(goal: Goal) -> Finding:
    if goal in GONE_THROUGH:
        return Finding(True, "it was seen to be empty")
    seen = robot.contents(space_of(goal), most=0)
    # What two near looks did not find is a flaw of the far cameras.
    if seen.lumps and SEEN_EMPTY.count(goal) < 2:
        return Finding(False, "something is still seen there")
    if goal in SPILT:
        return Finding(None, "something fell from the hand, and was not found again")
    if goal.other in OVERHUNG:
        return Finding(None, "something lies across the rim of the place that it went to")
    if seen.unseen or seen.lumps:
        return Finding(None, "no camera has come near enough to show a thin part there")
    return Finding(True, "it is seen to be empty")


def take_some(goal: Goal, attempt: int) -> Finding | None:
    """A few parts to the goal's `other` place, or else one to a free spot on the table."""
    space, begun, has_moved = space_of(goal), robot.state().time, False
    try:
        while True:
            seen = search(space)
            if not seen.lumps:
                if seen.unseen or goal in SPILT:
                    return None
                if goal.other and not SEEN_EMPTY and is_overhung(goal.other.parts[0].box):
                    OVERHUNG.append(goal.other)
                SEEN_EMPTY.append(goal)
                if goal.other in OVERHUNG:
                    STUCK.append(goal)
                    return None
                GONE_THROUGH.extend([] if goal.other else [goal])
                return Finding(True, "it was seen to be empty")
            if not move_one(goal, seen) or robot.state().time > begun + STINT:
                return Finding(False, "it has not yet been seen to be empty")
            has_moved = True
    except SkillError:
        STUCK.extend([] if has_moved else [goal])
        raise


def move_one(goal: Goal, seen: Contents) -> bool:
    """Whether it may go on to the next without taking stock."""
    space = space_of(goal)
    WORKED.extend([space] if goal.spot or not WORKED else [])
    area = goal.other.parts[0].box if goal.other else laying_room(space)
    there = robot.contents(area, most=0)
    is_low = [point.z < area.top + 0.005 for point in there.levels]
    if goal.other and sum(is_low) < 0.15 * len(is_low):
        fail(f"the {goal.other.seen.name} is full")
    catch = fish(space, 0, seen)
    if not catch:
        return True
    SEEN_EMPTY.clear()
    views = (seen if goal.other else there).views
    view = views[0] if views else None
    try:
        spot = tip_in(catch, area, there.levels if goal.other else [], view)
    except SkillError:
        if robot.slip().status != "empty":
            tip_in(catch, space, seen.levels)
        raise
    if not spot:  # look along the way that it came
        known, passed = len(known_things()), []
        for share in (0.35, 0.65):
            between = space.center * share + area.center * (1 - share)
            passed.append(Box(between, 0.25, 0.2, 0.0, space.bottom, space.bottom))
            survey(passed[-1], 0)
            take_stock()
        spots = [thing.seen.box.center for thing in known_things()[known:]]
        is_found = any(lies_within(at, patch, 0.05) for at in spots for patch in passed)
        SPILT.extend([] if is_found else [goal])
    elif goal.other:
        report_fate(Detection("", 0.0, 0, catch.box), goal.other.seen.name)
    if view and not spot:
        try_move(view)
    return bool(spot and goal.other)


def is_overhung(area: Box) -> bool:
    """Something higher than its rim reaches from inside it to beyond its wall."""
    if height_of(area) < 0.005:
        return False
    survey(area, 0)
    over = Box(area.center, area.length + 0.06, area.width + 0.06, area.yaw, area.top, area.top)
    for lump in robot.contents(over, most=0).lumps:
        ends = [lump.center + direction(lump.yaw) * (way * lump.length / 2) for way in (-1, 1)]
        is_inside = any(lies_within(point, area, 0.0) for point in [lump.center, *ends])
        is_beyond = not all(lies_within(end, area, 0.003) for end in ends)
        if is_inside and is_beyond and lump.top > area.top + 0.004:
            return True
    return False


def search(space: Box) -> Contents:
    """Looks until it finds something, or until each spot has been seen from near in some look."""
    seen = survey(space, 0)
    doubts = seen.unseen
    for _ in range(8):
        if seen.lumps or not doubts or not seen.views:
            break
        first, inward = doubts[0], space.center - doubts[0]
        middle = first + inward * min(1.0, 0.04 / (inward.norm() + 1e-6))
        survey(Box(middle, 0.1, 0.1, space.yaw, space.bottom, space.top), 0)
        seen = robot.contents(space)
        still = {(round(p.x * 50), round(p.y * 50)) for p in seen.unseen}
        doubts = [p for p in doubts[1:] + doubts[:1] if (round(p.x * 50), round(p.y * 50)) in still]
    return Contents(seen.lumps, doubts, seen.levels, seen.views, seen.picks, seen.pushes)


def laying_room(near: Box) -> Box:
    """A bare patch of the table, as near as may be."""
    surface, base = robot.observe().surface, robot.arms()[0].base
    taken = [thing.seen.box for thing in known_things() if thing.in_view]
    taken += [space_of(goal) for goal in goals_left() if goal.relation == "emptied"]
    taken += [space for space in WORKED if space.top == space.bottom]
    tool, rated = robot.state().tool, []
    for distance in (0.1, 0.15, 0.2, 0.25, 0.3, 0.36, 0.44):
        for step in range(12):
            spot = (near.center + direction(step * 0.5236) * distance).with_z(surface)
            patch = Box(spot, 0.05, 0.05, 0.0, surface, surface)
            if 0.35 < (spot - base).with_z(0).norm() < 0.75:
                close = [b for b in taken if (b.center - spot).norm() < b.length + 0.12]
                room = min([LAYING_ROOM] + [gap_between(patch, box) for box in close])
                rated.append((room - 0.02 * distance, patch))
    for room, patch in sorted(rated, key=lambda pair: -pair[0])[:20]:
        edges = [Vec3(0.08, 0, 0), Vec3(-0.08, 0, 0), Vec3(0, 0.08, 0), Vec3(0, -0.08, 0)]
        reached = [robot.reachable(tool.at(patch.center + edge + UP * 0.05)) for edge in edges]
        if (
            room > 0.005
            and all(reached)
            and not any(lies_within(patch.center, b, 0.0) for b in taken)
        ):
            return patch
    fail("there is no room on the table to lay a part down and look at it")


def pass_part_on(goal: Goal, attempt: int) -> Finding | None:
    """It may be lost to sight among the others there, so the jaws must vouch for it."""
    thing, area = thing_in(goal), place_in(goal).parts[0].box
    ahead = robot.contents(WORKED[-1], most=0).views[:1] if WORKED else []
    try:
        catch = pick_any(thing.seen)  # after which the arm no longer hides the place
        spot = tip_in(catch, area, robot.contents(area, most=0).levels)
    except SkillError:
        set_aside(thing.seen)
        raise
    if not spot:
        fail("the jaws did not keep their hold")
    expect_at(thing, spot)
    for view in ahead:
        try_move(view)
    return Finding(True, "the jaws had it until they let it go there") if WORKED else None
