from skill2real_ros.skill import Detection, InvalidArgument, NoPath, NotFitted, Unreachable, robot

from ..cerebellum.pick_dish import CARE
from ..cerebellum.put_down import let_go
from ..cerebellum.span import UP
from ..cerebellum.try_move import guard


def set_aside(thing: Detection) -> None:
    """Puts back whatever is still in the hand."""
    state = robot.state()
    if state.jaw_width < state.max_jaw_width - 0.004 and robot.grip(0.0).outcome == "contact":
        home = thing.box.center.with_z(thing.box.top + 0.08)
        try:
            robot.move_to(state.tool.at(home), speed=CARE)
            robot.move_to(state.tool.at(home - UP * 0.075), True, 0.3, max_force=guard(15.0))
        except (NoPath, Unreachable):
            pass
        tool = robot.state().tool
        height = tool.position.z - thing.box.bottom
        for distance in (height, height / 2):
            try:
                robot.move_until(UP * -1, distance, force=4.0, speed=0.08)
                break
            except (InvalidArgument, NoPath, NotFitted, Unreachable):  # or too low, or no sensor
                continue
    let_go(robot.state().tool.raised(0.04))
