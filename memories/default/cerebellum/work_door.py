import math

from skill2real_ros.skill import (
    NoPath,
    NotFitted,
    Part,
    Pose,
    Unreachable,
    Vec3,
    fail,
    parameter,
    robot,
)

from .choose_grasps import DOWN, backed, jaw_line
from .pull import carried
from .span import NOWHERE, UP
from .try_move import guard, try_move

DOOR_FORCE: float = parameter("DOOR_FORCE")
DOOR_SPEED: float = parameter("DOOR_SPEED")
DOOR_JAWS = 0.06  # metres, which leave room for a handle that is not quite where it was said to be
STANDOFF = 0.06
PLAY = 0.003
NEAR = 0.007  # metres from its stop, from which a door creeps
DOOR_CREEP = 0.03  # share of the top speed
LEAD = 0.004  # along its way, so that the jaws draw a door off its stop and do not press it there
STOPS = 12  # along its way, at which a handle is sought


def work_door(handle: Part, bar: Vec3, is_opening: bool, is_known: bool, attempt: int) -> bool:
    """True if it ends at the end of its way. With `is_known`, it starts from the other end.

    `handle` and `bar` are as they stand when the door is shut.
    """
    jaws = min(DOOR_JAWS, robot.state().max_jaw_width)
    at, middle = robot.state().tool.position, Pose(handle.box.center, DOWN)
    way = [carried(middle, handle, handle.travel * n / 30).position for n in range(31)]
    if min((at - point).norm() for point in way) < STANDOFF / 2:  # it was stopped at the handle
        leave(jaws)
    goal = handle.travel if is_opening else 0.0
    hands = door_holds(handle, bar)
    if not hands:
        fail("the arm has no posture for the door's handle when it is shut, or when it is open")
    places = [handle.travel - goal] if is_known else sought(hands[0], handle, goal)
    position = places[max(0, attempt - 1) % len(places)]
    if not is_head_on(handle):
        position += (LEAD if is_opening else -LEAD) / way_of(handle, handle.box.center).norm()
    robot.grip(jaws)
    for hand in hands:
        grasp = carried(hand, handle, position)
        if try_move(backed(grasp, STANDOFF)):
            break
    else:
        fail("found no way to the door's handle")
    tool = robot.move_to(grasp, True, 0.25, guard(15.0)).state.tool
    if (tool.position - grasp.position).norm() > 0.012 or robot.grip(0.0).outcome != "contact":
        leave(jaws)
        fail("the door's handle is not where it was sought")
    ahead = way_of(handle, tool.position)
    if abs(jaw_line(tool).dot(ahead)) > 0.8 * ahead.norm():  # a loose hold cannot bind
        robot.grip(robot.state().jaw_width + PLAY)
    last = (NEAR if is_opening else -NEAR) / ahead.norm()
    try:
        if abs(goal - position) > 2 * abs(last):
            moved(handle, goal - position - last, DOOR_SPEED)
        ended = moved(handle, 3.5 * last, DOOR_CREEP)
    except (NoPath, Unreachable):
        ended = tool.position
    leave(jaws)
    return (ended - carried(hand, handle, goal).position).norm() < 0.015


def door_holds(handle: Part, bar: Vec3) -> list[Pose]:
    """The ways to close across the bar that reach all along, the nearer to the hand's own first."""
    tilt = UP.cross(handle.facing)
    hinge = tilt if tilt.norm() > 1e-6 else bar
    hand = DOWN.turned(hinge, math.atan2(tilt.norm(), handle.facing.z))
    ahead, now = hand.rotate(Vec3(1, 0, 0)), robot.state().tool.orientation.rotate(Vec3(1, 0, 0))
    angle = math.atan2(ahead.cross(bar).dot(handle.facing), ahead.dot(bar))
    turns = [hand.turned(handle.facing, angle + more) for more in (0.0, math.pi)]
    turns.sort(key=lambda turn: -turn.rotate(Vec3(1, 0, 0)).dot(now))
    poses = [Pose(handle.box.center, turn) for turn in turns]
    return [
        pose
        for pose in poses
        if all(
            robot.reachable(backed(carried(pose, handle, position), back))
            for position in (0.0, handle.travel)
            for back in (0.0, STANDOFF / 2)
        )
    ]


def sought(hand: Pose, handle: Part, goal: float) -> list[float]:
    """Positions of a door that no switch tells: where shut jaws would meet something seen."""
    robot.observe()
    places = [handle.travel * stop / STOPS for stop in range(STOPS + 1)]
    rooms = [robot.clearance(carried(hand, handle, place), 0.0) for place in places]
    met = [place for place, room in zip(places, rooms, strict=True) if -1 < room < 0.002]
    if met and met[-1] < places[-1] and is_head_on(handle):  # the door hides all behind its handle
        low, high = met[-1], met[-1] + places[1]
        for _ in range(3):
            middle = (low + high) / 2
            is_met = robot.clearance(carried(hand, handle, middle), 0.0) < 0.002
            low, high = (middle, high) if is_met else (low, middle)
        deeper = [low - depth / way_of(handle, hand.position).norm() for depth in (0.014, 0.028)]
        return [*[max(0.0, place) for place in deeper], handle.travel - goal]
    if met and is_head_on(handle):
        return [handle.travel, places[-2], handle.travel]
    least = min([room for room in rooms if room > -1] or [0.0])
    near = [place for place, room in zip(places, rooms, strict=True) if -1 < room < least + 0.003]
    is_seen = least < 0.004 and max(rooms) > least + 0.003
    found = [near[len(near) // 2], near[0], near[-1]] if is_seen else []
    return [*found[:1], handle.travel - goal, *found[1:], goal]


def is_head_on(handle: Part) -> bool:
    """Whether it is pulled, and not pushed aside."""
    way = way_of(handle, handle.box.center)
    return way.dot(handle.facing) > 0.6 * way.norm()


def way_of(handle: Part, point: Vec3) -> Vec3:
    """How a point moves for each metre or radian by which the door opens."""
    return handle.axis if handle.joint == "slide" else handle.axis.cross(point - handle.pivot)


def moved(handle: Part, change: float, speed: float) -> Vec3:
    """Or up to the door's stop. Returns where the hand is."""
    tool, is_slide = robot.state().tool, handle.joint == "slide"
    way = way_of(handle, tool.position)
    try:
        turn = NOWHERE if is_slide else handle.axis * change
        return robot.follow(way * change, turn, guard(DOOR_FORCE), speed).state.tool.position
    except NotFitted:  # with no force sensor, it keeps to the way that the cell gives
        poses = [carried(tool, handle, change * step / 6) for step in range(1, 7)]
        return robot.move_along(poses, speed, guard(DOOR_FORCE)).state.tool.position


def leave(jaws: float) -> None:
    """Open jaws may leave the arm no room for itself, so it also tries with less."""
    least = robot.state().jaw_width + 0.012
    for width, distance in ((jaws, STANDOFF), (least, STANDOFF), (least, STANDOFF / 2)):
        try:
            tool = robot.grip(min(width, jaws)).state.tool
            robot.move_to(backed(tool, distance), True, 0.6, guard(40.0))
            return
        except (NoPath, Unreachable):
            continue
