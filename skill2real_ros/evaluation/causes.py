"""Rules that read contacts, true poses and goal predicates, and name why an episode failed."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.diagnosis import HINTS, UNEXPLAINED, Diagnosis
from skill2real_ros.evaluation.intent import Mishap, brains_fault
from skill2real_ros.executor.trace import PRINT, Outcome
from skill2real_ros.sim.evidence import ARM, HAND, WORLD, Evidence, Goal, Moment

_ROBOT = {HAND, ARM}
_REFUSALS = {
    ErrorCode.NOT_UNDERSTOOD: "not_understood",
    ErrorCode.UNKNOWN_OBJECT: "not_understood",
    ErrorCode.NOT_FOUND: "not_found",
    ErrorCode.NO_DEPTH: "not_found",
    ErrorCode.MISCALIBRATED: "not_found",
    ErrorCode.UNREACHABLE: "unreachable",
    ErrorCode.NO_PATH: "no_path",
    ErrorCode.TIME_LIMIT: "timed_out",
    ErrorCode.SIGNAL_TIMEOUT: "no_answer",
    ErrorCode.ZONE_CLOSED: "zone_closed",
    ErrorCode.MODEL_FAILED: "gave_up",
}
# Each ends the episode, so its last call is the one to blame.
_FORCED = (ErrorCode.LIMIT_EXCEEDED, ErrorCode.MOTION_TIMEOUT, ErrorCode.PROTECTIVE_STOP)
_UNFINISHED = ("stopped_short", "not_pressed", "left_marks", "not_handed_over", "not_signalled")
_TOPPLED = 0.8  # radians
_ASKEW = 0.3
_NEAR = 0.09  # metres from the middle of the destination, seen from above
_WELL_AIMED = 0.035
_LONG_FALL = 0.04
_MOVED = 0.06  # share of a joint's range
_SETTLED = 10  # moments for which a goal must hold, untouched, to count as finished work


def forced(outcome: Outcome, evidence: Evidence, max_force: float) -> bool:
    """Whether the robot pushed harder than the cell allows, or was stopped by what it pushed."""
    return outcome.error in _FORCED or evidence.peak_force > (evidence.max_force or max_force)


def diagnose(outcome: Outcome, evidence: Evidence, max_force: float) -> Diagnosis | None:
    """What went wrong, or None if nothing did."""
    end = evidence.moments[-1].time
    unmet = [index for index, goal in enumerate(evidence.goals) if not goal.holds]
    beneath, blamed = "", None
    if forced(outcome, evidence, max_force):
        cause, time = "unsafe_force", math.inf if outcome.error in _FORCED else evidence.peak_time
    elif outcome.error not in (ErrorCode.NONE, ErrorCode.SKILL_FAILED, *_REFUSALS):
        cause, time = "crashed", end
    elif unmet:
        mishaps = [mishap for index in unmet if (mishap := _mishap(evidence, index))]
        first = min(mishaps, key=lambda mishap: mishap[1], default=None)
        cause, time = first or (_last_word(outcome, evidence), end)
        if cause in _UNFINISHED and outcome.error in _REFUSALS:
            cause, time = _REFUSALS[outcome.error], end
        if fault := brains_fault(outcome, evidence, first):
            beneath = cause if first and fault[0] in ("false_claim", "wrong_referent") else ""
            cause, time = fault
        elif cause == "gave_up" and (blamed := _last_refused_move(outcome)) is not None:
            cause = outcome.steps[blamed].result
    elif outcome.error != ErrorCode.NONE:
        cause, time = (
            "timed_out" if outcome.error == ErrorCode.TIME_LIMIT else "doubted_success",
            end,
        )
    elif evidence.arms_touched is not None:
        cause, time = "arms_touched", evidence.arms_touched
    else:
        return None
    own = {goal.cause: goal.hint or UNEXPLAINED for goal in evidence.goals}
    steps, hint = outcome.steps, " ".join((own | HINTS)[name] for name in (cause, beneath) if name)
    if not (calls := [i for i, step in enumerate(steps) if step.call != PRINT]):
        return Diagnosis(cause, hint, beneath=beneath)
    index = next((i for i in calls if steps[i].time >= time), calls[-1])
    index = index if blamed is None else blamed
    return Diagnosis(cause, hint, index, steps[index].skill, steps[index].call, beneath)


def _last_word(outcome: Outcome, evidence: Evidence) -> str:
    """With no mishap to blame, the way in which the skill ended is the cause."""
    if outcome.error in _REFUSALS:
        return _REFUSALS[outcome.error]
    at_start = evidence.moments[0].met
    did_some = any(
        goal.holds and not was for goal, was in zip(evidence.goals, at_start, strict=True)
    )
    return "skipped_step" if did_some else "gave_up"


def _last_refused_move(outcome: Outcome) -> int | None:
    """The Brain's monitor catches a refusal, and may move on before it reports a failed goal."""
    refused = [n for n, s in enumerate(outcome.steps) if s.result in ("no_path", "unreachable")]
    return refused[-1] if refused and outcome.goals else None


