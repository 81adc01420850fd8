from skill2real_ros.skill import Box, Leg, NoPath, Pose, Unreachable, Vec3, fail, parameter, robot

from .choose_grasps import backed
from .ferry import ferry
from .fish import Catch, get_out
from .put_down import Turn, posed
from .span import UP, direction
from .try_move import guard, try_move

FALL: float = parameter("FALL")
CORNER = 0.025  # metres that a rounded corner takes off the way down


def tip_in(catch: Catch, area: Box, levels: list[Vec3], then: Pose | None = None) -> Vec3 | None:
    """Lets it go over the lowest spot, and returns that. None if it was lost on the way."""
    load, radius, state = catch.load, catch.box.length / 2, robot.state()
    jaws, along = min(state.max_jaw_width, state.jaw_width + 0.012), direction(area.yaw)
    ends = along * max(0.0, area.length / 2 - radius - 0.025)
    sides = UP.cross(along) * max(0.0, area.width / 2 - radius - 0.025)
    rated = []
    for spot in [
        area.center + ends * a + sides * b for a in (0, -0.5, 0.5, -1, 1) for b in (0, -1, 1)
    ]:
        reach = radius + 0.01
        under = [p.z for p in levels if abs(p.x - spot.x) < reach and abs(p.y - spot.y) < reach]
        level = max([area.bottom, *under])
        mean = sum(under) / len(under) if under else level
        rated.append((level + mean + 0.05 * (spot - area.center).norm(), spot.with_z(level)))
    spots = [spot for _, spot in sorted(rated, key=lambda pair: pair[0])[:4]]
    swing = max(0.0, catch.box.length + load.hang.z - 0.02)  # by which it may hang lower
    speed = 0.5 if catch.box.top - catch.box.bottom < 0.008 else 1.0  # the fingertips alone hold it
    for rise in (FALL, 0.03, max(0.0, area.top - spots[0].z) + 0.02):
        for angle, spot in [(a, spot) for a in (0.0, 1.57, -1.57, 3.14) for spot in spots]:
            end = posed(load, spot + UP * rise, [Turn(UP, angle)])
            start = end.raised(max(0.0, area.top - spot.z - rise) + swing + 0.025)
            over = start.raised(
                CORNER
            )  # it may hang lower than was seen, so it comes straight down
            legs = [Leg(over, False, speed), Leg(end.raised(swing), True, 0.5, guard(15.0))]
            legs += [Leg(end, True, 0.12, guard(12.0))] if swing > 0.002 else []
            if robot.clearance(end, jaws) > 0.006 and ferry(legs):
                is_held = robot.slip().status in ("firm", "slipped")
                tool = robot.grip(jaws).state.tool
                out = backed(tool, start.position.z - tool.position.z + 0.01)
                leave(out, then if is_held else None)
                return spot if is_held else None
    fail("found no way to bring the load to its place")


def leave(out: Pose, then: Pose | None) -> None:
    """Straight out, and on without a stop if there is a way."""
    try:
        if then:
            motion = robot.travel([Leg(out, True, 0.8, guard(45.0)), Leg(then)])
            if motion.outcome != "contact":
                return
            if (motion.state.tool.position - out.position).norm() > 0.1:
                fail("met something on the way")
    except (NoPath, Unreachable):
        pass
    get_out([out], 0.8)
    if then:
        try_move(then)
