def pick(thing: Detection) -> None:
    """Come down on it."""
    # The deeper, the firmer.
    robot.move_until(Vec3(0, 0, -1), DEPTH, speed=SPEED)
