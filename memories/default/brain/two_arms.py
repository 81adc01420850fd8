from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    fail,
    not_understood,
    parameter,
    robot,
    take_stock,
)

from ..cerebellum.hand_over import hand_over
from ..cerebellum.lift_together import lift_together
from ..cerebellum.pinch import has_hold
from ..cerebellum.span import UP
from .looking import step_back
from .making_way import free_hand
from .part_of import thing_in

LIFT: float = parameter("LIFT")
FOLDED_REACH: float = parameter("FOLDED_REACH")
FOLDED_HEIGHT: float = parameter("FOLDED_HEIGHT")


def two_arms() -> Knowledge:
    check = Check(["handed"], is_handed, lambda goal: "{thing} in the other hand", choose_taker)
    lift = Operator(
        "lift with both arms",
        ["held"],
        use_both,
        applies=lambda goal: goal.arm == "both",
        needs=lambda goal, attempt: [*free_hand(), Goal("seen", goal.thing)],
        waits_for=lambda goal, others: others,
        requires="two arms",
    )
    handing = Operator(
        "hand over",
        ["handed"],
        use_both,
        needs=lambda goal, attempt: [*free_hand(), Goal("seen", goal.thing)],
        waits_for=lambda goal, others: others,
        requires="two arms",
    )
    return Knowledge(checks=[check], operators=[lift, handing])


def choose_taker(goal: Goal) -> Goal:
    """The arm that was named, or else the one that is farther from the thing."""
    arms, thing = robot.arms(), thing_in(goal)
    if len(arms) < 2:
        not_understood("a handover takes two arms, and this robot has one")
    if goal.place or goal.arm not in ["", *[arm.name for arm in arms]]:
        not_understood(f"it can hand a thing only to its {arms[0].name} or {arms[1].name} arm")
    farther = max(arms, key=lambda arm: (arm.base - thing.expected).norm())
    return Goal("handed", thing, arm=goal.arm or farther.name)


def is_handed(goal: Goal) -> Finding:
    thing, holders = thing_in(goal), [arm.name for arm in robot.arms() if has_hold(arm.name)]
    if holders != [goal.arm]:
        return Finding(False, "the other hand does not have it alone")
    away = (thing.seen.box.center - robot.state(goal.arm).tool.position).norm()
    if thing.in_view and not thing.held and away > thing.size.length:
        return Finding(False, "it is seen elsewhere")
    return Finding(True, "the other hand has it, and the first has let go")


def use_both(goal: Goal, attempt: int) -> None:
    thing, arms = thing_in(goal), sorted(robot.arms(), key=lambda arm: arm.name == goal.arm)
    try:
        if goal.relation == "held":
            lift_together(thing.seen, LIFT)
            return
        for arm in arms:  # where it hides least
            tool = robot.state(arm.name).tool
            out = (tool.position - arm.base).with_z(0.0)
            folded = arm.base + out * (FOLDED_REACH / out.norm()) + UP * FOLDED_HEIGHT
            robot.move_to(tool.at(folded), straight=True, arm=arm.name)
        take_stock()
        hand_over(thing.seen if thing.in_view else fail("lost sight of it"), arms[0], arms[1])
    except SkillError as error:
        for arm in arms:
            robot.grip(robot.state(arm.name).max_jaw_width, arm.name)
        take_stock()
        step_back(True)
        fail(error.message)
