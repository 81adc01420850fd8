from skill2real_ros.skill import NoPath, NotFitted, Pose, Unreachable, Vec3, fail, robot


def try_move(pose: Pose, speed: float = 1.0) -> bool:
    """False if the planner refuses, in which case nothing has moved."""
    try:
        motion = robot.move_to(pose, speed=speed)
    except (NoPath, Unreachable):
        return False
    if motion.outcome == "contact":
        fail("met something on the way")
    return True


def retreat(poses: list[Pose]) -> None:
    """Straight to the first of the poses that is clear, or else slowly to the clearest."""
    jaws = robot.state().jaw_width
    rooms = [(robot.clearance(pose, jaws), pose) for pose in poses]
    if not try_line([pose for room, pose in rooms if room > 0.004], 0.6):
        try_line([pose for _, pose in sorted(rooms, key=lambda pair: -pair[0])], 0.07)


def lower_what_may_hang() -> None:
    """Before the vacuum goes off. A seal that is too weak for the switch may still bear a part."""
    if not robot.arms()[0].has_suction or robot.state().jaw_width > 0:
        return
    if robot.slip().status == "firm":
        return
    height = max(0.0, robot.state().tool.position.z - robot.observe().surface)
    for distance in (height, height / 2):
        try:
            robot.move_until(Vec3(0, 0, -1), distance, force=4.0, speed=0.2)
            return
        except (NoPath, NotFitted, Unreachable):
            continue


def try_line(poses: list[Pose], speed: float) -> bool:
    """Goes straight to the first of the poses to which the arm can."""
    for pose in poses:
        try:
            robot.move_to(pose, straight=True, speed=speed)
            return True
        except (NoPath, Unreachable):
            continue
    return False


def guard(force: float) -> float:
    """That force, or what the cell allows with some room for an overshoot."""
    return min(force, 0.75 * robot.arms()[0].max_force)
