from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator, SkillError, fail, robot

from ..cerebellum.pick import pick
from ..cerebellum.pinch import has_hold
from ..cerebellum.suck import has_cup
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, thing_in
from .set_aside import set_aside


def holding() -> Knowledge:
    check = Check(
        ["held"],
        is_held,
        lambda goal: "{thing} in " + ("both hands" if goal.arm == "both" else "the hand"),
    )
    lift = Operator(
        "pick up",
        ["held"],
        pick_up,
        applies=lambda goal: is_loose(thing_in(goal)) and not goal.arm,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        waits_for=lambda goal, others: others,
        requires="gripper",
    )
    return Knowledge(checks=[check], operators=[lift])


def is_held(goal: Goal) -> Finding:
    thing = thing_in(goal)
    is_up = thing.seen.box.bottom > thing.size.bottom + 0.02 or thing.seen.box == thing.size
    if goal.arm == "both" and sum(has_hold(arm.name) for arm in robot.arms()) < 2:
        return Finding(False, "it is not in both hands")
    if thing.held and is_up:
        return Finding(True, "the cup has it" if has_cup() else "the jaws have it")
    return Finding(False, "it has not been raised" if thing.held else "the hand does not have it")


def pick_up(goal: Goal, attempt: int) -> None:
    thing = thing_in(goal)
    try:
        pick(thing.seen, None, attempt)
    except SkillError as error:
        set_aside(thing.seen)
        step_back(True)
        fail(error.message)
