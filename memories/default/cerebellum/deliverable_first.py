from skill2real_ros.skill import Detection, Vec3, robot

from .choose_grasps import Hold
from .put_down import Turn, posed
from .span import UP
from .take import Load, has_room


def deliverable_first(
    holds: list[Hold], thing: Detection, base: Vec3, goal: Vec3 | None
) -> list[Hold]:
    """Skips ahead to a hold that leaves the hand room at the goal, or at least gets it there."""
    for room in (0.002, -0.5):
        for index, hold in enumerate(holds):
            load = Load(hold.pose, base - hold.pose.position)
            if not goal or (has_room(hold, thing) and can_deliver(load, goal, thing, room)):
                return holds[index:] + holds[:index]
    return holds


def can_deliver(load: Load, goal: Vec3, thing: Detection, room: float) -> bool:
    for turn in (0.0, 1.57, -1.57, 3.14):
        end = posed(load, goal + UP * 0.01, [Turn(UP, turn)])
        if robot.clearance(end, 0.05, thing.region) > room and robot.reachable(end.raised(0.03)):
            return True
    return False
