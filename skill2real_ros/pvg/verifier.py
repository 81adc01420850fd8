"""The Verifier: reads the simulator's truth and explains a failure in terms the robot can observe.

Hints are fixed sentences, so no hidden coordinate or simulator name can get through.
"""

from dataclasses import dataclass

from skill2real_ros.errors import ErrorCode
from skill2real_ros.evidence import ARM, HAND, Evidence, Goal
from skill2real_ros.executor.trace import Outcome

HINTS = {
    "not_understood": "The instruction was not read as a task that the memory knows.",
    "not_found": "Something that the task needs was not seen.",
    "unreachable": "The arm cannot take a pose that the skill asked for.",
    "no_path": "A pose that the skill asked for is too near other things to get to.",
    "timed_out": "The episode's time ran out.",
    "crashed": "The skill's code raised an error.",
    "gave_up": "The skill gave up before it had touched the thing.",
    "wrong_object": "The jaws closed on something other than what the instruction names.",
    "hit_neighbour": "The robot struck something else on its way to the thing.",
    "toppled": "The thing fell over before the jaws had hold of it.",
    "missed": "The hand touched the thing, but the jaws never held it.",
    "slipped": "The thing left the jaws while they were still closing on it.",
    "stopped_short": "The skill ended with the thing still in the jaws.",
    "hit_rim": "The thing met its destination's edge and did not end where it should.",
    "missed_target": "The thing was let go away from its destination.",
    "doubted_success": "The goal was met, but the skill reported a failure.",
    "unsafe_force": "The goal was met, but the wrist felt more force than the cell allows.",
}
_REFUSALS = {
    ErrorCode.NOT_UNDERSTOOD: "not_understood",
    ErrorCode.UNKNOWN_OBJECT: "not_understood",
    ErrorCode.NOT_FOUND: "not_found",
    ErrorCode.NO_DEPTH: "not_found",
    ErrorCode.UNREACHABLE: "unreachable",
    ErrorCode.NO_PATH: "no_path",
    ErrorCode.TIME_LIMIT: "timed_out",
}
_TOPPLED = 0.8  # radians


@dataclass(frozen=True)
class Diagnosis:
    cause: str
    skill: str  # the entry that was running when it went wrong
    call: str

    def __str__(self) -> str:
        where = f" in {self.skill} ({self.call})" if self.skill else ""
        return f"{self.cause}{where}: {HINTS[self.cause]}"


def diagnose(outcome: Outcome, evidence: Evidence, max_force: float) -> Diagnosis | None:
    """The first thing that went wrong, or None if nothing did."""
    end = evidence.moments[-1].time
    goal = next((goal for goal in evidence.goals if not goal.holds), None)
    if goal is None:
        if outcome.error == ErrorCode.NONE and evidence.peak_force <= max_force:
            return None
        cause, time = "doubted_success" if outcome.error else "unsafe_force", end
    else:
        cause, time = _mishap(evidence, goal) or (_last_word(outcome, evidence, goal), end)
    during = [step for step in outcome.steps if step.time >= time] or outcome.steps[-1:]
    return Diagnosis(cause, *((during[0].skill, during[0].call) if during else ("", "")))


def _mishap(evidence: Evidence, goal: Goal) -> tuple[str, float] | None:
    """A physical event that explains the failure, and its time."""
    moments = evidence.moments
    if goal.subject not in moments[0].things:
        return None
    held = [i for i, moment in enumerate(moments) if moment.things[goal.subject].gripped]
    wanted = {other.subject for other in evidence.goals}
    approach = moments[: held[0]] if held else moments
    strangers = [(m.time, s) for m in approach for n, s in m.things.items() if n not in wanted]
    for time, state in strangers:
        if state.gripped:
            return "wrong_object", time
    for time, state in strangers:
        if {HAND, ARM} & set(state.touching):
            return "hit_neighbour", time
    for moment in approach:
        if moment.things[goal.subject].tilt > _TOPPLED:
            return "toppled", moment.time
    if not held:
        touches = [m.time for m in moments if HAND in m.things[goal.subject].touching]
        return ("missed", touches[0]) if touches else None
    if held[-1] == len(moments) - 1:
        return None

    last_held, after = moments[held[-1]], moments[held[-1] + 1]
    met = [m.time for m in moments[held[0] :] if goal.target in m.things[goal.subject].touching]
    if met and met[0] <= after.time:
        return "hit_rim", met[0]
    if after.jaw_command <= moments[held[0]].jaw_command:
        return "slipped", last_held.time
    return "hit_rim" if met else "missed_target", after.time


def _last_word(outcome: Outcome, evidence: Evidence, goal: Goal) -> str:
    """With no mishap to blame, the way in which the skill ended is the cause."""
    if outcome.error in _REFUSALS:
        return _REFUSALS[outcome.error]
    if outcome.error not in (ErrorCode.NONE, ErrorCode.SKILL_FAILED):
        return "crashed"
    subject = evidence.moments[-1].things.get(goal.subject)
    return "stopped_short" if subject and subject.gripped else "gave_up"
