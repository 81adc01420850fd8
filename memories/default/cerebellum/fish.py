from dataclasses import dataclass

from skill2real_ros.skill import (
    Box,
    Contents,
    Leg,
    NoPath,
    NotFitted,
    Pick,
    Pose,
    Unreachable,
    fail,
    parameter,
    robot,
)

from .choose_grasps import backed, jaw_line
from .span import UP
from .suck import OFF, PRESS, has_cup
from .take import Load
from .try_move import guard, try_line, try_move

FISH_TRIES: int = parameter("FISH_TRIES")
GOOD_PICK: float = parameter("GOOD_PICK")
DRAG_FORCE: float = parameter("DRAG_FORCE")
SECOND_THING: float = parameter("SECOND_THING")

MISSED: list[Pose] = []  # picks that have failed, which others now go before


@dataclass
class Catch:
    load: Load
    box: Box  # where it lay


def fish(space: Box, region: int, seen: Contents) -> Catch | None:
    """Takes one thing out of a space, from what `survey` has `seen`. None if it proves empty."""
    pushed, missed = 0, 0
    for turn in range(FISH_TRIES):
        seen = survey(space, region) if turn else seen
        top = max([space.top] + [lump.top for lump in seen.lumps])
        rated = []
        for pick in seen.picks:
            near = [p for p in MISSED[-8:] if (p.position - pick.pose.position).norm() < 0.02]
            same = [p for p in near if abs(jaw_line(p).dot(jaw_line(pick.pose))) > 0.8]
            rated.append((pick.score * 0.8 ** len(near) * 0.5 ** len(same), pick))
        rated.sort(key=lambda pair: -pair[0])
        is_poor = not rated or rated[0][0] < GOOD_PICK / (1 + pushed) or missed > pushed + 1
        if is_poor and seen.pushes and robot.arms()[0].has_wrench:
            push = seen.pushes[pushed % len(seen.pushes)]
            pushed += 1
            start = come_in(push.pose, OFF if has_cup() else 0.0, push.depth, top)
            if start:
                tool = robot.state().tool
                try:
                    robot.press_along(
                        [tool.at(tool.position + push.shift)], UP * -1, DRAG_FORCE, 0.1
                    )
                except (NoPath, Unreachable):
                    missed += 1
                tool = robot.state().tool
                get_out([backed(tool, (start.position - push.pose.position).norm())], 0.5)
            if start and region:
                fail("had to drag it free, and must find it again")
        elif rated:
            best = rated[0][1]
            picks = from_near(best, space) if best.floor_gap and not region else [best]
            for pick in picks[:1]:
                load = take_pick(pick, top)
                if load:
                    return Catch(load, pick.box)
            MISSED.append((picks[0] if picks else best).pose)
            missed += len(picks[:1])
        else:
            break
    if seen.lumps:
        fail("found no way to take hold of what is left")
    return None


def from_near(pick: Pick, space: Box) -> list[Pick]:
    """Of the same thin thing, which may prove to be only a ripple of the camera's depth."""
    box = pick.box
    side = box.length + 0.06
    near = survey(Box(box.center, side, side, space.yaw, space.bottom, space.top), 0).picks
    return [own for own in near if (own.box.center - box.center).norm() < box.length / 2]


def survey(space: Box, region: int) -> Contents:
    """From near, if the hand has a camera. If not, with the arm out of the way."""
    views, tool = robot.contents(space, most=0).views, robot.state().tool
    if not views:
        robot.home()
    for view in views:
        is_there = (view.position - tool.position).norm() < 0.025
        if (is_there and jaw_line(view).dot(jaw_line(tool)) > 0.97) or try_move(view):
            break
    return robot.contents(space, region, 4 + min(len(MISSED), 3))


