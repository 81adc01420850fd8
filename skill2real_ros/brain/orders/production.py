"""Carries out a task stage by stage, and knows at any moment what is done and what remains.

Each stage starts with a world of its own, and only a tally is kept of those before it. So a
production can go on for as long as it has parts.
"""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NoReturn

from skill2real_ros.brain.account import NOT_BEGUN, conclusion
from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.forms import SPARED, details, in_words, is_words
from skill2real_ros.brain.monitor import Monitor
from skill2real_ros.brain.orders.checking import checked
from skill2real_ros.brain.orders.machines import worked_for
from skill2real_ros.brain.orders.matching import NoPartError
from skill2real_ros.brain.orders.reading import Reading
from skill2real_ros.brain.orders.sentences import Sentences
from skill2real_ros.brain.orders.stage import Stage, is_control
from skill2real_ros.brain.orders.unfolding import next_stage, without_the_endless
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import GoalReport, Plan, Progress

_KEPT_FATES = 1000
_NOTHING_LEFT = "there is nothing left to take"
_FINDINGS = (ErrorCode.NOT_UNDERSTOOD, ErrorCode.UNKNOWN_OBJECT, ErrorCode.NOT_FOUND)


class Production:
    def __init__(
        self,
        orders: Sequence[GoalReport],
        world: World,
        repertoire: Repertoire,
        new_world: Callable[[], World],
        answers: Sequence[str] = (),
        on_progress: Callable[[Progress], None] = lambda _: None,
    ) -> None:
        self._waiting, self._world, self._repertoire = list(orders), world, repertoire
        self._new_world, self._on_progress = new_world, on_progress
        self._given = list(answers)
        self._answers: dict[str, list[str]] = {}  # by the words that they are about
        self._spared: list[GoalReport] = []
        self._stage: Stage | None = None
        self._tally: dict[tuple[str, ...], GoalReport] = {}
        self._fates = deque[tuple[str, Vec3, str, str]](maxlen=_KEPT_FATES)
        self._trouble: GoalReport | None = None  # with a stage that could not be begun
        self._has_begun = False
        self._note = ""

    @property
    def monitor(self) -> Monitor | None:
        """Of the present stage."""
        return self._stage.monitor if self._stage else None

    @property
    def note(self) -> str:
        said = self.monitor.agenda.note if self.monitor else ""
        return "; ".join(filter(None, (said, self._note)))

    def plan(self) -> Plan:
        """Steps for the first stage, since the later ones depend on what is then seen."""
        self._prepare()
        whole, first = [*self._spared, *self._waiting], self._waiting[0]
        try:
            plan = self._next().monitor.plan()
        except Question as question:
            self._give_up(first, question)
        if not self._waiting:
            return plan
        steps = [*plan.steps, *(f"then {in_words(order)}" for order in self._waiting)]
        goals = [replace(order, text=order.text or in_words(order)) for order in whole]
        is_plain = is_words(first) and first.count == 1
        return replace(plan, goals=[*plan.goals, *goals[1:]] if is_plain else goals, steps=steps)

    def run(self) -> None:
        """Raises unless every goal is done. A question or a refusal comes before any motion."""
        self._prepare()
        while self._waiting:
            is_first, stage = not self._stage, self._next()
            first, may_end = stage.orders[0], details(stage.orders[0]).may_end
            try:
                stage.monitor.run(must_rest=is_first and not (is_words(first) or is_control(first)))
            except Skill2RealError as error:
                if stage.monitor.has_agenda or error.code not in _FINDINGS:
                    raise
                if may_end and isinstance(error, NoPartError) and error.order == first:
                    self._end_the_endless()
                    continue
                self._give_up(first, error)
            self._has_begun |= bool(stage.monitor.account.begun)
            if amiss := conclusion(stage.reports()):
                raise amiss
            if details(first).is_round and not stage.monitor.account.begun:
                self._stage = self._fresh(stage.orders)
                if not may_end:
                    self._give_up(first, Skill2RealError(ErrorCode.NOT_FOUND, _NOTHING_LEFT))
                self._end_the_endless()

    def reports(self) -> list[GoalReport]:
        """The tally of earlier stages, each goal of the present one, and what was not begun."""
        present = self._stage.reports() if self._stage else []
        if not (self._has_begun or present):
            return []
        waiting = [order for order in self._waiting if order.relation != SPARED]
        if self._stage and not self._stage.monitor.has_agenda:
            waiting[:0] = self._stage.orders[bool(self._trouble) :]
            present = [self._trouble] if self._trouble else []
        late = [replace(o, text=in_words(o), verdict="failed", reason=NOT_BEGUN) for o in waiting]
        tally = self._counted() if self._is_tallied() else self._tally
        done = [replace(report, text=in_words(report)) for report in tally.values()]
        return [*done, *([] if self._is_tallied() else present), *late]

    def remaining(self) -> list[GoalReport]:
        """Orders with which another task takes this one up."""
        stage = self._stage
        orders = [*(stage.remains() if stage else []), *self._waiting]
        is_rest = stage and self._waiting and details(self._waiting[0]).is_rest
        spared = [*self._spared, *(stage.settled() if stage and is_rest else [])]
        return list(dict.fromkeys(spared)) * bool(orders) + [o for o in orders if o not in spared]

    def close(self, is_holding: bool, has_gripped: bool) -> list[str]:
        """As `Account.close`. Returns the names of what is held, as far as it knows them."""
        if not self._stage:
            return []
        account = self._stage.monitor.account
        account.close(is_holding, has_gripped)
        if is_holding and (goal := account.under_way) and (parts := worked_for(goal)):
            return [f"{part.name} of the {self._stage.orders[0].place}" for part in parts]
        return [thing.seen.name for thing in self._stage.world.things if account.is_held(thing)]

    def fates(self) -> list[tuple[str, Vec3, str, str]]:
        return [*self._fates, *(self.monitor.account.fates() if self.monitor else [])]

    def _prepare(self) -> None:
        world, repertoire = self._world, self._repertoire
        world.machines = world.robot.machines()
        sentences = Sentences(repertoire.controls, world)
        orders = checked(self._waiting, world, repertoire)
        while True:
            try:
                orders = checked(sentences.read_all(orders), world, repertoire)
                break
            except Question:  # whose answer is the instruction in other words
                if not self._given:
                    raise
                orders = [GoalReport(self._given.pop(0))]
        self._spared = [order for order in orders if order.relation == SPARED]
        self._waiting = [order for order in orders if order.relation != SPARED]
        if not self._waiting:
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, "the goals ask for nothing to be done")
        texts = list(dict.fromkeys(order.text for order in self._waiting if is_words(order)))
        is_first = is_words(next_stage(self._waiting, world.machines)[0][0])
        for text in texts:
            is_only = is_first and len(texts) == 1
            self._answers[text] = self._given if is_only else self._rehearse(text)
        if self._world is not world:
            self._next_world()

    def _rehearse(self, text: str) -> list[str]:
        """The answers that some words need. What they name may not be in view yet."""
        answers: list[str] = []
        while True:
            world = self._next_world()
            try:
                Reading(GoalReport(text), answers, world, self._repertoire).start()
                return answers
            except Question as question:
                if question.code == ErrorCode.NOT_FOUND:
                    return answers
                if not self._given:
                    raise
                answers.append(self._given.pop(0))

    def _next(self) -> Stage:
        if stage := self._stage:
            self._tally = self._counted()
            self._fates += stage.monitor.account.fates()
            self._spared += stage.settled() if details(self._waiting[0]).is_rest else []
        orders, waiting = next_stage(self._waiting, self._world.machines)
        self._stage, self._waiting = None, [*orders, *waiting]
        self._stage, self._waiting = self._fresh(orders, is_first=not stage), waiting
        self._stage.spare(self._spared)
        return self._stage

    def _fresh(self, orders: Sequence[GoalReport], is_first: bool = False) -> Stage:
        world = self._world if is_first else self._next_world()
        answers = self._answers.get(orders[0].text, ())
        return Stage(orders, world, self._repertoire, answers, self._on_progress)

    def _next_world(self) -> World:
        world = self._new_world()
        world.machines, world.pace = self._world.machines, self._world.pace
        self._world = world
        return world

    def _is_tallied(self) -> bool:
        """The last of several stages is counted with the others, if all of it is done."""
        stage = self._stage
        return bool(
            self._tally and stage and stage.monitor.has_ended and not conclusion(stage.reports())
        )

    def _counted(self) -> dict[tuple[str, ...], GoalReport]:
        """The tally with the present stage, which is done. Goals that are alike share a line."""
        tally, stage = dict(self._tally), self._stage
        reports = stage.reports() if stage else []
        if stage and reports and (cycle := details(stage.orders[0]).ends):
            name = stage.orders[0].place
            reports.append(GoalReport(f"the {name} {cycle}", cycle, other=name, verdict="done"))
        for own in reports:
            key = own.relation, own.thing, own.place, own.part, own.other, own.pose
            text = re.sub(r" at \(-?[\d.]+, -?[\d.]+\)", "", own.text)
            count = tally[key].count + 1 if key in tally else 1
            tally[key] = replace(own, text=text, count=count, at=None, details="")
        return tally

    def _end_the_endless(self) -> None:
        self._waiting, self._note = without_the_endless(self._waiting), _NOTHING_LEFT
        if self._stage:
            self._stage.orders = []

    def _give_up(self, order: GoalReport, error: Skill2RealError) -> NoReturn:
        """Once things have been touched, it is too late for a question or a refusal."""
        if not self._has_begun:
            if is_words(order) and not isinstance(error, NoPartError):
                raise error
            raise Skill2RealError(error.code, error.message)  # no answer would be read
        self._trouble = replace(order, text=in_words(order), verdict="failed", reason=error.message)
        raise conclusion([self._trouble]) or error
