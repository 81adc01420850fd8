import re

from skill2real_ros.skill import (
    NoPath,
    SkillError,
    SkillFailed,
    Unreachable,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.fit_over import fit_over
from ..cerebellum.hand_over import hand_over
from ..cerebellum.lift_together import lift_together
from ..cerebellum.pick import pick
from ..cerebellum.step_back import step_back
from .clean_up import clean_up
from .find import find
from .stack import stack

ATTEMPTS: int = parameter("ATTEMPTS")
LIFT: float = parameter("LIFT")


def run_task(instruction: str) -> None:
    words = " ".join(re.findall(r"[a-z0-9]+", instruction.lower()))
    words = re.sub(r"\b(the|a|an|please) ", "", words + " ").strip()
    for attempt in range(ATTEMPTS):
        try:
            carry_out(words)
            return
        except SkillError as error:
            if attempt == ATTEMPTS - 1 or not isinstance(error, (NoPath, SkillFailed, Unreachable)):
                raise
        for arm in robot.arms():
            if arm.has_jaws:
                robot.grip(robot.state(arm.name).max_jaw_width, arm.name)
            robot.home(arm.name)


def carry_out(words: str) -> None:
    lifting = re.fullmatch(r"(?:lift|raise|pick up) (.+?)(?: up)?( with (?:both|two) \w+)?", words)
    fitting = re.fullmatch(r"(?:put|place|fit|slide) (.*(?:nut|ring)) (?:over|onto|on) (.+)", words)
    stacking = re.fullmatch(r"(?:re)?(?:stack|put|place) (.+?) (?:on top of|onto|on) (.+)", words)
    handing = re.fullmatch(r"(?:hand|pass|give) (?:over )?(.+?)(?: over)?(?: to (\w+) \w+)?", words)
    if lifting and lifting.group(2):
        need_two_arms("a lift with both arms")
        lift_together(find(lifting.group(1)), LIFT)
    elif lifting:
        pick(find(lifting.group(1)))
    elif fitting:
        fit_over(find(fitting.group(1)), find(fitting.group(2)))
    elif stacking:
        stack(stacking.group(1), stacking.group(2))
    elif handing:
        pass_to(handing.group(1), handing.group(2) or "other")
    elif re.fullmatch(r"(wipe|clean|mop)( up)? (spill|table|dirt|mess|marks?)( up| clean)?", words):
        clean_up()
    else:
        not_understood("it lifts, stacks, fits a nut over a peg, wipes up and hands over")


def need_two_arms(job: str) -> None:
    if len(robot.arms()) < 2:
        not_understood(f"{job} takes two arms, and this robot has one")


def pass_to(name: str, receiver: str) -> None:
    """To a named arm, or else to the one that is farther from the thing."""
    if receiver != "other":
        robot.state(receiver)  # which refuses an arm that is not there
    need_two_arms("a handover")
    for arm in robot.arms():
        step_back(arm)
    thing = find(name)
    arms = sorted(robot.arms(), key=lambda arm: (arm.base - thing.box.center).norm())
    if arms[0].name == receiver:
        arms.reverse()
    hand_over(thing, arms[0], arms[1])
