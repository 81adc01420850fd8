from skill2real_ros.skill import Check, Finding, Goal, Knowledge, Operator, parameter

from .move_thing import destination, move_thing

ATTEMPTS: int = parameter("ATTEMPTS")
RELATIONS = ["in", "on", "top", "left", "right", "front", "back"]


def moving() -> Knowledge:
    check = Check(RELATIONS, is_there, lambda goal: "{thing} " + goal.relation + " {place}")
    carry = Operator(
        "carry",
        RELATIONS,
        move_thing,
        applies=lambda goal: goal.place is not None and not goal.amount,
        attempts=ATTEMPTS,
    )
    return Knowledge(checks=[check], operators=[carry])


def is_there(goal: Goal) -> Finding:
    if not goal.thing or not goal.thing.in_view or not goal.place:
        return Finding(None, "it is out of sight")
    box, target = goal.thing.seen.box, destination(goal)
    offset = (box.center - target.center).with_z(0)
    if goal.relation == "in" and box.center.z > target.top:
        return Finding(False, "it is seen above the rim")
    return Finding(offset.norm() < 0.06, f"it is seen {offset.norm():.2f} m from its spot")
