from skill2real_ros.skill import Vec3, parameter, robot

from .facing import DOWN, feels
from .take import FEEL_FROM, HOVER

SEATED: float = parameter("SEATED")


def set_down(spot: Vec3, hang: Vec3) -> None:
    """Put the base of the held thing, which is `hang` from the tool, at a spot."""
    rest = robot.state().tool.at(spot - hang)
    robot.move_to(rest.raised(HOVER / 2))
    if feels(""):
        robot.move_to(rest.raised(FEEL_FROM), straight=True, speed=0.6)
        robot.move_until(DOWN, 2.5 * FEEL_FROM, force=SEATED, speed=0.05)
    else:
        robot.move_to(rest.raised(0.002), straight=True, speed=0.3)
    let_go("")


def let_go(arm: str) -> None:
    """Open, and back away along the hand's own axis."""
    state = robot.state(arm)
    robot.grip(min(state.jaw_width + 0.03, state.max_jaw_width), arm)
    back = state.tool.orientation.rotate(DOWN) * HOVER
    robot.move_to(state.tool.at(state.tool.position + back), straight=True, arm=arm)
