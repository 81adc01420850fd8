import math

from skill2real_ros.skill import NoPath, Part, Pose, Unreachable, Vec3, fail, robot

from .aim import aim, closing_of, line, unit, up, withdraw


def pull(handle: Part, goal: float) -> None:
    out = unit(handle.facing.with_z(0.0))
    bar = up(1.0).cross(out)
    middle = handle.box.center
    change = goal - handle.position
    hinged = handle.joint == "hinge"
    pushing = change < 0 and not hinged
    width = 0.0 if pushing else 0.04
    # Pitch below the level, and roll from jaws that close across the bar, in degrees.
    ways = [(45, 0), (30, 0), (60, 0), (15, 0), (0, 0), (35, 60), (42, 60), (30, 60), (25, 60)]
    if pushing:
        ways = [(35, 90), (50, 90), (20, 90), (65, 90), (45, 0)]
    elif handle.box.top - handle.box.bottom > handle.box.length:
        ways = [(20, 90), (35, 90), (0, 90)]
        width = 0.055
    point = middle + out * (handle.box.width / 2 + 0.02) if pushing else middle
    now = closing_of(robot.state().tool)
    options: list[tuple[float, Pose, Vec3, float]] = []
    rank = 0
    for pitch, roll in ways:
        approach = out * -math.cos(math.radians(pitch)) + up(-math.sin(math.radians(pitch)))
        closing = approach.cross(bar) * math.cos(math.radians(roll)) + bar * math.sin(math.radians(roll))
        opening = robot.state().max_jaw_width if 0 < roll < 90 else width
        for sign in [1.0, -1.0]:
            pose = aim(point, approach, closing * sign)
            room = robot.clearance(pose, opening)
            if room <= -1.0:
                continue
            if not hinged and not robot.reachable(pose.at(point + handle.axis * change)):
                continue
            cost = 0.1 * rank + 200.0 * max(0.0, 0.002 - room) - 0.08 * (closing * sign).dot(now)
            if not hinged and not pushing:
                # The wrist must also pass over whatever stands in front of the drawer.
                for share in [0.6, 1.0]:
                    later = robot.clearance(pose.at(point + handle.axis * (change * share)), opening)
                    cost += 60.0 * max(0.0, 0.004 - max(later, -0.05))
            options.append((cost, pose, approach, opening))
        rank += 1
    for cost, pose, approach, opening in sorted(options, key=lambda entry: entry[0]):
        try:
            robot.grip(opening)
            if robot.move_to(pose.at(point - approach * 0.06)).outcome != "arrived":
                withdraw(up(0.05))
                continue
            line(pose, 15.0)
        except (NoPath, Unreachable):
            continue
        if pushing:
            extra = 0.05 if goal < 0.01 else 0.01
            robot.move_until(handle.axis * -1.0, extra - change, force=35.0, speed=0.026)
        else:
            robot.grip(0.0)
            if hinged:
                lever = handle.axis.cross(middle - handle.pivot)
                robot.follow(lever * change, handle.axis * change, force=40.0, speed=0.2)
            else:
                extra = 0.01 if goal > handle.travel - 0.02 else 0.0
                left = change + extra
                for force in [35.0, 50.0]:
                    end = robot.follow(handle.axis * left, up(0.0), force=force, speed=0.15)
                    left = change + extra - (end.state.tool.position - point).dot(handle.axis)
                    if left < extra + 0.012:
                        break
            robot.grip(opening)
            if opening > 0.07:
                # Slanted jaws wedge on the bar, so they yield on the way out.
                robot.follow(approach * -0.04, up(0.0), force=55.0, speed=0.1)
        withdraw(robot.state().tool.orientation.rotate(up(-0.06)))
        withdraw(up(0.06))
        return
    fail("no way to the handle")
