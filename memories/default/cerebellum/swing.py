def swing(door: Part, goal: float) -> None:
    """Pushes a door by its top edge: on its face to shut it, and on its back to open it."""
    side = door.facing * (1 if goal < door.position else -1)
    width = (door.box.center - door.pivot).with_z(0) * 2
    robot.grip(0.0)
    for share, lean in ((0.75, 0.0), (0.55, 0.0), (0.55, 0.5), (0.55, 0.9), (0.42, 0.9)):
        height = door.box.top - 0.018 + 0.012 * lean
        touch = (door.pivot + width * share + side * 0.028).with_z(height)
        hand = pointing(touch, Vec3(1, 0, 0), lean)
        steps = [(goal - door.position) * step / 4 for step in range(5)]
        path = [hand.at(carried(hand, door, step).position) for step in steps]
        start = hand.at(touch + side * 0.02)
        fits = robot.reachable(path[-1]) and robot.clearance(start, 0.0) > 0.002
        if fits and try_move(start.raised(0.05)):
            tool = robot.move_along([start, *path[1:]], SWING_SPEED, guard(40.0)).state.tool
            if goal <= 0:  # feel it home
                inward = Quaternion(0, 0, 0, 1).turned(door.axis, -door.position).rotate(side * -1)
                tool = robot.move_until(inward, 0.03, force=10.0, speed=0.04).state.tool
                try_line([tool.at(tool.position - inward * 0.005)], 0.2)
                tool = robot.state().tool
            try_line([tool.raised(0.06), backed(tool, 0.06)], 0.6)
            return
    fail("found no way to push the door")


def crack_open(handle: Part) -> None:
    """Pulls a door by the top of its upright handle, far enough for the hand to get behind it."""
    top, change = handle.box.center.with_z(handle.box.top - 0.004), max(AJAR - handle.position, 0.4)
    grasp = pointing(top, handle.facing, 0.0)
    if not robot.reachable(carried(grasp, handle, change).raised(0.03)):  # leaning reaches farther
        outward = UP.cross(carried(grasp, handle, change).position)
        grasp = Pose(top, grasp.orientation.turned(outward, -0.5))
    robot.grip(handle.box.width + 0.03)
    if not try_move(grasp.raised(0.06)):
        fail(f"found no way to the {handle.name}")
    robot.move_to(grasp, straight=True, speed=0.3)
    robot.grip(0.0)
    path = [carried(grasp, handle, change * step / 3) for step in (1, 2, 3)]
    tool = robot.move_along(path, speed=SWING_SPEED).state.tool
    robot.grip(handle.box.width + 0.03)
    try_line([tool.raised(0.07)], 0.6)
