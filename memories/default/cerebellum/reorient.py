import math

from skill2real_ros.skill import Detection, Pose, Quaternion, Stance, Vec3, fail, parameter, robot

from .choose_grasps import backed
from .pinch import facing
from .seat import touch_down
from .span import UP, direction, heading
from .square_up import floor_of
from .take import require_hold
from .try_move import guard, try_line, try_move

MOST_TURN: float = parameter("MOST_TURN")
LEAST_PAST = 0.006  # metres past a part's middle, so that the pads take in its widest
TIP_ROOM = 0.011  # metres that the tip of a leaning finger needs under it


def reorient(thing: Detection, now: Stance, down: Vec3, height: float) -> Quaternion:
    """Tips a part where it lies, until `down` points down and it is `height` high.

    The hand leans one way to take it, and as far the other way to set it down. Returns the turn.
    """
    whole = math.acos(max(-1.0, min(1.0, -down.z)))
    angle, floor = min(whole, MOST_TURN), floor_of(thing, now)
    axis = direction(heading(UP.cross(down)))
    across = [p for p in now.pinches if now.order == 0 or abs(p.closing.dot(axis)) > 0.9]
    pinch = max(across or now.pinches, key=lambda own: own.width)
    opening = min(robot.state().max_jaw_width, max(pinch.width, now.width) + 0.016)
    middle = now.base.with_z(floor + now.height / 2)
    slope = math.cos(angle / 2)
    before, after = [(own / 2 - TIP_ROOM) / slope for own in (now.height, height)]
    past = max(min(0.008, before, max(after, LEAST_PAST)), min(now.height, height) / 2 - 0.03)
    drop = max(0.0, past - after) * slope  # of a low part, when the fingertips meet the table
    spins = [n * math.pi / 4 for n in (0, 1, -1, 2, -2, 3, -3, 4)]
    for spin in spins if now.order == 0 else spins[:1]:
        about = direction(heading(axis) + spin)
        for sense in (1, -1):
            hand = facing(middle, about * sense).orientation
            grasp = backed(Pose(middle, hand.turned(about, -angle / 2)), pinch.reach - past)
            if robot.clearance(grasp, opening, thing.region) < 0.001:
                continue
            tipped = Pose(middle.with_z(floor + height / 2 + drop), hand.turned(about, angle / 2))
            for turn in spins:
                end = backed(tipped.turned(turn), pinch.reach - past)
                if robot.clearance(end.raised(0.002), opening, thing.region) < 0.001:
                    continue
                robot.grip(opening)
                if not try_move(backed(grasp, now.height / 2 + 0.05)):
                    break
                tip_over(grasp, end, opening, 0.003 + 0.5 * now.diameter * (whole - angle))
                return Quaternion(0, 0, 0, 1).turned(about, whole).turned(UP, turn)
    fail("there is no room for the hand to tip it over")


def tip_over(grasp: Pose, end: Pose, opening: float, doubt: float) -> None:
    if robot.move_to(grasp, True, 0.3, max_force=guard(15.0)).outcome == "contact":
        try_line([backed(grasp, 0.05)], 0.5)
        fail("the fingers met something on the way down")
    robot.grip(0.0)
    try_line([grasp.raised(0.06)], 0.6)
    require_hold()
    is_turned = try_move(end.raised(0.06))
    last = end if is_turned else grasp
    touch_down(last, doubt)
    robot.grip(opening)
    try_line([backed(last, 0.06).raised(0.01), last.raised(0.06)], 0.6)
    if not is_turned:
        fail("the arm cannot turn that far")
