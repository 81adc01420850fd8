from skill2real_ros.skill import fail, parameter, robot

from ..cerebellum.wipe import wipe

PASSES: int = parameter("PASSES")


def clean_up() -> None:
    for passes in range(PASSES + 1):
        robot.home()
        points = [point for mark in robot.marks() for point in robot.footprint(mark.region)]
        if not points:
            return
        if passes < PASSES:
            wipe(points, robot.observe().surface, passes)
    fail("some marks will not come off")
