"""The grounding of an order that is words, and what remains of those."""

from collections.abc import Collection, Sequence

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.forms import noted
from skill2real_ros.brain.grounding.discourse import NAMED
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.verdicts import GoalReport


class Reading(Grounder):
    """It leaves out things that were spared beforehand."""

    def __init__(
        self, instruction: str, answers: Sequence[str], world: World, repertoire: Repertoire
    ) -> None:
        super().__init__(instruction, answers, world, repertoire)
        self._text, self._left_out = instruction, set[Thing]()

    def start(self, may_look: bool = False) -> Agenda:
        self._left_out |= {t for t in self._world.things if t.spared and not self._entries}
        return self._without_spared(super().start(may_look))

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        super().extend(agenda, is_idle)
        self._without_spared(agenda)

    def remains(
        self,
        left: dict[Goal, GoalReport],
        begun: Collection[Goal],
        order: Collection[tuple[Goal, Goal]],
    ) -> list[GoalReport]:
        """A set stays words, since not all of it may have been in view."""
        said, steps = self._progress.said, self._progress.steps
        if not said.rules:
            return list(left.values())
        named = {entry.goal for entry in self._entries if entry.breadth == NAMED}
        members = {entry.goal for entry in self._entries} - named
        later = [g for g in left if g in named and any((own, g) in order for own in members)]
        later += [g for g in left if g in named and not g.thing and g not in (*begun, *later)]
        sooner = [g for g in left if g not in later and (g in named or (g.thing and g in begun))]
        clauses = [step.readings[0][1] for step in steps[: self._progress.done]]
        own = {rule.step for rule in said.rules}
        own |= {n for n, c in enumerate(clauses) if c.negated or c.act in ("leave", "touch")}
        is_whole = not named and len(clauses) == len(steps) and not self._answers
        text = self._text if is_whole else ", ".join(clauses[n].text for n in sorted(own))
        words = noted(GoalReport(text), is_rest=bool(named))
        return [*(left[goal] for goal in sooner), words, *(left[goal] for goal in later)]

    def _without_spared(self, agenda: Agenda) -> Agenda:
        agenda.goals[:] = [goal for goal in agenda.goals if goal.thing not in self._left_out]
        return agenda
