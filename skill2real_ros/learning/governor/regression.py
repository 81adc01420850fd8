"""Whether a candidate costs another task, with the pairs spent where the change was felt."""

from collections.abc import Callable, Sequence
from math import isqrt

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.governor.pairs import BATCH, crashed, paired, tally, unsafe
from skill2real_ros.learning.governor.reach import Reach, went_alike
from skill2real_ros.learning.governor.statistics import CLEARED, LOSS, WORSE, Tally
from skill2real_ros.learning.roles import Case, Pairs, Trials

OnStage = Callable[[str, int], None]  # what is being done, and the most episodes yet foreseen

_AT_ONCE = 3  # tasks
_MOST_PAIRS = 120  # fresh ones, of one task
_START = 100_000  # so that those are not among the validation episodes


class _Task:
    def __init__(self, scene: str, earlier: Pairs) -> None:
        self.scene = scene
        self.fresh: Pairs = []
        self.counted = Tally(0, 0, 0)  # of the fresh pairs
        # The parent is known to succeed in the regression set, so it can only understate support.
        self._earlier = tally(earlier)
        self.support = self._earlier.intact_support()
        self._went_alike = all(went_alike(*pair) for pair in earlier)

    def add(self, pairs: Pairs) -> None:
        self.fresh += pairs
        self.counted += tally(pairs)
        self.support = (self._earlier + self.counted).intact_support()
        self._went_alike &= all(went_alike(*pair) for pair in pairs)

    @property
    def is_open(self) -> bool:
        return self.support < CLEARED and len(self.fresh) < _MOST_PAIRS

    @property
    def is_suspect(self) -> bool:
        loss = (self.counted if self.fresh else self._earlier).net_loss
        return loss > 0 and loss * BATCH >= len(self.fresh)

    @property
    def urgency(self) -> tuple[bool, bool, float]:
        """The least comes first."""
        return not self.is_suspect, self._went_alike, self.support


class Regression:
    """Tasks that the change touched get fresh pairs, until a loss of `LOSS` is ruled out."""

    def __init__(self, case: Case, trials: Trials, budget: int, on_stage: OnStage) -> None:
        self._case, self._trials, self._budget, self._on_stage = case, trials, budget, on_stage
        self.known: Pairs = []
        self.fresh: Pairs = []
        self._touched: list[_Task] = []

    @property
    def summary(self) -> str:
        """For the reason of an admission."""
        left = sum(task.support < CLEARED for task in self._touched)
        if not left:
            return ""
        return (
            f"; a loss of {100 * LOSS:.0f} points is not ruled out on {left} of the "
            f"{len(self._touched)} tasks that it touches"
        )

    def first_look(self, validation: Pairs) -> str:
        """Runs the regression set, and finds which tasks the change touched. May object too."""
        case, trials = self._case, self._trials
        episodes = list(case.regression_set)
        # A model reads the cards too, and need not act twice alike.
        is_traced = any(new.functions for _, new in validation) and trials.are_repeatable
        reach = Reach(case.parent, case.candidate, case.proposal.scenes) if is_traced else None
        if reach:
            episodes = [episode for episode in episodes if reach.may_touch(episode.scene)]
        self._on_stage("regression", 2 * len(episodes))
        if reach and reach.keeps_knowledge:  # those that miss the change then stand for both
            trials.run(case.parent, episodes)
        self.known = paired(case, trials, episodes)
        for scene in dict.fromkeys(episode.scene for episode in episodes):
            own = [pair for pair in validation + self.known if pair[0].episode.scene == scene]
            if not reach or any(
                not went_alike(old, new) or reach.ran_changed_code(old) for old, new in own
            ):
                self._touched.append(_Task(scene, own))
        return crashed(self.known) or unsafe(validation + self.known)

    def clear(self) -> str:
        """An objection, if the fresh pairs bring one."""
        while not (objection := self._objection()) and (tasks := self._next()):
            left = sum(task.is_open for task in self._touched)
            self._on_stage(
                f"regression, {left} of {len(self._touched)} touched tasks to clear",
                2 * max(self._budget - len(self.fresh), BATCH * len(tasks)),
            )
            pairs = paired(self._case, self._trials, [e for t in tasks for e in self._episodes(t)])
            for number, task in enumerate(tasks):
                task.add(pairs[number * BATCH : (number + 1) * BATCH])
            self.fresh += pairs
        return objection

    def _next(self) -> Sequence[_Task]:
        """A task that is losing is followed up whatever the budget."""
        waiting = sorted((t for t in self._touched if t.is_open), key=lambda task: task.urgency)
        afforded = (self._budget - len(self.fresh)) // BATCH
        return [t for n, t in enumerate(waiting[:_AT_ONCE]) if n < afforded or t.is_suspect]

    def _episodes(self, task: _Task) -> list[Episode]:
        draw, first = self._case.standard or self._case.fresh, _START + len(task.fresh)
        return [draw(task.scene, first + number) for number in range(BATCH)]

    def _objection(self) -> str:
        if crash := crashed(self.fresh):
            return crash
        is_over = not self._next()
        for task in self._touched:
            counted = task.counted
            if _is_worse(counted) or (is_over and task.support < CLEARED and _leans(counted)):
                return f'regression: {counted} of "{task.fresh[0][0].instruction}"'
        pooled = sum((task.counted for task in self._touched), Tally(0, 0, 0))
        if pooled.loss_support() >= WORSE:
            return f"regression: {pooled} of the tasks that it touches"
        # Among hundreds of pairs, a rare jolt falls to either memory by chance.
        differing = sum(old.unsafe != new.unsafe for old, new in self.fresh)
        return unsafe(self.fresh, isqrt(7 * differing)) if differing else ""


def _is_worse(counted: Tally) -> bool:
    return counted.loss_support() >= WORSE or counted.losses == counted.pairs >= BATCH


def _leans(counted: Tally) -> bool:
    """For a task that is left undecided: nearer to that loss than to none, and not by luck."""
    return counted.net_loss >= max(BATCH, counted.pairs * LOSS / 2) and (
        counted.net_loss**2 >= 5 * (counted.wins + counted.losses)
    )