def take_pick(pick: Pick, top: float) -> Load | None:
    """Lifts it clear of all that is lower than `top`. None if the hand comes up empty."""
    pose = pick.pose.raised(0.002 if pick.floor_gap else 0.0)
    start = come_in(pose, pick.opening, pick.depth, top)
    if not start:
        return None
    tool = robot.state().tool
    is_there = (tool.position - pick.pose.position).norm() < 0.005  # or it is on something else
    grasp = (seal_there if has_cup() else close_on)(pick) if is_there else None
    if not grasp:
        robot.grip(pick.opening)
        get_out([start], 0.6)
        return None
    hang = max(pick.box.length, min(grasp.position.z - pick.box.bottom, 0.08))
    get_out([backed(grasp, 0.012)], 0.15)
    if robot.grip(0.0).outcome != "contact":
        robot.grip(pick.opening)  # it may still have something too thin to feel
        get_out([start], 0.6)
        return None
    clear = start.raised(max(0.0, top + hang + 0.01 - start.position.z))
    get_out([clear] if grasp.orientation.rotate(UP).z < -0.99 else [start, clear], 0.6)
    if robot.slip().status not in ("firm", "slipped"):
        return None
    sag = min(grasp.position.z - pick.box.bottom, max(0.02, pick.box.length))
    return Load(grasp, (pick.box.center - grasp.position).with_z(-sag))


def close_on(pick: Pick) -> Pose | None:
    """Where the tool is once the jaws have met one thing. Wider than that, they hold two."""
    if pick.floor_gap:
        try:
            felt = robot.move_until(UP * -1, pick.floor_gap + 0.005, 3.0, 0.012)
            if felt.outcome == "contact":
                get_out([felt.state.tool.raised(pick.floor_gap)], 0.05)
        except (NoPath, NotFitted, Unreachable):
            get_out([pick.pose], 0.02)
    if pick.pose.orientation.rotate(UP).z > -0.99:  # a finger would strike it toward the floor
        robot.grip(min(pick.opening, pick.width + 0.001))
    # Fingers that advance as they close must not be driven on into what is below.
    for squeeze in (0.003, 0.006, 0.009) if pick.floor_gap or pick.width > 0.03 else (0.009,):
        closing = robot.grip(max(0.0, pick.width - squeeze))
        if closing.outcome == "contact":
            break
        if closing.state.force.z > 3.0:
            get_out([closing.state.tool.raised(0.001)], 0.05)
    if closing.outcome != "contact":
        get_out([backed(closing.state.tool, 0.001 + 2 * pick.width**2)], 0.1)
        closing = robot.grip(0.0)
    is_one = closing.state.jaw_width < pick.width + SECOND_THING
    return closing.state.tool if closing.outcome == "contact" and is_one else None


def seal_there(pick: Pick) -> Pose | None:
    """Where the tool is once the cup has sealed. The cameras may have made the spot too high."""
    for press in (PRESS, 2.5 * PRESS):
        try:
            felt = robot.move_to(backed(pick.pose, -press), True, 0.05, max_force=guard(12.0))
        except (NoPath, Unreachable):
            break
        if robot.grip(0.0).outcome == "contact":
            return felt.state.tool
        if felt.outcome != "arrived":
            break
    return None


def come_in(pose: Pose, opening: float, depth: float, top: float) -> Pose | None:
    """Along the tool's axis, and the last `depth` at a speed that is safe on a hard floor.

    Returns where the approach began, or None if the arm has not begun it.
    """
    down = -pose.orientation.rotate(UP).z
    way = max(depth + 0.01, min(0.16, (top + 0.035 - pose.position.z) / max(down, 0.3)))
    crawl, force = max(0.005, min(0.032, robot.arms()[0].max_force / 3750)), guard(15.0)
    lines = [Leg(backed(pose, depth), True, 0.6, force), Leg(pose, True, crawl, force)]
    for start in (backed(pose, way), backed(pose, way + 0.04)):
        try:
            motion = robot.travel([Leg(start), *lines], opening)
        except (NoPath, Unreachable):
            continue
        off = (motion.state.tool.position - pose.position).cross(pose.orientation.rotate(UP))
        if motion.outcome != "arrived" and off.norm() > 0.01:
            fail("met something on the way")
        return start
    return None


def get_out(poses: list[Pose], speed: float) -> None:
    """On lines that may brush what was seen, as the way in did."""
    try:
        motion = robot.travel([Leg(pose, True, speed, guard(45.0)) for pose in poses])
    except (NoPath, Unreachable):
        try_line([robot.state().tool.raised(0.08)], 0.2)
        return
    if motion.outcome == "contact":  # it is caught
        robot.grip(min(motion.state.max_jaw_width, motion.state.jaw_width + 0.006))
        robot.move_along(poses, 0.1, guard(60.0))
