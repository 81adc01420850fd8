import math

from skill2real_ros.skill import Detection, Part, Vec3, fail, parameter, robot

from .choose_grasps import backed, choose_grasps
from .lay_down import lay_down
from .pick import handle_holds, pick
from .pick_dish import CARE
from .put_down import Descent, Turn, posed, put_down
from .put_on import both_ways, put_on
from .shove import shove
from .span import NOWHERE, UP, heading, height_of, span
from .take import Load, has_room, require_hold, take
from .try_move import retreat, try_line, try_move

SLIDE_GAP: float = parameter("SLIDE_GAP")
SLIDE_DEPTH: float = parameter("SLIDE_DEPTH")
TIP_LEAN: float = parameter("TIP_LEAN")
DOORSTEP: float = parameter("DOORSTEP")
FALL_TILT: float = parameter("FALL_TILT")

SHIFTS = (0.025, -0.025, 0.05, -0.05)  # across the opening


def slide_in(thing: Detection, hollow: Part, attempt: int = 0) -> None:
    box, room, inward = thing.box, hollow.box, hollow.facing * -1
    mouth = room.center.with_z(room.bottom) - inward * (span(room, inward) / 2)
    offset, is_low = box.center - mouth, height_of(box) < height_of(room) - 0.012
    is_on_floor = room.bottom - robot.observe().surface < 0.012
    is_level = is_low and box.top > room.bottom + 0.01 and box.bottom < room.bottom + 0.03
    is_in_line = is_level and abs(offset.dot(inward.cross(UP))) < 0.07 and not handle_holds(thing)
    if is_in_line and (-0.2 if is_on_floor else 0.0) < offset.dot(inward) < 0.08:  # a push will do
        depth = 0.8 * SLIDE_DEPTH if is_on_floor else box.length / 2 + 0.015
        shove(thing, inward, depth - offset.dot(inward))
    elif handle_holds(thing):  # it goes in level, ahead of its handle
        load = pick(thing, None, attempt)
        insert(load, [Turn(UP, heading(inward) - heading(load.hang))], mouth, inward, box.width)
    elif is_on_floor:
        slide_along_floor(thing, mouth, inward, is_low, attempt)
    elif is_low and box.width > 0.4 * height_of(box):
        slide_upright(thing, mouth, inward, attempt)
    elif box.length < height_of(room):
        slide_on_edge(thing, mouth, inward, attempt)
    else:
        fail(f"the {thing.name} is too tall for the opening, even on its edge")


def slide_upright(thing: Detection, mouth: Vec3, inward: Vec3, attempt: int) -> None:
    """By a leaning hand that keeps clear of the opening's frame, as deep as it can."""
    base, leans = thing.box.center.with_z(thing.box.bottom), [1.2, -1.2, 0.9, -0.9, 0.6, -0.6]
    edges = choose_grasps(thing, leans, edges=True) if height_of(thing.box) > 0.06 else []
    handles = [hold for hold in edges if hold.opening < 0.058]
    holds = [hold for hold in handles + choose_grasps(thing, leans) if has_room(hold, thing)]
    for depth in (SLIDE_DEPTH, SLIDE_DEPTH / 2, SLIDE_DEPTH / 5):
        fitting = []
        for hold in holds:
            load = Load(hold.pose, base - hold.pose.position)
            turns = facing_turn(load, inward)
            ends = [posed(load, mouth + inward * d + UP * 0.008, turns) for d in (depth, -0.09)]
            if all(robot.clearance(end, hold.opening, thing.region) > 0 for end in ends):
                fitting.append(hold)
        if fitting:
            load = take(thing, fitting[attempt:] + fitting[:attempt], base)
            load.speed = CARE
            return insert(load, facing_turn(load, inward), mouth, inward, thing.box.length)
    fail(f"found no hold by which the {thing.name} goes through the opening")


def facing_turn(load: Load, inward: Vec3) -> list[Turn]:
    return [Turn(UP, heading(inward) - heading(load.grasp.orientation.rotate(UP)))]


def slide_on_edge(thing: Detection, mouth: Vec3, inward: Vec3, attempt: int) -> None:
    """It is tipped over in the hand, and goes in foot first."""
    holds = choose_grasps(thing, [TIP_LEAN, -TIP_LEAN])  # leaning away, so as not to end level
    holds.sort(key=lambda hold: hold.pose.orientation.rotate(UP).dot(inward) > 0)
    load = take(thing, holds[attempt:], thing.box.center)
    load.speed = CARE
    along = load.grasp.orientation.rotate(UP * -1).with_z(0)
    turns = [Turn(along.cross(UP), math.pi / 2), Turn(UP, heading(inward) - heading(along))]
    insert(load, turns, mouth + UP * (thing.box.length / 2), inward, height_of(thing.box))


def slide_along_floor(
    thing: Detection, mouth: Vec3, inward: Vec3, is_low: bool, attempt: int
) -> None:
    """It is set down before the opening, tipped so as to fall flat if it is tall, and pushed."""
    box, across = thing.box, inward.cross(UP)
    if is_low:
        put_on(thing, mouth - inward * (box.length / 2 + DOORSTEP), attempt)
    elif attempt % 2 and box.width > 0.025:  # it is laid flat instead
        middle = mouth - inward * (height_of(box) / 2 + DOORSTEP) + UP * (box.width / 2 + 0.01)
        lay_down(thing, middle, [inward, inward * -1], attempt // 2)
    else:
        load, tip = pick(thing, None, attempt), Turn(across, FALL_TILT)
        ways = [[Turn(UP, angle), tip] for angle in both_ways(heading(across) - box.yaw)]
        put_down(
            load, mouth - inward * (DOORSTEP + 0.02 * attempt), ways, Descent(0.012, 0.02, NOWHERE)
        )
    robot.home()
    doorstep = mouth - inward * 0.08
    thing = min(robot.objects(), key=lambda seen: (seen.box.center - doorstep).norm())
    shove(thing, inward, (mouth - thing.box.center).dot(inward) + 0.8 * SLIDE_DEPTH)


def insert(load: Load, turns: list[Turn], mouth: Vec3, inward: Vec3, length: float) -> None:
    outside = length / 2 + 0.03
    for gap, shift in [(SLIDE_GAP, 0.0), (2 * SLIDE_GAP, 0.0)] + [(SLIDE_GAP, s) for s in SHIFTS]:
        before = mouth + UP * gap - inward * outside + inward.cross(UP) * shift
        start, deep = posed(load, before, turns), posed(load, before + inward * outside, turns)
        if robot.clearance(deep, 0.03) < 0 or not try_move(start, load.speed):
            continue
        require_hold()
        way = outside + max(SLIDE_DEPTH, 0.45 * length)
        tool = robot.move_until(inward, way, 8.0, 0.12 * load.speed).state.tool
        if (tool.position - deep.position).dot(inward) < 0:  # it would fall out
            try_line([start], 0.3)
            continue
        state = robot.move_until(UP * -1, gap + 0.01, force=4.0, speed=0.08).state
        robot.grip(min(state.max_jaw_width, state.jaw_width + 0.02))
        retreat([state.tool.raised(0.02), backed(state.tool, 0.03)])  # off its rim
        tool = robot.state().tool
        try_line([start.at(start.position.with_z(tool.position.z)), backed(tool, 0.04)], 0.3)
        return
    fail("found no way to bring the load into the opening")
