from skill2real_ros.skill import Part, fail, not_understood, parameter, robot

from ..cerebellum.pull import pull
from ..cerebellum.turn_knob import turn_knob
from .find_part import find_part

PAST_OPEN: float = parameter("PAST_OPEN")
PAST_SHUT: float = parameter("PAST_SHUT")


def work_joint(phrase: str, opening: bool) -> None:
    handle = handle_of(phrase)
    goal = handle.travel * (1 + PAST_OPEN if opening else -PAST_SHUT)
    if handle.name == "knob":
        turn_knob(handle, goal)
    else:
        pull(handle, goal)
    robot.home()
    share = handle_of(phrase).position / handle.travel
    if share < 0.25 if opening else share > 0.05:
        fail(f"the {handle.name} has not gone far enough")


def handle_of(phrase: str) -> Part:
    handle = find_part(phrase, ["handle", "door handle", "knob"])
    if handle is None or handle.joint == "none":
        not_understood(f"'{phrase}' has nothing that opens or turns")
    return handle
