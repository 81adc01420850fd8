"""What has become of each goal. It needs no memory, so it is still to be had after a stop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.evidence import Evidence
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.wording import Wording
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import GoalReport

NOT_BEGUN = "it was not begun"


class Account:
    def __init__(self, evidence: Evidence, wording: Wording) -> None:
        self._evidence, self._wording = evidence, wording
        self.agenda = Agenda()
        self.begun: set[Goal] = set()
        self.given_up: set[Goal] = set()
        self.troubles: dict[Goal, str] = {}  # the error of the latest attempt
        self.found: dict[Thing, Vec3] = {}  # where each lay when it was last reached for
        self.bystanders: list[Thing] = []
        self.loose_ends: list[GoalReport] = []
        self.unread = ""  # words that waited, and then could not be grounded
        self.under_way: Goal | None = None  # of a step, until the look after it
        self._is_holding: bool | None = None  # once the task has ended

    def close(self, is_holding: bool, has_gripped: bool) -> None:
        """With what the hand says now, and whether it closed on anything in the latest step."""
        self._is_holding = is_holding
        if (goal := self.under_way) and (is_holding or (goal.thing and not has_gripped)):
            how = "with it in the hand" if is_holding else "before anything was taken"
            self.troubles[goal] = f"it was broken off {how}"
            self.given_up.add(goal)

    def is_held(self, thing: Thing) -> bool:
        if self._is_holding is False:
            return False
        return thing.held or bool(
            self._is_holding and self.under_way and self.under_way.thing is thing
        )

    def by_goal(self) -> dict[Goal, GoalReport]:
        return {goal: self.report(goal) for goal in self.agenda.goals if goal in self._wording}

    def reports(self) -> list[GoalReport]:
        """Of each goal and then of whatever else is amiss, however far the task has got."""
        reports = list(self.by_goal().values())
        if words := self.agenda.waiting:
            reports.append(GoalReport(words, verdict="failed", reason=NOT_BEGUN))
        for thing in self.agenda.strangers:
            why = "it is not recognised, and may have been asked for"
            reports.append(GoalReport(self._wording.thing(thing), verdict="unsure", reason=why))
        return reports + self.loose_ends

    def report(self, goal: Goal) -> GoalReport:
        report, finding = self._wording.report(goal), self._evidence.findings.get(goal)
        if finding and finding.holds:
            return replace(report, verdict="done", reason=finding.why)
        is_open = finding and finding.holds is None and goal not in self.given_up
        if finding and is_open and goal in self.begun:
            why = (
                "it was broken off before it was seen to be done"
                if goal == self.under_way
                else finding.why
            )
            return replace(report, verdict="unsure", reason=why)
        why = self.troubles.get(goal) or (finding.why if finding else "") or NOT_BEGUN
        return replace(report, verdict="failed", reason=why)

    def fates(self) -> Iterator[tuple[str, Vec3, str, str]]:
        """Each thing's name, where it was found, and its place or else why it was left."""
        last = {goal.thing: (goal, report) for goal, report in self.by_goal().items()}
        for thing, (goal, report) in last.items():
            if thing and goal.place:
                place, why = (report.place, "") if report.verdict == "done" else ("", report.reason)
                yield thing.seen.name, self.found.get(thing, thing.seen.box.center), place, why
        roles = {role for goal in self.agenda.goals for role in (goal.thing, goal.place)}
        roles |= set(self.agenda.strangers)
        for thing in self.bystanders if self.agenda.is_open else []:
            is_part = all(part.name == "face" for part in thing.parts)
            if thing.seen.name and is_part and thing not in roles:
                yield thing.seen.name, thing.size.center, "", "not asked for"
        for thing in self.agenda.strangers:
            yield "", thing.size.center, "", "not recognised"


def conclusion(reports: Sequence[GoalReport]) -> Skill2RealError | None:
    """None if every goal is done."""
    amiss = [f"{r.text}: {r.verdict}, {r.reason}" for r in reports if r.verdict != "done"]
    return Skill2RealError(ErrorCode.SKILL_FAILED, "; ".join(amiss)) if amiss else None