def _mishap(evidence: Evidence, index: int) -> Mishap | None:
    goal, moments = evidence.goals[index], evidence.moments
    if goal.cause:
        return goal.cause, moments[-1].time
    if goal.subject not in moments[0].bodies:
        return None
    settled = 0
    for moment in moments:
        if not moment.met[index] and settled >= _SETTLED:
            return "undid_work", moment.time
        untouched = HAND not in moment.bodies[goal.subject].touching
        settled = settled + untouched if moment.met[index] else 0
    return _at_joint(evidence, goal) if goal.sense else _with_thing(evidence, goal)


def _at_joint(evidence: Evidence, goal: Goal) -> Mishap | None:
    moments = evidence.moments
    touched = [m for m in moments if HAND in m.bodies[goal.subject].touching]
    held = [m for m in touched if m.bodies[goal.subject].gripped]
    progress = [m.bodies[goal.subject].travel * goal.sense for m in moments]
    if max(progress) < _MOVED:
        drive = sum(m.bodies[goal.subject].drive for m in held) * goal.sense
        if touched and (min(progress) < -_MOVED or drive < 0):
            return "wrong_direction", (held or touched)[-1].time
        if not held:
            return _before_hold(evidence, goal, moments)
    farthest = moments[next(i for i, p in enumerate(progress) if p > max(progress) - 0.01)]
    if _obstructed(moments, farthest, goal.subject):
        return "jammed", farthest.time
    after = _first(moments, lambda m: bool(held) and m.time > held[-1].time)
    if after and after.jaw_command <= held[0].jaw_command < moments[0].jaw_command:
        return "slipped", held[-1].time
    return "stopped_short", farthest.time


def _obstructed(moments: Sequence[Moment], stop: Moment, part: str) -> bool:
    """Whether the part has run into something, or has pinched its load against its frame."""
    frame = part.partition("/")[0]
    for moment in (m for m in moments if abs(m.time - stop.time) < 0.35):
        for name in set(moment.bodies[part].touching) - {HAND, frame}:
            if name.startswith(f"{frame}/"):
                continue
            others = moment.bodies[name].touching if name in moment.bodies else []
            pinched = any(other != part and other.partition("/")[0] == frame for other in others)
            resting = WORLD in others or name not in moment.bodies
            if pinched or (resting and name not in moments[0].bodies[part].touching):
                return True
    return False


