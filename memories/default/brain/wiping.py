from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.wipe import wipe
from .looking import step_back

PASSES: int = parameter("PASSES")


def wiping() -> Knowledge:
    check = Check(["clean"], is_clean, lambda goal: "the table clean", aim_at_table)
    operator = Operator("wipe", ["clean"], wipe_marks, requires="pad", attempts=PASSES)
    return Knowledge(checks=[check], operators=[operator])


def aim_at_table(goal: Goal) -> Goal:
    if all(arm.has_jaws or arm.has_suction for arm in robot.arms()):
        not_understood("wiping takes a pad, and this robot has a gripper")
    for thing in [own for own in (goal.thing, goal.place) if own]:
        not_understood(f"it wipes only the table, and not the {thing.seen.name or 'thing'}")
    return goal


def is_clean(goal: Goal) -> Finding:
    return Finding(False, "marks are left") if robot.marks() else Finding(True, "no mark is seen")


def wipe_marks(goal: Goal, attempt: int) -> None:
    points = [point for mark in robot.marks() for point in robot.footprint(mark.region)]
    try:
        if points:
            wipe(points, robot.observe().surface, attempt)
    finally:
        step_back()  # the pad hides what it has missed
