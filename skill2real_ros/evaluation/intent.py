"""Rules that set the goals which the robot stated beside the task's own.

A catalogue's names are not the simulator's, so goals are compared by their number and form, and by
what the hand then did.
"""

import re
from collections.abc import Sequence

from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.sim.evidence import HAND, Evidence, Goal

Mishap = tuple[str, float]  # a cause, and when it struck

_MIX_UPS = ("wrong_object", "wrong_part", "wrong_place")
_OPPOSITES = {
    "open": {"shut", "closed"},
    "close": {"open"},
    "turnon": {"off", "stopped"},
    "turnoff": {"on", "running"},
}


def brains_fault(outcome: Outcome, evidence: Evidence, mishap: Mishap | None) -> Mishap | None:
    """Of an episode with an unmet goal, given its earliest mishap. None if the Brain meant well."""
    stated = [goal for goal in outcome.goals if goal.relation not in ("", "undisturbed")]
    if not stated:
        return None
    end = evidence.moments[-1].time
    is_whole = all(goal.relation for goal in outcome.goals)  # no words were still waiting
    if is_whole and _is_misread(stated, evidence):
        return "misread", end
    if mishap and mishap[0] in _MIX_UPS and all(goal.verdict == "done" for goal in stated):
        return "wrong_referent", mishap[1]
    barred = _barred_at(evidence)
    if barred is not None and (not mishap or barred <= mishap[1]):
        return "bad_order", barred
    return ("false_claim", mishap[1] if mishap else end) if outcome.verdict == "done" else None


def _is_misread(stated: Sequence[GoalReport], evidence: Evidence) -> bool:
    """It stated the opposite of a goal, none of its form, or too few to cover the task."""
    joints = [goal for goal in stated if not goal.thing and goal.place]
    said = [set(re.findall("[a-z]+", goal.relation)) for goal in joints]
    met = evidence.moments[0].met
    wanted = {_kind(g.subject) for g, was in zip(evidence.goals, met, strict=True) if not was}
    # Where all were asked for, a kind that was never seen is no fault of the reading.
    is_open = re.search(r"\b(all|each|every\w*)\b", evidence.instruction.casefold())
    is_short = not is_open and len({goal.thing or goal.text for goal in stated}) < len(wanted)
    for goal in (goal for goal in evidence.goals if not goal.holds):
        opposite = _OPPOSITES.get(goal.predicate.lower(), set())
        if goal.sense and all(words & opposite for words in said):
            return True
        if not _was_touched(goal, evidence) and (
            is_short or (goal.target and all(not each.thing and each.part for each in stated))
        ):
            return True
    return False


def _barred_at(evidence: Evidence) -> float | None:
    """When a goal was met that had to follow one which was not yet, and never was."""
    goals, moments = evidence.goals, evidence.moments
    for moment in moments:
        done = [
            g for g, now, was in zip(goals, moment.met, moments[0].met, strict=True) if now > was
        ]
        left = [g for g, now in zip(goals, moment.met, strict=True) if not now and not g.holds]
        if any(early.holds and _bars(early, late) for early in done for late in left):
            return moment.time
    return None


def _bars(early: Goal, late: Goal) -> bool:
    """It stands on what must still move, or shuts what must still be filled."""
    shuts = early.predicate.lower() == "close" and late.predicate.lower() == "in"
    is_same_place = late.target in (early.subject, early.subject.partition("/")[0])
    return (shuts and is_same_place) or (early.target == late.subject and bool(late.target))


def _was_touched(goal: Goal, evidence: Evidence) -> bool:
    bodies = (moment.bodies.get(goal.subject) for moment in evidence.moments)
    return any(body and HAND in body.touching for body in bodies)


def _kind(name: str) -> str:
    return re.sub(r"[_ ]?\d+$", "", name)
