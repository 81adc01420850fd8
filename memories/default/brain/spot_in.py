from skill2real_ros.skill import Box, Vec3, parameter, robot

from ..cerebellum.span import UP, direction, height_of
from .lies_within import lies_within

FINGER_ROOM: float = parameter("FINGER_ROOM")
BRIM: float = parameter("BRIM")


def spot_in(area: Box, size: Box, delivered: list[Box]) -> list[Vec3]:
    """A few spots for its base, the best first. None if the place is full."""
    # The hand may hide what has just been put there, and the place is no neighbour to itself.
    seen = [thing.box for thing in robot.objects() if thing.box.length < area.length - 0.01]
    present = delivered + [box for box in seen if lies_within(box.center, area, 0.0)]
    radius, along = size.length / 2, direction(area.yaw)
    ends = along * max(0.0, area.length / 2 - radius - FINGER_ROOM)
    sides = UP.cross(along) * max(0.0, area.width / 2 - radius - FINGER_ROOM)
    shares = (0.0, -0.33, 0.33, -0.67, 0.67, -1.0, 1.0)
    rated: list[tuple[float, Vec3]] = []
    for spot in [area.center + ends * a + sides * b for a in shares for b in (0, -0.5, 0.5, -1, 1)]:
        gaps = [(box.center - spot).with_z(0).norm() - radius - box.length / 2 for box in present]
        level = max([area.bottom] + [box.top for n, box in enumerate(present) if gaps[n] < -0.004])
        cost = 10 * (level - area.bottom) - min([0.012, *gaps]) + 0.02 * (spot - area.center).norm()
        if level == area.bottom or level + height_of(size) < area.top + BRIM:
            rated.append((cost, spot.with_z(level)))
    return [spot for _, spot in sorted(rated, key=lambda pair: pair[0])[:4]]
