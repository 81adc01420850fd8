import math

from skill2real_ros.skill import NoPath, Pose, Unreachable, Vec3, fail, robot

from .aim import aim, closing_of, line, spun, up, withdraw


def lower(spot: Vec3, hang: Vec3, rim: float, turns: list[float]) -> None:
    """Bring the load's base down on a spot, past a rim, turned by whichever angle leaves most room."""
    state = robot.state()
    closing = closing_of(state.tool)
    release = min(state.max_jaw_width, state.jaw_width + 0.024)
    options: list[tuple[float, Pose]] = []
    for turn in turns:
        pose = aim(spot - spun(hang, turn), up(-1.0), spun(closing, turn))
        room = robot.clearance(pose.at(pose.position + up(0.015)), release)
        higher = robot.clearance(pose.at(pose.position + up(rim - spot.z + 0.03)), release)
        if higher <= -1.0:
            continue
        heading = closing_of(pose)
        cost = 0.004 * abs(turn) - min(max(room, -0.05), 0.012) - min(higher, 0.012) + 0.01 * max(0.0, heading.y)
        options.append((cost, pose))
        if len(options) == 1 and abs(turn) < 1.0 and room > 0.012:
            break
    options = sorted(options, key=lambda entry: entry[0])
    for cost, pose in options:
        over = pose.position.z + rim - spot.z
        arrived = False
        for margin in [0.05, 0.025, 0.2]:
            try:
                arrived = robot.move_to(pose.at(pose.position.with_z(over + margin)), speed=0.6).outcome == "arrived"
            except (NoPath, Unreachable):
                continue
            if arrived:
                break
            withdraw(up(0.05))
        if not arrived:
            continue
        # The quick part of the way ends well before the hand can meet anything.
        free = over + 0.015
        while free > pose.position.z + 0.027:
            if robot.clearance(pose.at(pose.position.with_z(free - 0.018)), state.jaw_width) < 0.004:
                break
            free -= 0.01
        for z in [free, (free + over) / 2 + 0.008, over + 0.015]:
            try:
                robot.move_to(pose.at(pose.position.with_z(z)), straight=True, speed=0.3)
                break
            except (NoPath, Unreachable):
                continue
        try:
            left = robot.state().tool.position.z - pose.position.z
            end = robot.move_until(up(-1.0), left + 0.035, force=5.0, speed=0.018)
            short = end.state.tool.position.z - pose.position.z
            if len(turns) == 2 and short > rim - spot.z - 0.012:
                withdraw(up(0.006))
                end = robot.insert(up(-1.0), 0.03, force=4.0, radius=0.009)
                if end.outcome == "arrived":
                    robot.move_until(up(-1.0), max(0.005, end.state.tool.position.z - pose.position.z), force=5.0, speed=0.018)
        except (NoPath, Unreachable):
            pass
        robot.grip(release)
        withdraw(up(max(0.07, min(0.16, rim + 0.04 - robot.state().tool.position.z))))
        return
    fail("no way to the place")


def set_down(spot: Vec3, hang: Vec3) -> None:
    quarter = math.pi / 2
    lower(spot, hang, spot.z, [0.0, quarter / 2, -quarter / 2, quarter, -quarter, 2 * quarter])
