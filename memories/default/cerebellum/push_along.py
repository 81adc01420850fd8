from skill2real_ros.skill import Detection, NoPath, Unreachable, Vec3, fail, parameter, robot

from .choose_grasps import pointing
from .snug_holds import breadth
from .span import height_of
from .try_move import guard, try_line, try_move

FINGERTIP: float = parameter("FINGERTIP")
PUSH_SPEED: float = parameter("PUSH_SPEED")


def push_along(thing: Detection, way: Vec3) -> None:
    """Two fingertips, a little apart, square a flat side and keep a round one in line."""
    box, distance = thing.box, way.norm()
    ahead, gap = way * (1 / distance), min(0.3 * box.width, 0.03)
    tail = box.center.with_z(box.bottom + 0.3 * height_of(box))
    first = tail - ahead * (breadth(box, ahead) / 2 + FINGERTIP + 0.008)
    is_end_on = breadth(box, ahead) > 0.95 * (box.length + 0.4 * box.width)
    depth = (box.length if is_end_on else box.width) / 2
    if distance < 0.03 or box.length > 1.2 * box.width:  # it will not have swung round by then
        depth = max(depth, breadth(box, ahead) / 2 - 0.004)
    run = (tail - first).norm() - depth - FINGERTIP + distance
    robot.grip(gap)
    for lean in (0.0, 0.5):
        for rise in (0.0, 0.004, 0.008, 0.012):
            start = pointing(first, ahead, lean).raised(rise)
            end = start.at(start.position + ahead * run)
            poses = [start, start.at(start.position + ahead * (run / 2)), end]
            if start.position.z > box.top + 0.006:
                break
            if min([robot.clearance(pose, gap, thing.region) for pose in poses]) < 0.002:
                continue
            if not try_move(start.raised(height_of(box) + 0.02)):
                break
            try:
                is_down = robot.move_to(start, True, 0.3, guard(20.0)).outcome == "arrived"
                is_far = is_down and robot.move_to(end, True, PUSH_SPEED, guard(40.0)).outcome
            except (NoPath, Unreachable):
                is_far = False
            tool = robot.state().tool
            back = tool.at(tool.position - ahead * (0.01 if is_far else 0.0))
            try_line([back], 0.3)
            try_line([back.raised(height_of(box) + 0.03)], 0.6)
            if is_far == "arrived":
                return
            fail("something is in the way of the push")
    fail(f"there is no room to get behind the {thing.name or 'thing'}")
