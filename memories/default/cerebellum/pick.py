def pick(thing: Detection, goal: Vec3 | None = None, attempt: int = 0) -> Load:
    """Steers the middle of the thing's base. With a `goal`, by a hold that can get there."""
    base = middle_of(thing).with_z(thing.box.bottom)
    holds = (handle_holds(thing) + choose_grasps(thing, [0.0, REACH_LEAN, -REACH_LEAN]))[attempt:]
    while goal and holds and not can_deliver(holds[0].pose, base, goal):
        holds = holds[1:]
    load = take(thing, holds, base)
    if thing.box.top - thing.box.bottom > thing.box.width:  # held by its rim, it swings inward
        load.hang = (load.hang * (1 - SWING_SHARE)).with_z(load.hang.z)
    return load


def handle_holds(thing: Detection) -> list[Hold]:
    """Across a taught handle, near the body."""
    holds = []
    for part in robot.parts(thing.region):
        if part.name == "handle":
            ahead = (middle_of(thing) - part.box.center).with_z(0)
            grip = (part.box.center + ahead * 0.27).with_z(part.box.bottom + 0.007)
            holds.append(Hold(pointing(grip, ahead, 0.0), 0.055, 0.07))
    return holds


def middle_of(thing: Detection) -> Vec3:
    """Leaving out a taught handle."""
    for part in robot.parts(thing.region):
        if part.name == "inside":
            return part.box.center
    return thing.box.center


def can_deliver(grasp: Pose, base: Vec3, goal: Vec3) -> bool:
    load = Load(grasp, base - grasp.position)
    for turn in (0.0, 1.57, -1.57, 3.14):
        if robot.reachable(posed(load, goal + UP * 0.04, [Turn(UP, turn)])):
            return True
    return False
