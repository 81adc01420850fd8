from dataclasses import dataclass

from skill2real_ros.skill import Detection, NoPath, Pose, Unreachable, Vec3, fail, parameter, robot

from .choose_grasps import Hold, backed
from .span import UP
from .try_move import guard, try_line, try_move

DESCENT_SPEED: float = parameter("DESCENT_SPEED")
LIFT_HEIGHT: float = parameter("LIFT_HEIGHT")


@dataclass
class Load:
    grasp: Pose  # of the tool when the jaws closed
    hang: Vec3  # from there to the point of the load that is steered
    speed: float = 1.0  # at which it is safe to carry


def take(thing: Detection, holds: list[Hold], steered: Vec3) -> Load:
    """Uses the first of the holds that the arm can get to. If none has room, it feels its way."""
    is_cramped = not any(has_room(hold, thing) for hold in holds)
    snug = [
        h for h in holds if is_cramped and robot.clearance(h.pose, h.opening, thing.region) > -0.01
    ]
    for hold in snug[:2] or holds:
        start = hold.pose.raised(hold.standoff) if hold.is_rim else backed(hold.pose, hold.standoff)
        if not (snug or has_room(hold, thing)) or not robot.reachable(start):
            continue
        robot.grip(hold.opening)
        if not try_move(start):
            continue
        is_tight = robot.clearance(hold.pose.raised(0.012), hold.opening, thing.region) < 0.008
        may_catch = hold.is_rim and hold.pose.orientation.rotate(UP).z > -0.95  # as it leans
        is_wide = (
            not hold.is_rim and hold.opening < thing.box.width + 0.008 and hold.opening > 0.075
        )
        speed = 0.07 if snug or is_tight or may_catch else 0.15 if is_wide else DESCENT_SPEED
        try:
            tool = robot.move_to(hold.pose, True, speed, max_force=guard(25.0)).state.tool
        except (NoPath, Unreachable):
            continue
        if (tool.position - hold.pose.position).norm() > 0.012:  # something is in the way
            try_line([start], 0.6)
            continue
        grasp = robot.grip(0.0).state.tool
        ups = [grasp.raised(LIFT_HEIGHT), grasp.raised(LIFT_HEIGHT / 3)]
        if robot.clearance(ups[0], 0.03) < 0.005 or not try_line(ups, 0.8):
            try_line([start, ups[1]], 0.15)  # from under something, back the way it came
        require_hold()
        return Load(grasp, steered - grasp.position)
    fail(f"found no way to grasp the {thing.name or 'thing'}")


def has_room(hold: Hold, thing: Detection) -> bool:
    return robot.clearance(hold.pose, hold.opening, thing.region) > -0.004


def require_hold() -> None:
    if robot.grip(0.0).outcome != "contact":
        fail("the jaws did not keep their hold")
