import math

from skill2real_ros.skill import Detection, Pinch, Pose, Stance, Vec3, fail, parameter, robot

from .choose_grasps import jaw_line
from .pinch import facing
from .span import UP
from .take import Load, require_hold
from .take_out import nest_of, take_out
from .try_move import guard, try_line, try_move

PINCH_PLAY: float = parameter("PINCH_PLAY")
THIN = 0.01  # metres; a web is a poor hold
NUDGE = 0.0012  # by which the jaws close at a time
LEVEL = math.cos(0.2)  # of a part that rests, and does not lean


def square_up(thing: Detection, stance: Stance, is_exact: bool = True) -> Load:
    """Takes a part, after a first pinch at right angles. Steers the middle of its base.

    The two centre it in the hand, whatever error the cameras made. Unless it `is_exact`, one does.
    """
    if nest := nest_of(thing):  # which has centred it
        return take_out(thing, nest)
    clear, floor = clear_holds(thing, stance), floor_of(thing, stance)
    last, grasp = min(clear, key=lambda own: own[0].width < THIN)
    firsts = [(pinch, pose) for pinch, pose in clear if abs(pinch.closing.dot(last.closing)) < 0.2]
    rise = max(0.0, thing.box.top - grasp.position.z) + last.reach + 0.012
    for pinch, pose in firsts[:1] if is_exact else []:
        close_at(pose, pinch, rise, pinch.width - 0.0005)
        robot.grip(pinch.width + PINCH_PLAY)
        try_line([pose.raised(rise)], 0.8)
    close_at(grasp, last, rise, last.width + 0.001)
    closed = robot.grip(0.0)
    if closed.outcome != "contact" or abs(closed.state.jaw_width - last.width) > 0.005:
        robot.grip(last.width + PINCH_PLAY)
        try_line([grasp.raised(rise)], 0.5)
        fail("it is not as wide in the jaws as it looked")
    grasp = closed.state.tool
    try_line([grasp.raised(0.07), grasp.raised(0.03)], 0.8)
    require_hold()
    return Load(grasp, stance.base.with_z(floor) - grasp.position)


def clear_holds(thing: Detection, stance: Stance) -> list[tuple[Pinch, Pose]]:
    """Fails, without moving, if it cannot be taken squarely where it lies."""
    if -stance.down.z < LEVEL:
        fail("it leans on something")
    lift = floor_of(thing, stance) - stance.base.z
    holds = [(pinch, hold_for(thing, pinch, lift)) for pinch in stance.pinches]
    clear = [(pinch, pose) for pinch, pose in holds if pose]
    return clear or fail("there is no room for the fingers beside it")


def floor_of(thing: Detection, stance: Stance) -> float:
    """What it stands on is measured better than it is."""
    if abs(thing.box.bottom - stance.base.z) > 0.008:
        fail("it is not clear how it lies")
    return thing.box.bottom


def hold_for(thing: Detection, pinch: Pinch, lift: float) -> Pose | None:
    """Of the hand's two ways round, the nearer that has room."""
    state = robot.state()
    if pinch.width + PINCH_PLAY > state.max_jaw_width:
        return None
    point: Vec3 = pinch.middle + UP * (lift + pinch.reach)
    sense = 1 if pinch.closing.dot(jaw_line(state.tool)) > 0 else -1
    for way in (sense, -sense):
        pose = facing(point, pinch.closing * way)
        if robot.clearance(pose, pinch.width + PINCH_PLAY, thing.region) > 0.001:
            return pose
    return None


def close_at(pose: Pose, pinch: Pinch, rise: float, width: float) -> None:
    robot.grip(pinch.width + PINCH_PLAY)
    if not try_move(pose.raised(rise)) and not try_move(pose.raised(rise + 0.04)):
        fail("found no way to it")
    if robot.move_to(pose, True, 0.3, max_force=guard(15.0)).outcome == "contact":
        try_line([pose.raised(rise)], 0.5)
        fail("the fingers met something on the way down")
    for step in range(4, -1, -1):  # fingers sink as they close, and one long shove would jam it
        robot.grip(width + step * NUDGE)
