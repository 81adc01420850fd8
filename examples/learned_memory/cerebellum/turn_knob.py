import math

from skill2real_ros.skill import NoPath, Part, Unreachable, Vec3, fail, robot

from .aim import aim, closing_of, line, spun, up, withdraw


def turn_knob(knob: Part, goal: float) -> None:
    box = knob.box
    change = goal - knob.position
    if goal < 0.05:
        change -= 0.25  # Off is at the stop, which is felt for.
    change = max(-2.4, min(2.4, change))
    state = robot.state()
    across = Vec3(-math.sin(box.yaw), math.cos(box.yaw), 0.0)
    if spun(across, change * knob.axis.z / 2).dot(closing_of(state.tool)) < 0:
        across = across * -1.0
    point = Vec3(knob.pivot.x, knob.pivot.y, max(box.center.z, box.top - 0.018))
    for sign in [1.0, -1.0]:
        pose = aim(point, up(-1.0), across * sign)
        try:
            robot.grip(min(state.max_jaw_width, 0.065))
            robot.move_to(pose.at(point + up(0.07)))
            line(pose, 15.0)
        except (NoPath, Unreachable):
            continue
        robot.grip(0.0)
        robot.follow(up(0.0), knob.axis * change, force=30.0, speed=0.3)
        robot.grip(min(state.max_jaw_width, 0.065))
        withdraw(up(0.08))
        return
    fail("no way to the knob")
