from skill2real_ros.skill import NoPath, Part, Unreachable, fail, parameter, robot

from .choose_grasps import backed, pointing
from .span import UP
from .try_move import guard, try_line, try_move

PUSH_LEAN: float = parameter("PUSH_LEAN")
DRAG_PRESS: float = parameter("DRAG_PRESS")


def push(handle: Part) -> bool:
    """Shuts a drawer. True if it then stands firm, about where its way should end."""
    inward = handle.axis * -1
    robot.grip(0.0)
    for lean in (PUSH_LEAN, 0.5, 0.2):
        if try_move(pointing(handle.box.center + handle.axis * 0.04, inward, lean)):
            robot.move_until(inward, handle.position + 0.01, force=guard(70.0), speed=0.2)
            last = robot.move_until(inward, 0.04, force=guard(12.0), speed=0.04)
            gone = (last.state.tool.position - handle.box.center).dot(inward)
            try_line([backed(last.state.tool, 0.05)], 0.6)
            return last.outcome != "arrived" and gone > handle.position - 0.035
    drag(handle, handle.position / 3)  # until there is room before it
    return False


def drag(handle: Part, goal: float) -> None:
    """Moves a drawer whose handle cannot be faced, by pressing on the bar."""
    robot.grip(0.0)
    over = (handle.box.center - handle.axis * 0.005).with_z(handle.box.top + 0.03)
    shift = handle.axis * (goal - handle.position)
    for part, lean in [(p, lean) for p in (1.0, 0.6, 0.3) for lean in (PUSH_LEAN, 1.05, 0.6, 0.35)]:
        hand = pointing(over, handle.axis * -1, lean)
        room = min(robot.clearance(hand, 0.0), robot.clearance(hand.at(over + shift * part), 0.0))
        if room > 0 and try_move(hand.at(over + handle.axis * 0.05)) and try_line([hand], 0.15):
            shift = shift * part
            break
    else:
        fail(f"found no way to the {handle.name}")
    pressed = robot.move_until(UP * -1, 0.04, force=6.0, speed=0.04).state.tool.raised(-DRAG_PRESS)
    for share in (1.0, 0.75, 0.5, 0.25):  # as far as the arm can in one line
        end = pressed.at(pressed.position + shift * share + handle.axis * 0.01)
        try:
            robot.move_along([pressed, end], speed=0.1, max_force=guard(90.0))
            break
        except (NoPath, Unreachable):
            continue
    try_line([backed(robot.state().tool, 0.05)], 0.6)
