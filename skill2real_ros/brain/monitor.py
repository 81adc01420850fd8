"""Carries out one instruction: grounds it, takes one planned step at a time, and judges the result.

A memory serves six relations of the monitor's own. Operators for `rested` take the arm out of
view, for `seen` bring a camera to a spot, and for `searched` look around. A check for `recognised`
says which nameless things deserve a nearer look, and one for `made out` which places. One for
`undisturbed` judges each thing that the task did not move, or only put aside.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

from skill2real_ros.brain.account import Account
from skill2real_ros.brain.agenda import Agenda, Grounding, Question
from skill2real_ros.brain.bins import BURIED, Bins
from skill2real_ros.brain.evidence import Evidence, may_hide, shares_subject
from skill2real_ros.brain.planner import Planner, Step
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Finding, Goal, Thing
from skill2real_ros.brain.wording import Wording
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Box, Vec3
from skill2real_ros.core.verdicts import GoalReport, Plan, Progress

_MOST_STEPS = 400
_MOST_INSPECTIONS = 8  # of things that are not recognised
_MOST_DOUBTS = 3  # and before it begins
_STILL = 0.01  # metres


class Monitor:
    def __init__(
        self,
        world: World,
        repertoire: Repertoire,
        grounder: Grounding,
        on_progress: Callable[[Progress], None] = lambda _: None,
        sees: bool = True,  # or else the goals are judged by signals, and it does not look
        words: str = "",  # of the instruction
    ) -> None:
        self._world, self._repertoire, self._on_progress = world, repertoire, on_progress
        self._grounder, self._sees, self._words = grounder, sees, words
        self._planner, self._evidence = Planner(repertoire), Evidence(repertoire)
        self._wording, self._bins = Wording(world, repertoire), Bins(world)
        self.account = Account(self._evidence, self._wording)
        self.has_agenda = self.has_ended = False
        self._pursued: set[Goal] = set()  # until the next audit finds it undone
        self._moved: set[Thing | None] = set()
        self._put_aside: dict[Thing, Box] = {}  # as each then stood
        self._packed: set[Thing] = set()  # in a bin that it fills, from before the task
        self._inspected: set[Thing] = set()
        self._steps = 0
        self._rest_spots: list[Vec3] = []  # where the hands were, out of the way

    @property
    def agenda(self) -> Agenda:
        return self.account.agenda

    @property
    def goals_left(self) -> list[Goal]:
        return [goal for goal in self.agenda.goals if goal not in self._pursued]

    def plan(self) -> Plan:
        """What it would do, going by one look."""
        self._world.look()
        self._adopt(self._grounder.start())
        steps: list[Step] = []
        for goal in self._planner.in_order(self.agenda.goals, self._order()):
            is_upset = any(shares_subject(goal, step.goal) for step in steps)
            if is_upset or not self._repertoire.test(goal).holds:
                if not (own := self._planner.steps(goal, _standing(steps))):
                    raise _refusal(self._wording.goal(goal), self._no_way(goal))
                steps += own
        texts = [self._text(step) for step in steps]
        texts += [f"look again, for '{self.agenda.waiting}'"] if self.agenda.waiting else []
        goals = list(map(self._wording.report, self.agenda.goals))
        return Plan("ready", goals, texts, self.agenda.note)

    def run(self, must_rest: bool = False) -> None:
        """Raises a question or a refusal before anything is touched. `account` has the result.

        With `must_rest`, the arm may be in the way from the start, as it is after a stop.
        """
        self._adopt(self._ground() if self._sees else self._grounder.start())
        self._rest_spots = [] if must_rest else self._rest_spots
        self.account.bystanders = self._world.in_view
        while True:
            while self.goals_left:
                self._pursue(self._planner.first(self.goals_left, self._order()))
            if not self._audit():
                self._rest()
                if not self.goals_left:  # the last look may have shown something more
                    break
        self._judge_bystanders()
        self.has_ended = True

    def _ground(self) -> Agenda:
        """With a look around for as long as something is missing."""
        self._world.look()
        self._rest_spots = self._world.hands()
        if self._repertoire.can_check("recognised"):  # which may be the very thing that is meant
            doubts = [Goal("recognised", t) for t in self._world.in_view if not t.seen.name]
            for goal in [g for g in doubts if self._repertoire.test(g).look_at][:_MOST_DOUBTS]:
                if spot := self._repertoire.test(goal).look_at:
                    self._look(Goal("seen", spot=spot), 0)
        turn, unclear = 0, self._unclear_places()
        for place in [place for place in unclear if self._world.is_named_in(place, self._words)]:
            self._look_into(place, unclear.pop(place))
        while True:
            try:
                return self._grounder.start(True)
            except Question as question:
                if question.code != ErrorCode.NOT_FOUND:
                    raise
            if unclear:
                self._look_into(*unclear.popitem())
                continue
            if not self._look(Goal("searched"), turn):
                if turn:  # the arm may now hide what it did see
                    self._look(Goal("rested"), 0)
                return self._grounder.start()
            turn += 1

    def _unclear_places(self) -> dict[Thing, Vec3]:
        """Those whose contents take a nearer look, with the spot for it."""
        things = self._world.in_view if self._repertoire.can_check("made out") else []
        found = {t: self._repertoire.test(Goal("made out", place=t)).look_at for t in things}
        return {place: spot for place, spot in found.items() if spot}

    def _look_into(self, place: Thing, spot: Vec3) -> None:
        self._world.note_packed(place)
        self._look(Goal("seen", spot=spot), 0)
        if not self._world.name_anew(place):  # the arm may hide other things
            self._look(Goal("rested"), 0)

    def _adopt(self, agenda: Agenda) -> None:
        """Nothing is begun if there is no way to some goal, with this memory in this cell."""
        for goal in agenda.goals:
            text = self._wording.goal(goal)
            if not self._planner.steps(goal) and not self._repertoire.test(goal).holds:
                raise _refusal(text, self._no_way(goal))
        self.account.agenda, self.has_agenda = agenda, True

    def _order(self) -> set[tuple[Goal, Goal]]:
        said = self.agenda.order
        pairs = combinations(self.agenda.goals, 2)
        return said | {(a, b) for a, b in pairs if shares_subject(a, b) and (b, a) not in said}

    def _pursue(self, goal: Goal) -> None:
        """Takes steps until the goal holds, an operator has done its part, or no way is left."""
        order, done = self._order(), [g for g in self.agenda.goals if g in self._pursued]
        before = [other for other in done if (other, goal) in order]
        for other in done:  # this may be the last chance to see it
            if other in before or (may_hide(goal, other) and not self.agenda.is_open):
                self._settle(other)
        if goal not in self.account.begun and self._reopen(before):  # its own steps may undo them
            return
        if failed := [other for other in before if other in self.account.given_up]:
            self._give_up(goal, f"it was to follow {self._wording.goal(failed[0])}")
            return
        is_again = any(o.relation == goal.relation and shares_subject(goal, o) for o in before)
        if is_again and goal not in self.account.begun:
            self._planner.forget(goal)
        self._evidence.replace([other for other in before if shares_subject(goal, other)])
        self._packed |= {*self._bins.packed_in(goal, self.agenda)} - self._moved
        self._planner.settled = [*self._packed, *(other.thing for other in done if other.thing)]
        if self._evidence.update(goal).holds:
            self._pursued.add(goal)
        elif self._steps < _MOST_STEPS and (steps := self._planner.steps(goal)):
            went_well = self._take(steps[0], goal)
            if steps[0].goal == goal:
                finding = self._evidence.update(goal) if went_well else self._settle(goal)
                if finding.holds or (finding.holds is None and went_well):
                    self._pursued.add(goal)
        else:
            self._give_up(goal, self.account.troubles.get(goal) or self._no_way(goal))

    def _take(self, step: Step, serves: Goal) -> bool:
        self._announce(self._text(step), serves)
        self._planner.note(step)
        self.account.begun.add(serves)
        if step.goal.relation != "seen":
            self._evidence.note_step(step.goal)
            self._moved.add(thing := step.goal.thing)
            self.account.found |= {thing: thing.seen.box.center} if thing else {}
        self._steps += 1
        self.account.under_way = step.goal
        try:
            felt = step.operator.run(step.goal, step.attempt)
        except Skill2RealError as error:
            self.account.troubles[step.goal] = error.message
        else:
            self.account.troubles.pop(step.goal, None)
            if felt:
                self._evidence.note_touch(step.goal, felt)
        self._bins.note(step.goal, went_well := step.goal not in self.account.troubles)
        if not went_well:  # perhaps for want of a whole look
            self._world.look_in_full()
        elif self._sees and self._bins.has_only_put_away(step.goal, self.agenda):
            self._world.look_briefly()
        self._take_stock()
        self.account.under_way = None
        if (thing := step.goal.thing) and step.goal.relation != "seen":
            self._put_aside.pop(thing, None)
            is_aside = all(goal.thing is not thing for goal in self.agenda.goals)
            self._put_aside |= {thing: thing.seen.box} if is_aside and thing.in_view else {}
        return went_well

    def _audit(self) -> bool:
        """Looks everything over, with the arm out of the way. True if there is more to do."""
        self._rest()
        self._world.look_in_full()
        for goal in self.agenda.goals:
            self._evidence.update(goal)
        for goal in self.agenda.goals:
            self._settle(goal)
        self._confirm(self.agenda.goals)
        if self._reopen(self.agenda.goals) or self.goals_left:
            return True
        if self.agenda.waiting and not self.account.given_up and self._ground_the_rest():
            return True
        for thing in self.agenda.strangers:
            if thing not in self._inspected and len(self._inspected) < _MOST_INSPECTIONS:
                self._inspected.add(thing)
                self._look(Goal("seen", spot=thing.expected.with_z(thing.seen.box.top)), 0)
                self._take_stock()
        return bool(self.goals_left)

    def _ground_the_rest(self) -> bool:
        """Things have been touched, so it is too late for a question."""
        turn, before = 0, (self.agenda.waiting, len(self.agenda.goals))
        while True:
            try:
                self._take_stock(is_idle=True)
                return before != (self.agenda.waiting, len(self.agenda.goals))
            except Skill2RealError as error:
                if error.code != ErrorCode.NOT_FOUND or not self._look(Goal("searched"), turn):
                    words, self.agenda.waiting = self.agenda.waiting, ""
                    self.account.unread = words
                    self.account.loose_ends.append(
                        GoalReport(words, "", verdict="failed", reason=error.message)
                    )
                    return False
            turn += 1

    def _reopen(self, goals: Sequence[Goal]) -> bool:
        findings, is_replaced = self._evidence.findings, self._evidence.is_replaced
        live = [
            g for g in goals if g in self._pursued - self.account.given_up and not is_replaced(g)
        ]
        undone = {goal for goal in live if findings[goal].holds is False}
        self._pursued -= undone
        return bool(undone)

    def _settle(self, goal: Goal) -> Finding:
        """Takes nearer looks for as long as it cannot tell."""
        finding, turn = self._evidence.findings.get(goal), 0
        if finding and (finding.holds is not None or self._evidence.is_replaced(goal)):
            return finding
        finding = self._evidence.update(goal)
        if finding.holds is None and finding.look_at and (crowd := self._bins.crowd_of(goal)):
            self._settle_crowd(crowd)
            finding = self._evidence.findings[goal]
        while finding.holds is None and finding.look_at:
            if not self._look(Goal("seen", spot=finding.look_at), turn):
                break
            finding, turn = self._evidence.update(goal), turn + 1
        return finding

    def _settle_crowd(self, crowd: Sequence[Goal]) -> None:
        """One look from over their bin, which also shows what may have fallen beside it."""
        evidence, place = self._evidence, crowd[0].place
        assert place
        unseen = [goal for goal in crowd if evidence.findings[goal].holds is None]
        above = Goal("seen", spot=place.seen.box.center.with_z(place.seen.box.top))
        if not self._look(above, 0) or self.account.troubles.pop(above, ""):
            return
        unseen = [goal for goal in unseen if evidence.update(goal).holds is None]
        if any(evidence.findings[goal].holds for goal in crowd):  # or else it may be empty
            for goal in unseen:
                evidence.note_touch(goal, BURIED)
                evidence.update(goal)

    def _confirm(self, goals: Sequence[Goal]) -> None:
        """Takes the looks that provisional findings ask for. One may serve several goals."""
        evidence = self._evidence
        for goal in goals:
            turn = 0
            while evidence.findings[goal].holds and (owed := evidence.owed(goal)):
                if not owed.look_at or not self._look(Goal("seen", spot=owed.look_at), turn):
                    evidence.findings[goal] = Finding(None, owed.why)
                    break
                for other in filter(evidence.owed, goals[goals.index(goal) :]):
                    evidence.update(other)
                turn += 1

    def _judge_bystanders(self) -> None:
        for thing in [own for own in self._put_aside if own in self._packed]:
            why = "it was in the way, and was taken out of the bin"
            text = f"{self._wording.thing(thing)} left in its place"
            self.account.loose_ends.append(GoalReport(text, verdict="failed", reason=why))
        if not self._repertoire.can_check("undisturbed") or not self._moved:
            return
        for thing in self.account.bystanders:
            goal = Goal("undisturbed", thing)
            thing.size = self._put_aside.get(thing, thing.size)
            is_judged = thing not in self._moved or thing in self._put_aside
            if is_judged and not self._settle(goal).holds:
                self.account.loose_ends.append(self.account.report(goal))

    def _rest(self) -> None:
        if not self._sees:
            return
        hands, spots = self._world.hands(), self._rest_spots
        if len(hands) > len(spots) or any(
            (a - b).norm() > _STILL for a, b in zip(hands, spots, strict=True)
        ):
            self._look(Goal("rested"), 0)
            self._take_stock()
            self._rest_spots = self._world.hands()

    def _look(self, goal: Goal, turn: int) -> bool:
        """False if the memory has no more ways to look."""
        for operator in self._repertoire.operators(goal):
            if turn < operator.attempts:
                self._announce(operator.name, goal)
                try:
                    operator.run(goal, turn)
                except Skill2RealError as error:  # the next way to look may work
                    self.account.troubles[goal] = error.message
                self._world.look()
                return True
            turn -= operator.attempts
        return False

    def _take_stock(self, is_idle: bool = False) -> None:
        if self._sees:
            self._world.look()
        self._grounder.extend(self.agenda, is_idle)
        for goal in self.agenda.goals:
            self._wording.goal(goal)

    def _give_up(self, goal: Goal, why: str) -> None:
        self.account.troubles[goal] = why
        self.account.given_up.add(goal)
        self._pursued.add(goal)

    def _no_way(self, goal: Goal) -> str:
        if goal.thing and goal.thing.spared:
            return "it was to be left alone"
        if needed := self._planner.obstacles.pop(goal, None):
            why = self.account.troubles.get(needed) or self._no_way(needed)
            return f"it needs {self._wording.goal(needed)} first: {why}"
        if not self._repertoire.operators(goal):
            return self._repertoire.lack(goal)
        return self._evidence.update(goal).why or "it has no way left to try"

    def _text(self, step: Step) -> str:
        return f"{step.operator.name}: {self._wording.goal(step.goal)}"

    def _announce(self, text: str, serves: Goal) -> None:
        goals = self.agenda.goals
        index = goals.index(serves) if serves in goals else -1
        self._on_progress(Progress(list(map(self._wording.goal, goals)), index, text))


def _standing(steps: Sequence[Step]) -> list[Goal]:
    """The goals of some steps that no later one has upset."""
    goals = [step.goal for step in steps]
    return [g for n, g in enumerate(goals) if not any(shares_subject(g, o) for o in goals[n + 1 :])]


def _refusal(goal: str, why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.NOT_UNDERSTOOD, f"cannot get {goal}: {why}")
