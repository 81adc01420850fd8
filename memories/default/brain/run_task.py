from skill2real_ros.skill import (
    Detection,
    SkillError,
    UnknownName,
    fail,
    parameter,
    report_fate,
    robot,
)

from .expose import expose_sources
from .ground import Goal, ground, part_of
from .in_order import in_order, is_door_of, way_in
from .keep_names import keep_names
from .lay_out import lay_out
from .look_again import Known, first_seen, look_closer
from .loose_things import comes_from
from .move_thing import is_placed, move_thing
from .read_instruction import Job, read_instruction
from .read_row import read_row
from .read_sets import is_set, read_sets
from .things_in_view import things_in_view
from .work_joint import is_worked, work_joint
from .work_on_set import work_on_set

LOOKS: int = parameter("LOOKS")


def run_task(instruction: str) -> None:
    instruction = keep_names(instruction)
    row = read_row(instruction)
    if row:
        return lay_out(row[0], row[1])
    rules = read_sets(instruction)
    if rules:
        return work_on_set(rules)
    clauses = read_instruction(instruction)
    expose_sources(clauses)
    world: list[Known] = []
    goals = in_order(survey(clauses, world))
    strangers = unaccounted_for(clauses, goals, world)
    troubles = [pursue(goal, goals[i + 1 :], world) for i, goal in enumerate(goals)]
    for i, goal in enumerate(goals[:-1]):  # a later step may have undone it, or made way for it
        if not still_holds(goal, goals[i + 1 :]):
            troubles[i] = pursue(goal, [], world)
        elif goal.thing and goal.thing.in_view and is_placed(goal, goal.thing):
            troubles[i] = ""
    for thing in strangers:
        report_fate(thing, "", "not recognised")
        troubles.append("left something that it does not recognise, which may be one of them")
    if any(troubles):
        fail("; ".join(trouble for trouble in troubles if trouble))


def survey(clauses: list[list[Job]], world: list[Known]) -> list[Goal]:
    """Grounds the instruction, with more looks if something is missing or nearly recognised."""
    robot.observe()
    for turn in range(LOOKS + 1):
        seen = things_in_view()
        doubtful = [thing for thing in seen if not thing.name and thing.score > 0.45]
        world.clear()
        world.extend([first_seen(thing) for thing in seen])
        try:
            goals = ground(clauses, world)
            if turn > 0 or not any(thing.score > 0.65 for thing in doubtful):
                return goals
        except SkillError as error:
            is_missing = " in view" in error.message or "sees " in error.message
            if turn == LOOKS or not (is_missing or (doubtful and isinstance(error, UnknownName))):
                raise
        tops = [thing.box.center.with_z(thing.box.top) for thing in doubtful]
        look_closer(tops[turn] if turn < len(tops) else None, 1 if turn % 2 else -1)
    return []


def unaccounted_for(
    clauses: list[list[Job]], goals: list[Goal], world: list[Known]
) -> list[Detection]:
    """Where all of a kind were asked for, what is not recognised may be one more."""
    if not any(job.thing and is_set(job.thing) for job, *_ in clauses):
        return []
    moved = [goal.thing.seen.region for goal in goals if goal.thing]
    places = [goal.place.seen.box for goal in goals]
    unnamed = [k.seen for k in world if not k.seen.name and k.seen.region not in moved]
    return [thing for thing in unnamed if comes_from(thing, None, places)]


def pursue(goal: Goal, later: list[Goal], world: list[Known]) -> str:
    """What went wrong, if anything."""
    try:
        if not goal.thing:
            work_joint(goal, world, later)
            return ""
        if way_in(goal):
            work_joint(Goal("open", None, goal.place, way_in(goal)), world, [goal, *later])
        move_thing(goal, goal.thing, world, later)
    except SkillError as error:
        return error.message
    return ""


def still_holds(goal: Goal, later: list[Goal]) -> bool:
    """True too of what a later goal replaces or hides."""
    if goal.thing:
        is_replaced = any(other.thing is goal.thing for other in later)
        is_covered = any(other.place is goal.thing for other in later) and not goal.thing.in_view
        return is_replaced or is_covered or is_shut_in(goal, later) or is_placed(goal, goal.thing)
    if any(other.place is goal.place and other.part == goal.part for other in later):
        return True
    return is_worked(part_of(goal.place, goal.part), goal.action == "open")


def is_shut_in(put: Goal, goals: list[Goal]) -> bool:
    return any(goal.action == "close" and is_door_of(goal, put) for goal in goals)
