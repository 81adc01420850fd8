import math

from skill2real_ros.skill import Detection, Pose, fail, parameter, robot

from .pinch import back_off, facing, feels, nearer_way, pinch
from .span import UP, direction

TAB_HOLD: float = parameter("TAB_HOLD")
PUSH: float = parameter("PUSH")
SEARCH: float = parameter("SEARCH")


def fit_over(ring: Detection, post: Detection) -> None:
    """Take a square ring by its tab, and slide it down a post."""
    box, hole = ring.box, robot.opening(ring.region).center
    along = direction(box.yaw)
    outward = along if along.dot(box.center - hole) > 0 else along * -1.0
    lever = box.length / 2 + outward.dot(box.center - hole) - TAB_HOLD
    tab = (box.center + outward * (box.length / 2 - TAB_HOLD)).with_z(box.top - 0.009)
    closing = nearer_way(UP.cross(outward), "")
    start = post.box.center.with_z(post.box.top + box.top - box.bottom + 0.004)

    # The tab should end up toward the arm, which then has least far to reach.
    toward = robot.arms()[0].base - start
    sides = [direction(post.box.yaw + quarter * math.pi / 2) for quarter in range(4)]
    side = max(sides, key=lambda way: way.dot(toward))
    hand = 1.0 if closing.dot(UP.cross(outward)) > 0 else -1.0
    for sense in (1.0, -1.0):
        grasp = facing(tab, closing * sense)
        above = facing(start + side * lever, UP.cross(side) * hand * sense)
        if robot.reachable(grasp) and robot.reachable(above.raised(0.03)):
            if not pinch(grasp, 0.06):
                fail("the jaws did not keep their hold of the tab")
            slide_down(above, post.box.top - post.box.bottom)
            return
    fail("cannot both take the ring and bring it over the post")


def slide_down(above: Pose, height: float) -> None:
    robot.move_to(above.raised(0.03))
    robot.move_to(above, straight=True, speed=0.3)
    if feels("") and robot.insert(UP * -1, 0.035, PUSH, SEARCH).outcome != "arrived":
        robot.move_to(above.raised(0.03), straight=True, speed=0.3)
        fail("felt no way onto the post")
    tool = robot.state().tool
    low = tool.at(tool.position.with_z(above.position.z - height))
    robot.move_to(low, straight=True, speed=0.25, max_force=15.0)
    back_off("")
