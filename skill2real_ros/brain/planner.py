"""Orders goals so that none undoes another, and chains back through operators' preconditions."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Operator, Thing

_DEPTH = 5  # of preconditions
Order = Collection[tuple[Goal, Goal]]


@dataclass(frozen=True)
class Step:
    goal: Goal
    operator: Operator
    attempt: int  # how often the operator has been tried on the goal


class Planner:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self._tries: Counter[object] = Counter()
        self.settled: Collection[Thing] = ()  # which only a need may move, and no mere wish
        self.obstacles: dict[Goal, Goal] = {}  # the precondition at which a goal's plan broke off

    def first(self, goals: Sequence[Goal], order: Order) -> Goal:
        """The earliest that waits for no other. What was said of the order outranks the rest."""
        free = [goal for goal in goals if not any((other, goal) in order for other in goals)]
        chain = [(free or goals)[0]]
        while earlier := [g for g in self.awaited(chain[-1], free) if g not in chain]:
            chain.append(earlier[0])
        return chain[-1]

    def in_order(self, goals: Sequence[Goal], order: Order) -> Iterator[Goal]:
        waiting = list(goals)
        while waiting:
            yield waiting.pop(waiting.index(self.first(waiting, order)))

    def awaited(self, goal: Goal, goals: Sequence[Goal]) -> list[Goal]:
        """Those of some goals that must come before one."""
        others = [other for other in goals if other != goal]
        operator = next(iter(self._operators(goal)), None) if others else None
        if not operator or not operator.waits_for:
            return []
        return [other for other in operator.waits_for(goal, others) if other in others]

    def steps(
        self, goal: Goal, assumed: Collection[Goal] = (), within: Sequence[Goal] = ()
    ) -> list[Step]:
        """Those that bring about a goal, the last being its own. None if there is no way left."""
        for operator in self._operators(goal) if len(within) < _DEPTH else []:
            step = Step(goal, operator, self._tries[_key(goal, operator)])
            before = self._prepare(step, assumed, [*within, goal])
            if before is not None:
                return [*before, step]
        return []

    def note(self, step: Step) -> None:
        self._tries[_key(step.goal, step.operator)] += 1

    def forget(self, goal: Goal) -> None:
        """The attempts at an earlier goal that is like this one, such as a first push."""
        for operator in self._repertoire.operators(goal):
            self._tries.pop(_key(goal, operator), None)

    def _operators(self, goal: Goal) -> list[Operator]:
        tried = [(o, self._tries[_key(goal, o)]) for o in self._repertoire.operators(goal)]
        left = [(o, tries) for o, tries in tried if tries < o.attempts]
        return [o for o, _ in sorted(left, key=lambda pair: pair[0].cost * (1 + pair[1]))]

    def _prepare(
        self, step: Step, assumed: Collection[Goal], within: Sequence[Goal]
    ) -> list[Step] | None:
        steps: list[Step] = []
        for ask, is_needed in ((step.operator.needs, True), (step.operator.prefers, False)):
            for wanted in ask(step.goal, step.attempt) if ask else []:
                planned = [*assumed, *(earlier.goal for earlier in steps)]
                if wanted in planned or self._repertoire.test(wanted).holds:
                    continue
                moved = wanted.thing if wanted.relation != "seen" else None
                is_barred = moved and (moved.spared or (moved in self.settled and not is_needed))
                own = [] if is_barred or wanted in within else self.steps(wanted, planned, within)
                if not own and (is_needed or (moved and moved.spared)):  # or it would be pushed
                    self.obstacles[step.goal] = wanted
                    return None
                steps += own
        return steps


def _key(goal: Goal, operator: Operator) -> object:
    """A spot is measured anew with each look, so it does not make a goal another."""
    return goal.relation, goal.thing, goal.place, goal.part, operator.name
