import math

from skill2real_ros.skill import (
    Detection,
    Pose,
    Seat,
    SkillError,
    Stance,
    Vec3,
    fail,
    parameter,
    robot,
)

from .pinch import feels
from .put_down import Turn, posed
from .span import UP, heading, height_of, wrapped
from .square_up import square_up
from .take import Load, require_hold
from .try_move import guard, try_line, try_move

SEAT_FORCE: float = parameter("SEAT_FORCE")
SEAT_SEARCH: float = parameter("SEAT_SEARCH")
CREEP: float = parameter("CREEP")
SHORT = 0.0015  # metres from a contact, at which the hand slows down
SLIPPED = 0.008  # by which the jaws have closed, if the part is gone
LONG_SEARCH = 14.0  # seconds under load, in which a part may have crept up the jaws
OPEN = 0.006  # by which the jaws let go


def seat(thing: Detection, stance: Stance, target: Seat) -> float | None:
    """Sets a part in a pocket, on a peg or on a cell, with its length along the seat's.

    Returns how far above the floor it was felt to rest, or None if that could not be felt.
    """
    load = square_up(thing, stance)
    jaws = robot.state().jaw_width
    try:
        return set_in(load, stance, target, jaws)
    except SkillError:
        if abs(robot.state().jaw_width - jaws) > 0.7 * OPEN:  # it is no longer held
            raise
        try_line([robot.state().tool.raised(0.03)], 0.5)
        if try_move(load.grasp.raised(0.05)):  # back to where it lay
            touch_down(load.grasp)
            robot.grip(jaws + OPEN)
            try_line([load.grasp.raised(0.05)], 0.6)
        raise


def set_in(load: Load, stance: Stance, target: Seat, jaws: float) -> float | None:
    end = over_seat(load, stance, target, jaws + OPEN)
    if not end:
        fail("found no way to bring it over its seat")
    require_hold()
    depth = height_of(target.box) if target.kind in ("pocket", "peg") else 0.0
    pinch = min(stance.pinches, key=lambda own: abs(own.width - jaws))
    tips = -load.hang.z - pinch.reach  # above the part's base
    sunk = depth if target.kind == "peg" else min(depth, tips - 0.001)
    began = robot.state().time
    if depth and not find_way_in(end.raised(depth), sunk, stance, target):
        fail(f"felt no way {'onto' if target.kind == 'peg' else 'into'} the {target.kind}")
    is_held = robot.state().jaw_width > jaws - SLIPPED
    has_crept = robot.state().time - began > LONG_SEARCH
    is_down = is_held and sunk == depth
    rest = touch_down(end, 0.0, 0.04) if is_down else None  # something unseen may be there
    if rest is None and target.kind == "cell" and feels(""):  # a layer too many was counted
        rest = touch_down(end.raised(-stance.height), 0.0, 0.04)
        rest = None if rest is None else rest - stance.height
    if rest and target.kind == "cell" and off_layer(rest, stance, target) > 0.006:
        fail("felt something in its cell that was not seen")
    robot.grip(jaws + OPEN)
    tool = robot.state().tool
    if is_held and (sunk < depth or has_crept) and depth < stance.height and feels(""):
        lift = stance.height - tips  # press on its top, to send it home and to feel where it is
        try_line([tool.raised(lift + SHORT + (sunk if has_crept else 0.0))], 0.3)
        robot.grip(max(0.0, jaws - 0.012))
        rest = touch_down(tool.at(tool.position.with_z(end.position.z + lift)), 0.02)
    try_line([tool.raised(stance.height + 0.04), tool.raised(stance.height)], 0.6)
    return rest


def off_layer(rest: float, stance: Stance, cell: Seat) -> float:
    """How far a touch was above the nearest layer that a cell has room for."""
    return rest - stance.height * min(round(rest / stance.height), cell.layers - 1)


def over_seat(load: Load, stance: Stance, target: Seat, jaws: float) -> Pose | None:
    """Goes above it, and gives the pose at which the part would be home."""
    box = target.box
    is_any = target.is_round or stance.order == 0
    period = math.pi / 2 if is_any or stance.length - stance.width < 0.0005 else math.pi
    least = wrapped(box.yaw - heading(stance.along), period)
    turns = [wrapped(least + n * period, 2 * math.pi) for n in range(round(2 * math.pi / period))]
    ends = [
        posed(load, box.center.with_z(box.bottom), [Turn(UP, a)]) for a in sorted(turns, key=abs)
    ]
    depth = box.top - box.bottom
    rise = depth if target.kind == "pocket" else 0.0
    rooms = [robot.clearance(end.raised(rise), jaws) for end in ends]
    for least_room in (0.004, 0.0, -0.003):
        for end, room in zip(ends, rooms, strict=True):
            if room > least_room and try_move(end.raised(depth + stance.height + 0.008)):
                return end
    return None


def play_of(stance: Stance, target: Seat) -> float:
    box = target.box
    if target.kind == "peg":
        return stance.bore - box.width
    if target.is_round:
        return box.width - stance.diameter
    return min(box.length - stance.length, box.width - stance.width)


def find_way_in(mouth: Pose, sunk: float, stance: Stance, target: Seat) -> bool:
    """From `mouth`, at which the part would touch the rim. It also tries it turned a little."""
    if not feels(""):  # only a guard that is slow can tell
        return robot.move_to(mouth.raised(-sunk), True, 0.1, guard(40.0)).outcome == "arrived"
    pitch, middle = min(0.0008, max(0.0004, 0.7 * play_of(stance, target))), mouth.position
    jaws = robot.state().jaw_width
    for turn in (0.0,) if target.is_round else (0.0, 0.025, -0.025):
        start = mouth.turned(turn).raised(SHORT)
        if robot.move_to(start, True, 0.04, max_force=guard(15.0)).outcome == "contact":
            return False
        way = robot.state().tool.position.z - middle.z + sunk - 0.0005
        if robot.insert(UP * -1, way, SEAT_FORCE, SEAT_SEARCH, pitch=pitch).outcome == "arrived":
            return True
        if robot.state().jaw_width < jaws - SLIPPED:  # the cameras must tell where it fell
            return True
        tool = robot.state().tool
        if middle.z - tool.position.z > max(0.003, 0.7 * sunk):  # the fingers are on the rim
            return True
        try_line([tool.raised(sunk + SHORT)], 0.1)
    return False


def touch_down(end: Pose, more: float = 0.0, speed: float = 0.3) -> float | None:
    """How far above `end` something was felt. With `more`, it creeps from that far above."""
    tool = robot.state().tool
    if not feels(""):
        robot.move_to(tool.at(tool.position.with_z(end.position.z + 0.001)), True, 0.1, guard(40.0))
        return None
    if tool.position.z > end.position.z + SHORT + 0.001 + more:
        near: Vec3 = tool.position.with_z(end.position.z + SHORT + more)
        met = robot.move_to(tool.at(near), True, speed, max_force=guard(15.0))
        if met.outcome == "contact":
            return met.state.tool.position.z - end.position.z
    way = robot.state().tool.position.z - end.position.z + 0.004
    felt = robot.move_until(UP * -1, max(0.001, way), 4.0, CREEP)
    return felt.state.tool.position.z - end.position.z if felt.outcome == "contact" else None
