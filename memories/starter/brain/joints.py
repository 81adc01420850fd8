from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator

from .moving import ATTEMPTS
from .work_joint import handle_of, is_opening, work_joint

RELATIONS = ["open", "shut", "running", "stopped"]


def joints() -> Knowledge:
    check = Check(RELATIONS, is_worked, lambda goal: "{place} " + goal.relation)
    operator = Operator("work", RELATIONS, work_joint, attempts=ATTEMPTS)
    return Knowledge(checks=[check], operators=[operator])


def is_worked(goal: Goal) -> Finding:
    handle = handle_of(goal)
    if not goal.place or not goal.place.in_view:
        return Finding(None, "it is out of sight")
    share = handle.position / handle.travel
    is_there = share > 0.25 if is_opening(goal) else share < 0.05
    return Finding(is_there, f"it is seen at {round(100 * share)}% of its travel")
