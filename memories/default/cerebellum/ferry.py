from skill2real_ros.skill import (
    Detection,
    Leg,
    NoPath,
    Pose,
    Unreachable,
    Vec3,
    fail,
    parameter,
    robot,
)

from .choose_grasps import Hold, backed, choose_grasps, jaw_line
from .pick_any import THIN
from .span import UP, height_of
from .suck import has_cup
from .take import DESCENT_SPEED, LIFT_HEIGHT, Load
from .take_out import nest_of
from .try_move import guard, try_line

CHOICES: int = parameter("CHOICES")

OFF_THE_TABLE = 0.0085  # metres; any nearer, and the robot crawls for fear of striking it

FIRST_LINE: list[Vec3] = []  # of the jaws, from which the wrist must not wind far


def snatch(thing: Detection) -> Load | None:
    """Closes on it, and does not lift it. None if it takes more care, and nothing is held."""
    if has_cup() or height_of(thing.box) <= THIN or nest_of(thing):
        return None
    hold = easy_hold(thing)
    if not hold:
        return None
    start = backed(hold.pose, hold.standoff)
    legs = [Leg(start), Leg(hold.pose, True, DESCENT_SPEED, guard(25.0))]
    try:
        tool = robot.travel(legs, hold.opening).state.tool
    except (NoPath, Unreachable):
        return None
    if (tool.position - hold.pose.position).norm() > 0.012:
        if not is_over(tool, start):
            fail("met something on the way")
        try_line([start], 0.6)
        return None
    closed = robot.grip(0.0)
    grasp = closed.state.tool
    if closed.outcome != "contact":
        try_line([start], 0.8)
        fail("the jaws did not keep their hold")
    return Load(grasp, thing.box.center.with_z(thing.box.bottom) - grasp.position)


def easy_hold(thing: Detection) -> Hold | None:
    """One of the best from straight above, with room all round, that turns the wrist least."""
    line, rated = jaw_line(robot.state().tool), []
    FIRST_LINE.extend([] if FIRST_LINE else [line])
    holds = choose_grasps(thing, [0.0])[:CHOICES]
    for rank, hold in enumerate(holds):
        if hold.is_rim or hold.opening > holds[0].opening + 0.003 or hold.opening > 0.075:
            continue
        for pose in (hold.pose, hold.pose.turned(3.14159)):
            if jaw_line(pose).dot(FIRST_LINE[0]) > -0.7:
                turn = min(0.0, jaw_line(pose).dot(line))  # a quarter takes no longer than the way
                rated.append((0.1 * rank - turn, Hold(pose, hold.opening, hold.standoff)))
    for _, hold in sorted(rated, key=lambda pair: pair[0]):
        region = thing.region
        lack = OFF_THE_TABLE - robot.clearance(hold.pose, hold.opening, region)
        may_rise = 0 < lack < OFF_THE_TABLE and height_of(thing.box) > OFF_THE_TABLE + 0.005
        pose = hold.pose.raised(lack) if may_rise else hold.pose
        if (
            (lack <= 0 or robot.clearance(pose, hold.opening, region) >= 0.004)
            and robot.clearance(pose.raised(0.012), hold.opening, region) >= 0.008
            and robot.clearance(pose, thing.box.width, region) > 0.0005
            and robot.clearance(pose.raised(LIFT_HEIGHT), 0.03, region) >= 0.005
        ):
            return Hold(pose, hold.opening, hold.standoff)
    return None


def ferry(legs: list[Leg]) -> bool:
    """Carries the load until it is there, or touches on the way down. False if it is refused."""
    try:
        motion = robot.travel(legs)
    except (NoPath, Unreachable):
        return False
    if not is_over(motion.state.tool, legs[-1].pose) and motion.outcome != "arrived":
        fail("met something on the way")
    return True


def is_over(tool: Pose, pose: Pose) -> bool:
    return (tool.position - pose.position).cross(UP).norm() < 0.01
