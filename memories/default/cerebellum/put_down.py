from dataclasses import dataclass


@dataclass
class Turn:
    axis: Vec3
    angle: float


def put_down(load: Load, spot: Vec3, ways: list[list[Turn]], depth: float, aside: Vec3) -> None:
    """Brings the load over `spot`, turned in the first of the `ways` that fits, and lowers it.

    It sinks at most `depth` past the spot. `aside` shifts where it starts to come down.
    """
    droop = max(0.0, load.hang.with_z(0).norm() - 0.07)  # of a load held far from its middle
    for height in (HOVER + droop, 2.5 * HOVER + droop):
        for turns in ways:
            over = posed(load, spot + UP * height, turns)
            start = over.at(over.position + aside)
            if not robot.reachable(over.raised(-height)) or not try_move(start):
                continue
            if robot.grip(0.0).outcome != "contact":
                fail("lost the load on the way")
            if aside.norm() > 0:
                try_line([over.raised(-height)], 0.15)
                height = 0.0
            robot.move_until(UP * -1, height + depth, force=4.0, speed=LOWERING_SPEED)
            return let_go(start)
    fail("found no way to bring the load to its place")


def posed(load: Load, point: Vec3, turns: list[Turn]) -> Pose:
    """The tool's pose that has the load at a point, after some turns."""
    hand, change = load.grasp.orientation, Quaternion(0, 0, 0, 1)
    for turn in turns:
        hand, change = hand.turned(turn.axis, turn.angle), change.turned(turn.axis, turn.angle)
    return Pose(point - change.rotate(load.hang), hand)


def let_go(way_out: Pose) -> None:
    state = robot.state()
    robot.grip(min(state.max_jaw_width, state.jaw_width + 0.02))
    try_line([backed(way_out, 0.03), way_out], 0.6)
