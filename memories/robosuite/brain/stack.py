import math

from skill2real_ros.skill import Detection, Vec3, fail, parameter, robot

from ..cerebellum.facing import heading
from ..cerebellum.pick import pick
from ..cerebellum.set_down import set_down
from ..cerebellum.take import HOVER
from .find import find

TRIES: int = parameter("TRIES")
ASIDE: float = parameter("ASIDE")


def stack(upper: str, lower: str) -> None:
    for _ in range(TRIES):
        top, base = find(upper, piled=True), find(lower, piled=True)
        if rests_on(top, base):
            return
        if rests_on(base, top):
            spot = free_spot(top)
            set_down(spot, pick(base))
        else:
            set_down(base.box.center.with_z(base.box.top), pick(top))
        robot.home()
    fail(f"the {upper} is not on the {lower}")


def rests_on(top: Detection, base: Detection) -> bool:
    apart = (top.box.center - base.box.center).with_z(0.0).norm()
    return apart < max(base.box.width, top.box.width) * 0.6 and top.box.top > base.box.top + 0.01


def free_spot(near: Detection) -> Vec3:
    """On the surface beside a thing, with the most room from everything."""
    middle, things = near.box.center.with_z(robot.observe().surface), robot.objects()
    spots = [middle + heading(math.pi * (1 + eighth / 4)) * ASIDE for eighth in range(8)]
    tool = robot.state().tool
    spots = [spot for spot in spots if robot.reachable(tool.at(spot).raised(HOVER))]
    if not spots:
        fail("there is no room to put it aside")
    return max(spots, key=lambda spot: round(min((t.box.center - spot).norm() for t in things), 2))
