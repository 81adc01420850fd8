"""Orders that are grounded in one world, pursued together and judged together."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from skill2real_ros.brain.forms import HAND, details, in_words, is_words, noted
from skill2real_ros.brain.monitor import Monitor
from skill2real_ros.brain.orders.machines import SIGNALS, STATES, Controlling
from skill2real_ros.brain.orders.matching import Matching, nearest
from skill2real_ros.brain.orders.reading import Reading
from skill2real_ros.brain.records import namesakes_in, sparing
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal
from skill2real_ros.brain.world import World
from skill2real_ros.core.names import plain
from skill2real_ros.core.verdicts import GoalReport, Progress

_MOST_TWINS = 60  # whose spots fit in a goal's details


def is_control(order: GoalReport) -> bool:
    return order.relation in (*SIGNALS, *STATES)


class Stage:
    def __init__(
        self,
        orders: Sequence[GoalReport],
        world: World,
        repertoire: Repertoire,
        answers: Sequence[str],
        on_progress: Callable[[Progress], None],
    ) -> None:
        self.orders, self.world = list(orders), world
        first, sees = orders[0], True
        self._grounding: Reading | Controlling | Matching
        if is_words(first):
            self._grounding = Reading(first, answers, world, repertoire)
        elif is_control(first):
            self._grounding = Controlling(first, world)
            sees = self._grounding.must_free_the_hand() and not (
                repertoire.test(self._grounding.goal).holds
            )
        else:
            self._grounding = Matching(orders, world, repertoire)
        words = " ".join(order.text for order in orders)
        self.monitor = Monitor(world, repertoire, self._grounding, on_progress, sees, words)

    def spare(self, orders: Sequence[GoalReport]) -> None:
        if orders and not is_control(self.orders[0]):
            self.world.look()
            for order in orders:
                own = [t for t in self.world.things if plain(t.seen.name) == plain(order.thing)]
                for thing in nearest(own, order.at) if order.at else own:
                    self.world.spare(thing)

    def reports(self) -> list[GoalReport]:
        reports = self.monitor.account.reports()
        if isinstance(self._grounding, Matching) and self.monitor.has_ended:
            for order in self._grounding.shortfall():
                reports.append(
                    replace(
                        order,
                        text=in_words(order),
                        verdict="failed",
                        reason="it sees no more to take",
                    )
                )
        return reports

    def settled(self) -> list[GoalReport]:
        """Orders to leave alone what it has put where it belongs."""
        done = self.monitor.account.by_goal().items()
        things = [g.thing for g, report in done if g.thing and report.verdict == "done"]
        return [sparing(thing, self.world) for thing in things]

    def remains(self) -> list[GoalReport]:
        monitor, grounding = self.monitor, self._grounding
        if not monitor.has_agenda:
            return self.orders
        reports, order = monitor.account.by_goal(), monitor.agenda.order
        goals = [goal for goal, report in reports.items() if report.verdict != "done"]
        if isinstance(grounding, Controlling):
            return grounding.remains(monitor.account.under_way is not None) if goals else []
        waits = {goal: sum((other, goal) in order for other in goals) for goal in goals}
        goals.sort(
            key=lambda goal: (waits[goal], not (goal.thing and monitor.account.is_held(goal.thing)))
        )
        left = {g: noted(self._as_order(g, reports[g]), follows=waits[g] > 0) for g in goals}
        begun = {goal: own for goal, own in left.items() if goal in monitor.account.begun}
        if isinstance(grounding, Matching):
            return grounding.remains(begun, left.keys() - begun)
        spared = [sparing(thing, self.world) for thing in self.world.things if thing.spared]
        orders = grounding.remains(left, begun, order)
        orders += map(GoalReport, filter(None, (monitor.agenda.waiting, monitor.account.unread)))
        spared += self.settled() if any(details(own).is_rest for own in orders) else []
        return [*spared, *orders] if orders else []

    def _as_order(self, goal: Goal, report: GoalReport) -> GoalReport:
        order, thing = replace(report, verdict="", reason=""), goal.thing
        if thing and self.monitor.account.is_held(thing):
            order = replace(order, source=HAND)
        if thing and goal in self.monitor.account.begun:
            there = namesakes_in(goal.place, thing.seen.name, self.world) if goal.place else []
            twins = [t for t in self.world.known if t.seen.name == thing.seen.name]
            spots = [t.expected for t in twins if t is not thing and t not in there]
            order = noted(order, present=len(set(there) - {thing}))
            if thing.seen.name and details(order).has_twins and len(spots) <= _MOST_TWINS:
                order = noted(order, twins_at=[(round(at.x, 3), round(at.y, 3)) for at in spots])
        return order
