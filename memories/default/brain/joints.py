from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Part,
    SkillError,
    fail,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.pull import pull
from ..cerebellum.push import drag, push
from ..cerebellum.put_down import let_go
from ..cerebellum.swing import crack_open, swing
from ..cerebellum.turn_knob import turn_knob
from .comes_first import comes_first
from .looking import step_back
from .making_way import blockers, free_hand
from .part_of import part_of, place_in

JOINT_ATTEMPTS: int = parameter("JOINT_ATTEMPTS")
PULL_COST: float = parameter("PULL_COST")
DRAG_COST: float = parameter("DRAG_COST")

STATES = {"open": "open", "shut": "shut", "running": "switched on", "stopped": "switched off"}


def joints() -> Knowledge:
    check = Check(
        list(STATES),
        is_worked,
        lambda goal: (
            (f"the {goal.part[:-7]} of " if goal.part.endswith(" drawer handle") else "")
            + "{place} "
            + STATES[goal.relation]
        ),
        aim_at_handle,
    )
    ways = [
        way_to("turn", "knob", JOINT_ATTEMPTS, 1.0),
        way_to("swing", "door", JOINT_ATTEMPTS, 1.0),
        way_to("push", "open drawer", JOINT_ATTEMPTS, 1.0),
        way_to("pull", "high drawer", JOINT_ATTEMPTS - 1, PULL_COST),
        way_to("drag", "high drawer, low drawer", JOINT_ATTEMPTS - 1, DRAG_COST),
        way_to("pull from low down", "low drawer", 1, 6 * PULL_COST),
    ]
    return Knowledge(checks=[check], operators=ways)


def way_to(name: str, kinds: str, attempts: int, cost: float) -> Operator:
    return Operator(
        name,
        list(STATES),
        lambda goal, attempt: work_joint(goal, name),
        applies=lambda goal: kind_of(goal) in kinds.split(", "),
        needs=lambda goal, attempt: [*free_hand(), Goal("seen", goal.place)],
        prefers=lambda goal, attempt: (
            blockers(place_in(goal), handle_of(goal), []) if goal.relation == "open" else []
        ),
        waits_for=comes_first,
        attempts=attempts,
        cost=cost,
    )


def handle_of(goal: Goal) -> Part:
    return part_of(place_in(goal), goal.part)


def kind_of(goal: Goal) -> str:
    handle = handle_of(goal)
    if handle.joint == "hinge":
        return "knob" if handle.name == "knob" else "door"
    is_low = handle.box.bottom - place_in(goal).seen.box.bottom < 0.09
    return "open drawer" if goal.relation == "shut" else "low drawer" if is_low else "high drawer"


def aim_at_handle(goal: Goal) -> Goal:
    """Of several drawers, the one that is most open."""
    place, is_switched = place_in(goal), goal.relation in ("running", "stopped")
    for part in sorted(place.parts, key=lambda part: -round(part.position, 2)):
        is_meant = part.name in (goal.part, f"{goal.part} handle") or goal.part in ("", "inside")
        is_fit = part.name.endswith("knob" if is_switched else "handle") and part.joint != "none"
        if is_meant and is_fit:
            return Goal(goal.relation, None, place, part.name)
    what = goal.part or place.seen.name or "thing"
    not_understood(f"the {what} has nothing by which it could be {STATES[goal.relation]}")


def is_worked(goal: Goal) -> Finding:
    handle = handle_of(goal)
    if not place_in(goal).in_view or not robot.parts(place_in(goal).seen.region):
        return Finding(
            None, "it is out of sight", handle.box.center.with_z(place_in(goal).seen.box.top)
        )
    share = handle.position / handle.travel
    is_alone = len(place_in(goal).parts) == 2  # no other drawer's handle hangs over it
    pulled = 0.8 if is_alone else 0.9
    enough = pulled if handle.joint == "slide" else 0.3 if handle.name == "knob" else 0.65
    is_there = share > enough if goal.relation in ("open", "running") else share < 0.015
    return Finding(is_there, f"it is seen at {max(0, round(100 * share))}% of its travel")


def work_joint(goal: Goal, way: str) -> Finding | None:
    """The last millimetres of a drawer's way cannot be seen, so they are felt."""
    handle, is_opening = handle_of(goal), goal.relation in ("open", "running")
    felt, trouble = None, ""
    try:
        if way == "turn":
            turn_knob(handle, 0.45 * handle.travel if is_opening else -0.08)
        elif way == "swing":
            swing_door(handle, part_of(place_in(goal), "door"), is_opening)
        elif way == "push":
            is_home = push(handle)
            felt = Finding(is_home, "it is felt to be home" if is_home else "it stopped short")
        elif way == "drag":
            drag(handle, handle.travel)
        else:
            pull(handle, handle.travel)
    except SkillError as error:
        trouble = error.message
        let_go(robot.state().tool)
    step_back(handle.name != "knob")
    if trouble:
        fail(trouble)
    return felt


def swing_door(handle: Part, door: Part, is_opening: bool) -> None:
    if is_opening and handle.position < 0.4:
        return crack_open(handle)
    try:
        swing(door, 0.72 * handle.travel if is_opening else 0.0)
    except SkillError:
        if not is_opening:
            raise
        crack_open(handle)  # to make more room behind it
