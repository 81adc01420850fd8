from skill2real_ros.skill import Detection, Vec3, fail, parameter, robot

from .take import HOVER, take

GRASP_DEPTH: float = parameter("GRASP_DEPTH")


def pick(thing: Detection) -> Vec3:
    """Returns where the middle of the thing's base is, from the tool."""
    box = thing.box
    wanted = min(GRASP_DEPTH, (box.top - box.bottom) * 0.6)
    grasps = [grasp for grasp in robot.grasps(thing.region) if grasp.kind == "body"]
    grasps.sort(key=lambda g: g.width + abs(g.depth - wanted) / 4 - 2 * min(g.clearance, 0.004))
    for grasp in grasps[:12]:
        if robot.reachable(grasp.pose.raised(HOVER)):
            if not take(grasp.pose, grasp.opening):
                fail(f"the jaws did not keep their hold of the {thing.name or 'thing'}")
            return box.center.with_z(box.bottom) - grasp.pose.position
    fail(f"found no way to grasp the {thing.name or 'thing'}")
