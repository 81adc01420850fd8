import math

from skill2real_ros.skill import Detection, NoPath, Pose, SkillError, Unreachable, Vec3, fail, robot

from .aim import aim, closing_of, line, up, withdraw


def base_of(thing: Detection) -> Vec3:
    """The middle of the base. A vessel's handle is left out."""
    box = thing.box
    middle = box.center
    if box.length - box.width > 0.012 and box.width > 0.06:
        try:
            hollow = robot.opening(thing.region)
            if hollow.width > 0.04 and hollow.top - hollow.bottom > 0.02:
                middle = hollow.center * 0.6 + box.center * 0.4
        except SkillError:
            pass
    return middle.with_z(box.bottom)


def ranked(thing: Detection, base: Vec3) -> list[tuple[float, Pose, float]]:
    """Grasps as cost, pose and opening, the best first."""
    box = thing.box
    state = robot.state()
    now = closing_of(state.tool)
    height = box.top - box.bottom
    handle = (box.center - base).with_z(0.0)
    grasps = robot.grasps(thing.region)
    if len(grasps) == 0:
        grasps = robot.grasps(thing.region, edges=True)
    found: list[tuple[float, Pose, float]] = []
    for grasp in grasps:
        closing = closing_of(grasp.pose)
        if closing.dot(now) < 0:
            closing = closing * -1.0
        point = grasp.pose.position
        off = (point - base).with_z(0.0)
        cost = 0.5 * (1.0 - closing.dot(now))
        cost += 100.0 * max(0.0, 0.008 - grasp.clearance) + (2.0 if grasp.clearance < 0 else 0.0)
        opening = grasp.opening
        if grasp.kind == "rim":
            cost += 1.0 if box.width < 0.075 else 0.0
            cost += 20.0 * abs(grasp.depth - 0.025) + 5.0 * grasp.width
            if height > 0.04:
                point = point.with_z(min(point.z, box.top - 0.022))
            if handle.norm() > 0.004:
                cost += 1.5 * abs(off.dot(handle)) / max(off.norm() * handle.norm(), 1e-6)
        else:
            cost += 40.0 * max(grasp.width, min(box.width, 0.06)) - 1.5 + 30.0 * off.norm()
            cost += 3.0 if grasp.width > state.max_jaw_width - 0.006 else 0.0
            cost += 2.0 if box.width > 0.085 else 0.0
            cost += 30.0 * abs(grasp.depth - min(0.03, 0.65 * height))
            if height > 0.07:
                # A cap or a gable slips out, so tall things are taken well below the top.
                cost += 2.0 if grasp.depth < 0.018 else 0.0
                point = point.with_z(min(point.z, box.top - (0.03 if height > 0.11 else 0.024)))
            if grasp.clearance > 0.012:
                opening = min(state.max_jaw_width, opening + 0.012)
        found.append((cost, aim(point, up(-1.0), closing), opening))
    if box.width < state.max_jaw_width:
        across = Vec3(-math.sin(box.yaw), math.cos(box.yaw), 0.0)
        if across.dot(now) < 0:
            across = across * -1.0
        point = box.center.with_z(max(box.top - 0.028, box.bottom + 0.011))
        found.append((4.0, aim(point, up(-1.0), across), min(state.max_jaw_width, box.width + 0.03)))
    # The arm and the camera need room too, and have more of it with the hand one way round.
    checked: list[tuple[float, Pose, float]] = []
    best = 1000.0
    for cost, pose, opening in sorted(found, key=lambda entry: entry[0])[:48]:
        if cost > best + 0.3 and len(checked) > 8:
            break
        closing = closing_of(pose)
        for sign in [1.0, -1.0]:
            if (closing * sign).dot(now) < -0.5:
                continue
            turned = aim(pose.position, up(-1.0), closing * sign)
            room = robot.clearance(turned.at(pose.position + up(0.008)), opening, thing.region)
            if room <= -1.0:
                continue
            total = cost + (0.0 if sign > 0 else 0.3) + 80.0 * max(0.0, 0.014 - room) + (1.5 if room < 0 else 0.0)
            best = min(best, total)
            checked.append((total, turned, opening))
    return sorted(checked, key=lambda entry: entry[0])


def pick(thing: Detection) -> Vec3:
    for attempt in range(3):
        base = base_of(thing)
        choices = ranked(thing, base)
        skip = attempt * 2 if len(choices) > attempt * 2 else 0
        reached = False
        stopped = 0
        for cost, pose, opening in choices[skip:][:14]:
            try:
                robot.grip(opening)
                if robot.move_to(pose.at(pose.position.with_z(thing.box.top + 0.05))).outcome != "arrived":
                    withdraw(up(0.05))
                    continue
                # The table may be higher than it looks, so the last of the way to it is felt.
                safe = max(pose.position.z, thing.box.bottom + 0.045)
                end = line(pose.at(pose.position.with_z(safe)), 15.0)
                if end.outcome == "arrived" and safe > pose.position.z + 0.001:
                    end = robot.move_until(up(-1.0), safe - pose.position.z, force=6.0, speed=0.022)
                    if end.outcome == "contact":
                        withdraw(up(0.002))
                if end.state.tool.position.z - pose.position.z > 0.014 and stopped < 2:
                    stopped += 1
                    withdraw(up(0.06))
                    continue
            except (NoPath, Unreachable):
                continue
            reached = True
            break
        if not reached:
            fail(f"no way to grasp the {thing.name}")
        shut = robot.grip(0.0)
        hang = base - shut.state.tool.position
        if shut.outcome == "contact" or shut.state.jaw_width > 0.003:
            withdraw(up(0.10))
            aside = hang.with_z(0.0).norm()
            if aside > 0.02 and shut.state.jaw_width < 0.025:
                # Held by its rim, a vessel swings its base in under the hand.
                hang = (hang * max(0.6, 1.0 - 0.11 * abs(hang.z) / aside)).with_z(hang.z)
            jaws = robot.state().jaw_width
            sliding = shut.state.jaw_width - jaws > 0.03 and attempt < 2
            if not sliding and (jaws > 0.003 or robot.slip().status in ["firm", "slipped"]):
                return hang
        robot.grip(robot.state().max_jaw_width)
        withdraw(up(0.08))
        robot.home()
        near = 0.15
        was = thing.box.center
        for seen in robot.objects():
            gap = (seen.box.center - was).norm() + (0.0 if seen.name == thing.name else 0.08)
            if seen.score > 0 or seen.name == "":
                if gap < near:
                    near = gap
                    thing = seen
    fail(f"could not keep hold of the {thing.name}")
