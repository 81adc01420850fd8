from skill2real_ros.skill import Goal, Part, not_understood, parameter, robot

from ..cerebellum.pull import pull
from ..cerebellum.turn_knob import turn_knob
from .find_part import find_part

PAST_OPEN: float = parameter("PAST_OPEN")
PAST_SHUT: float = parameter("PAST_SHUT")


def work_joint(goal: Goal, attempt: int) -> None:
    handle = handle_of(goal)
    end = handle.travel * (1 + PAST_OPEN if is_opening(goal) else -PAST_SHUT)
    if handle.name == "knob":
        turn_knob(handle, end)
    else:
        pull(handle, end)
    robot.home()


def is_opening(goal: Goal) -> bool:
    return goal.relation in ("open", "running")


def handle_of(goal: Goal) -> Part:
    is_switched = goal.relation in ("running", "stopped")
    handle = find_part(goal, ["knob"] if is_switched else ["handle", "door handle"])
    if handle is None or handle.joint == "none":
        not_understood("it has nothing that opens or turns")
    return handle
