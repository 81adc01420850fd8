"""The grounding of an order that is words, and what remains of those."""

import re
from collections.abc import Collection, Sequence

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.forms import details, noted
from skill2real_ros.brain.grounding.discourse import NAMED
from skill2real_ros.brain.grounding.doubts import Doubt
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.orders.matching import NoPartError
from skill2real_ros.brain.records import namesakes_in
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.verdicts import GoalReport


class Reading(Grounder):
    def __init__(
        self, order: GoalReport, answers: Sequence[str], world: World, repertoire: Repertoire
    ) -> None:
        super().__init__(order.text, answers, world, repertoire)
        self._order, self._is_round = order, details(order).is_round

    def start(self, may_look: bool = False) -> Agenda:
        """It passes over what was spared beforehand and, in a repetition, what is done with."""
        if not self._left_out and not self._entries:
            self._left_out = [thing for thing in self._world.things if thing.spared]
        while True:
            try:
                agenda = super().start(may_look)
            except Doubt as doubt:
                is_stock = not doubt.words.casefold().startswith("the ")
                if self._is_round and doubt.code == ErrorCode.NOT_FOUND and is_stock:
                    raise NoPartError(self._order, f"it sees no more of '{doubt.words}'") from None
                raise
            done = self._done_with(agenda.goals) - {*self._left_out} if self._is_round else set()
            if not done:
                return agenda
            self._left_out += [thing for thing in self._world.things if thing in done]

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
        text = self._instruction if is_whole else ", ".join(clauses[n].text for n in sorted(own))
        words = noted(GoalReport(text), is_rest=bool(named))
        return [*(left[goal] for goal in sooner), words, *(left[goal] for goal in later)]

    def _done_with(self, goals: list[Goal]) -> set[Thing]:
        """Things like those chosen, that lie where the words would bring one."""
        has_source = re.search(r"(?i)\b(from|out of|off)\b", self._instruction)
        moved, done = [goal.thing for goal in goals], set[Thing]()
        for goal in (own for own in goals if own.thing and moved.count(own.thing) == 1):
            places = {own.place for own in ([goal] if has_source else goals) if own.thing}
            for place in filter(None, places):
                assert goal.thing
                done.update(namesakes_in(place, goal.thing.seen.name, self._world))
        return done