def _before_hold(evidence: Evidence, goal: Goal, moments: Sequence[Moment]) -> Mishap | None:
    """Why the hand never had hold of the subject."""
    wanted = {other.subject for other in evidence.goals}
    holders = {name for name in moments[0].bodies[goal.subject].touching if "/" in name}
    holders = set() if goal.sense else holders  # a drawer that it lies in has to be handled
    strangers = [name for name in moments[0].bodies if name not in wanted | holders]
    for moment in moments:
        for name in strangers:
            body = moment.bodies[name]
            worked = HAND in body.touching and abs(body.travel) > _MOVED
            if goal.sense and "/" in name and (body.gripped or worked):
                return "wrong_part", moment.time
            if body.gripped and name in evidence.movable:
                return "wrong_object", moment.time
    if not goal.sense and (
        fell := _first(moments, lambda m: m.bodies[goal.subject].tilt > _TOPPLED)
    ):
        return "toppled", fell.time
    # What the robot touches while it works on another goal is not in this one's way.
    others = [
        m.time
        for m in moments
        if any(HAND in m.bodies[n].touching for n in wanted - {goal.subject} if n in m.bodies)
    ]
    own = [m for m in moments if not others or m.time > others[-1] + 1.0]
    if hit := _first(own, lambda m: any(_ROBOT & set(m.bodies[n].touching) for n in strangers)):
        return "hit_neighbour", hit.time
    closed = [
        after for before, after in pairwise(own) if after.jaw_command < before.jaw_command / 4
    ]
    touch = _first(own, lambda m: HAND in m.bodies[goal.subject].touching)
    return ("missed", (touch or closed[0]).time) if touch or closed else None


def _with_thing(evidence: Evidence, goal: Goal) -> Mishap | None:
    """A skill may retry, so the last hold is the one that counts."""
    moments = evidence.moments
    held = [index for index, moment in enumerate(moments) if moment.bodies[goal.subject].gripped]
    if not held:
        return _before_hold(evidence, goal, moments)
    began = held[-1]
    while began and moments[began - 1].jaw_command <= moments[held[-1]].jaw_command:
        began -= 1
    if goal.predicate == "handed":
        last = moments[held[-1]]
        return "not_handed_over" if last is moments[-1] else "slipped", last.time
    carry = moments[began : held[-1] + 2]

    def against(moment: Moment) -> set[str]:
        return set(moment.bodies[goal.subject].touching) - _ROBOT

    lifted = _first(carry, lambda m: not against(m))
    knock = _first(
        carry, lambda m: lifted is not None and m.time > lifted.time and bool(against(m))
    )
    release = _first(moments[began:], lambda m: m.jaw_command > moments[began].jaw_command + 0.005)
    if release and release.time <= moments[held[-1]].time + 0.25:
        return _after_release(moments, goal, release, knock), release.time
    if knock:
        on_rim = goal.target != WORLD and goal.target in against(knock)
        return "hit_rim" if on_rim else "hit_obstacle", knock.time
    if held[-1] == len(moments) - 1:
        return "stopped_short", moments[-1].time
    return "slipped", moments[held[-1]].time


def _after_release(
    moments: Sequence[Moment], goal: Goal, release: Moment, knock: Moment | None
) -> str:
    let_go, final = release.bodies[goal.subject], moments[-1].bodies[goal.subject]
    aim = math.dist(let_go.position[:2], goal.place[:2])
    support = set(final.touching) - _ROBOT
    if goal.target == WORLD and WORLD in support:
        return "off_centre" if aim < _NEAR else "missed_target"
    if goal.target in support and WORLD not in support:
        caught = knock is not None and goal.target in knock.bodies[goal.subject].touching
        return "hit_rim" if caught and final.tilt > _ASKEW else "off_centre"
    if aim > _NEAR and support and WORLD not in support:
        return "wrong_place"
    if not any(
        goal.target in m.bodies[goal.subject].touching for m in moments if m.time >= release.time
    ):
        return (
            "hit_obstacle"
            if knock and WORLD not in knock.bodies[goal.subject].touching
            else "missed_target"
        )
    landing = _first(
        moments, lambda m: m.time >= release.time and goal.target in m.bodies[goal.subject].touching
    )
    fall = let_go.position[2] - (landing.bodies[goal.subject].position[2] if landing else 0)
    return "bounced_out" if aim < _WELL_AIMED and fall > _LONG_FALL else "hit_rim"


def _first(moments: Sequence[Moment], holds: Callable[[Moment], bool]) -> Moment | None:
    return next(filter(holds, moments), None)
