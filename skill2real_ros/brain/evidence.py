"""What is known of each goal, from sight and from touch."""

from collections.abc import Sequence

from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Finding, Goal


class Evidence:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self.findings: dict[Goal, Finding] = {}
        self._felt: dict[Goal, Finding] = {}
        self._provisional: dict[Goal, Finding] = {}
        self._excused: set[Goal] = set()  # met, and then hidden by a step of the task
        self._replaced: set[Goal] = set()  # by a later goal, so that the finding stands

    def is_replaced(self, goal: Goal) -> bool:
        return goal in self._replaced

    def update(self, goal: Goal) -> Finding:
        """A no from either sense outranks a yes from the other."""
        if goal not in self._replaced:
            seen, felt = self._repertoire.test(goal), self._felt.get(goal)
            self._provisional.pop(goal, None)
            self._provisional |= {goal: seen} if seen.provisional else {}
            if seen.provisional and goal in self.findings and self.findings[goal].holds is False:
                return self.findings[goal]  # until a step has moved it
            is_blind = seen.holds is None and not seen.look_at
            if felt and seen.holds is not False and (felt.holds is not None or is_blind):
                seen = felt
            if seen.holds is not None or goal not in self._excused:
                self.findings[goal] = seen
                self._excused -= set() if seen.holds else {goal}
        return self.findings[goal]

    def owed(self, goal: Goal) -> Finding | None:
        """What its check last said, if that was provisional."""
        return None if goal in self._replaced else self._provisional.get(goal)

    def note_step(self, goal: Goal) -> None:
        """Before an operator runs. What it moves is no longer known to be as it was."""
        for other in [*self.findings, *self._felt]:
            if other not in self._replaced and shares_subject(other, goal):
                self._felt.pop(other, None)
                self._excused.discard(other)
                self.findings[other] = Finding(None, "it has not been seen since it was moved")
        met = [other for other, finding in self.findings.items() if finding.holds]
        self._excused |= {other for other in met if may_hide(goal, other)}

    def note_touch(self, goal: Goal, felt: Finding) -> None:
        self._felt[goal] = felt

    def replace(self, goals: Sequence[Goal]) -> None:
        self._replaced |= {goal for goal in goals if goal in self.findings}


def shares_subject(a: Goal, b: Goal) -> bool:
    """They move the same thing, or work the same joint."""
    if a.thing or b.thing:
        return a.thing is b.thing
    return a.place is b.place and a.part == b.part


def may_hide(later: Goal, earlier: Goal) -> bool:
    """It fills, shuts or carries off the earlier one's place, or covers its thing."""
    if not earlier.thing or not earlier.place:
        return False
    return later.place in (earlier.place, earlier.thing) or later.thing is earlier.place
