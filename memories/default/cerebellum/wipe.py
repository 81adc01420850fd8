import math

from skill2real_ros.skill import Vec3, parameter, robot

from .pinch import FEEL_FROM, facing, feels, nearer_way
from .span import UP

PRESS: float = parameter("PRESS")
BAND: float = parameter("BAND")
STROKE_SPEED: float = parameter("STROKE_SPEED")
SINK: float = parameter("SINK")


def wipe(points: list[Vec3], surface: float, passes: int = 0) -> None:
    """Go over points of the surface with the pad. `passes` were made before, and left these."""
    closing = nearer_way(Vec3(0.0, 1.0, 0.0), "")
    route = strokes(points)
    robot.move_to(facing(route[0].with_z(surface + 0.03), closing))
    robot.move_to(facing(route[0].with_z(surface + FEEL_FROM), closing), straight=True)
    if feels(""):
        path = [facing(point.with_z(surface + FEEL_FROM), closing) for point in route[1:]]
        robot.press_along(path, UP * -1, PRESS, STROKE_SPEED)
    else:
        path = [facing(point.with_z(surface - SINK * (passes + 1)), closing) for point in route]
        robot.move_along(path, STROKE_SPEED)
    robot.move_to(robot.state().tool.raised(0.05), straight=True)


def strokes(points: list[Vec3]) -> list[Vec3]:
    """Ends of strokes to and fro across the pad's length, in bands that cover the points."""
    low, high = min(point.y for point in points), max(point.y for point in points)
    count = max(1, math.ceil((high - low) / BAND))
    route: list[Vec3] = []
    for band in range(count):
        middle = low + (high - low) * (band + 0.5) / count
        own = [point.x for point in points if abs(point.y - middle) <= BAND / 2]
        if own:
            ends = [Vec3(min(own) - 0.002, middle, 0.0), Vec3(max(own) + 0.002, middle, 0.0)]
            if route and abs(route[-1].x - ends[1].x) < abs(route[-1].x - ends[0].x):
                ends.reverse()
            route += ends
    return route
