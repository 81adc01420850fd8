def try_move(pose: Pose) -> bool:
    """False if the planner refuses, in which case nothing has moved."""
    try:
        motion = robot.move_to(pose)
    except RuntimeError:
        return False
    if motion.outcome == "contact":
        fail("met something on the way")
    return True


def try_line(poses: list[Pose], speed: float) -> bool:
    """Goes straight to the first of the poses to which the arm can."""
    for pose in poses:
        try:
            robot.move_to(pose, straight=True, speed=speed)
            return True
        except RuntimeError:
            continue
    return False
