"""The schedule: Cerebellum rounds, freeze, Brain rounds, freeze."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from skill2real_ros.config import Cell
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256
from skill2real_ros.core.names import counted
from skill2real_ros.core.outputs import require_folder
from skill2real_ros.evaluation.episode import Bench, Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.baseline import Surveyed, unguarded
from skill2real_ros.learning.curve import Curve
from skill2real_ros.learning.governor.decision import Court, mastered, regression_set
from skill2real_ros.learning.invention.inventor import episodes_foreseen, is_finished
from skill2real_ros.learning.plugins import Guarded, blaming
from skill2real_ros.learning.registry import Roles, make_roles
from skill2real_ros.learning.roles import Context, Trials
from skill2real_ros.learning.run_folder import Position, RunFolder, open_run
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.learning.verifier import NoVerifier
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.ledger import Record
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import lasting_name, load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.suites.registry import load_task

_AUTHOR = "trainer"
_CEREBELLUM_SHARE = 0.75  # of a budget, if the Brain has rounds to come
# A model failed, or the Proposer tried a draft that does not load or that is frozen.
_NO_PROPOSAL = (ErrorCode.MODEL_FAILED, ErrorCode.INVALID_MEMORY, ErrorCode.MEMORY_FROZEN)


@dataclass(frozen=True)
class Progress:
    event: str  # empty if only the counts have changed
    round: int
    rounds: int
    episodes: int
    foreseen: int = 0  # episodes in all, if the run is likely to end early
    sought: float = 0.0  # seconds that such a run has spent in seeking skills, and not in episodes
    is_seeking: bool = False


@dataclass(frozen=True)
class TrainingResult:
    memory: str  # its folder
    memory_sha256: str
    admitted: int
    rejected: int
    episodes: int
    stopped: str  # the budget that cut the schedule short, if any


OnProgress = Callable[[Progress], None]


def train(
    bench: Bench,
    cell: Cell,
    plan: Plan,
    out: Path,
    resume: bool = False,
    on_progress: OnProgress = lambda _: None,
    cells: Callable[[str], Cell] | None = None,
) -> TrainingResult:
    """A resumed run repeats no episode, and ends as an unbroken one would.

    `cells` gives each task's, where they are not all set in `cell`.
    """
    if not plan.scenes:
        raise invalid("name at least one task to train on")
    tasks = {task.scene: task.sha256 for task in map(load_task, plan.scenes)}
    keep = plan.keep and [load_task(scene).scene for scene in plan.keep]
    plan = plan.model_copy(
        update={"scenes": list(tasks), "keep": keep, "memory": lasting_name(plan.memory)}
    )
    out = require_folder(out)
    start = None if resume and RunFolder(out).positions() else _first_checkpoint(plan)
    catalogue = load_catalogue(cell.catalogue).sha256
    context = Context(plan, out, cell.max_force, cells or (lambda _: cell), lambda e: run.tell(e))
    with blaming("a role"):
        roles = make_roles(context)
    with open_run(out, plan, resume) as folder:
        folder.pin({**tasks, "the cell": setup_sha256(cell), "the catalogue": catalogue})
        if start and not folder.positions():
            folder.save(Position(0), start)
        run = _Run(bench, catalogue, context, roles, folder, on_progress)
        result = run.to_the_end()
    events = Counter(record.event for record in _this_run(result))
    counts = events["admit"], events["reject"], len(run.trials)
    return TrainingResult(str(folder.result), result.sha256, *counts, run.stopped)


def share_done(plan: Plan, first: Progress, now: Progress, seconds: float) -> float:
    """A guess at the share of the work since `first` that is done: by rounds, or by a budget.

    A round is taken to need its own episodes, and those of a full validation for each proposal.
    A search for a skill is taken to be half over.
    """
    episodes = now.episodes - first.episodes
    rounds_done, rounds_left = now.round - first.round, now.rounds - now.round + 1
    a_round = len(plan.scenes) * plan.rollouts + plan.proposals * plan.max_pairs
    if rounds_done:  # the round under way counts as half done
        a_round = round(episodes / (rounds_done + 0.5))
    expected = max(a_round * (rounds_done + rounds_left), episodes + 1)
    if now.foreseen:  # beyond those, it is likely to need only the rounds' own episodes
        rest = now.episodes + len(plan.scenes) * plan.rollouts * rounds_left
        expected = (now.foreseen if now.foreseen > now.episodes else rest) - first.episodes
    most = min(expected, (plan.budget.episodes or math.inf) - first.episodes)
    share = episodes / max(most, 1)
    if share and 0 < now.sought < seconds:
        share = seconds / ((seconds - now.sought) / share + now.sought * (1 + now.is_seeking))
    return min(1.0, max(share, seconds / (60 * (plan.budget.minutes or math.inf))))


def setup_sha256(cell: Cell) -> str:
    return sha256(cell.essence("catalogue"))


def _first_checkpoint(plan: Plan) -> Memory:
    origin = load_memory(plan.memory)
    Executor(origin).close()
    fixed: list[Layer] = [] if plan.cerebellum_rounds else ["cerebellum"]
    return origin.fork(_AUTHOR).freeze(_AUTHOR, fixed)


def _this_run(memory: Memory) -> Iterator[Record]:
    """Its records, the latest first."""
    return takewhile(lambda record: record.event != "fork", reversed(memory.records))


class _Run:
    def __init__(
        self,
        bench: Bench,
        catalogue_sha256: str,
        context: Context,
        roles: Roles,
        folder: RunFolder,
        on_progress: OnProgress,
    ) -> None:
        self._plan = context.plan
        self._folder = folder
        self._roles = Guarded(roles)
        self._on_progress = on_progress
        self._sampler = Sampler(self._plan.seed)
        self._curve = Curve(bench, roles.evaluator, context, folder)
        self.trials = Trials(
            bench,
            self._roles,
            context.max_force,
            folder.trials,
            roles.actor,
            self.tell,
            self._plan.randomization,
        )
        self._survey = Trials(  # with no model, and outside the budget of episodes
            bench,
            NoVerifier(context),
            context.max_force,
            folder.survey_trials,
            on_episode=lambda: self.trials.afford(0),
            randomization=self._plan.randomization,
        )
        self._court = Court(
            self._roles, self.trials, self._sampler, catalogue_sha256, self._plan.scenes
        )
        self._foreseen = episodes_foreseen(self._plan)
        self._sought, self._seeking_since = 0.0, math.inf
        self._position = folder.positions()[-1]
        self.memory = folder.load(self._position)
        freezes = (record for record in _this_run(self.memory) if record.event == "freeze")
        self.stopped = next((record.reason for record in freezes), "")

    def to_the_end(self) -> Memory:
        plan = self._plan
        if self.stopped:
            self.tell(
                f"the cerebellum was frozen early ({self.stopped}); "
                "to train it further, start a new run from this one's result"
            )
        if not self._position.decisions and not self._curve.has(self._position.rounds, self.memory):
            self._measure(self._position.rounds)
        if self._position.rounds < plan.cerebellum_rounds:
            # A new skill comes with its Brain entries, and its search would only begin again.
            share = _CEREBELLUM_SHARE if plan.brain_rounds and not self._foreseen else 1.0
            self._stage("cerebellum", plan.cerebellum_rounds, share)
        if plan.brain_rounds:
            if self._position.rounds < plan.cerebellum_rounds:  # its share of a budget is spent
                self._finish_round(plan.cerebellum_rounds, self.stopped)
            self._stage("brain", len(plan.schedule), 1.0)
        result = self.memory.freeze(_AUTHOR)
        self._folder.save_result(result)
        self.tell(f"froze the result after {counted(len(self.trials), 'episode')}")
        with self._within_budget():
            self._measure(min(self._position.rounds + 1, len(plan.schedule)))
            self._curve.film(result)
        return result

    def _stage(self, layer: Layer, last_round: int, share: float) -> None:
        budget = self._plan.budget
        episodes, minutes = budget.episodes or math.inf, budget.minutes or math.inf
        self.trials.cap(share * episodes, share * minutes * 60)
        with self._within_budget():
            while self._position.rounds < last_round:
                self._round(layer)
                self._finish_round(self._position.rounds + 1)

    def _finish_round(self, rounds: int, cut_short: str = "") -> None:
        if rounds == self._plan.cerebellum_rounds:
            self.memory = self.memory.freeze(_AUTHOR, ["cerebellum"], cut_short)
            self.tell("froze the cerebellum")
        self._advance(Position(rounds))
        self._measure(rounds)

    def _round(self, layer: Layer) -> None:
        index, plan = self._position.rounds, self._plan
        if is_finished(self.memory, plan.scenes):
            return
        numbers = range(index * plan.rollouts, (index + 1) * plan.rollouts)
        frames = plan.proposer != "search" or plan.verifier == "model"
        episodes = [
            replace(self._sampler.training(scene, number), frames=frames)
            for scene in plan.scenes
            for number in numbers
        ]
        count = counted(len(episodes), "episode")
        self.tell(f"round {index + 1} of {len(plan.schedule)}, {layer}: {count}")
        results = self.trials.run(self._folder.load(Position(index)), episodes)
        causes = Counter(trial.diagnosis.cause for trial in results if trial.diagnosis)
        tally = "".join(f", {count} {cause}" for cause, count in causes.most_common())
        self.tell(f"{sum(trial.good for trial in results)} succeeded{tally}")
        working = {trial.episode.scene: trial.episode for trial in results if trial.good}
        failed = [trial.episode for trial in results if not trial.good or trial.diagnosis]
        studied = list(dict.fromkeys([*failed, *working.values()]))
        good = [trial.episode for trial in results if trial.good]
        while self._position.decisions < plan.proposals and self._decide(layer, studied, good):
            self._advance(Position(index, self._position.decisions + 1))
            decision = self.memory.records[-1]
            self.tell(
                f"{'admitted' if decision.event == 'admit' else 'rejected'}, {decision.reason}"
            )
            if is_finished(self.memory, plan.scenes):
                self.tell("each task has a new skill that has not failed, so no round is left")
                return

    def _decide(self, layer: Layer, episodes: list[Episode], good: list[Episode]) -> bool:
        """False if the Proposer is out of ideas."""
        raise_if_cancelled()
        results = self.trials.run(self.memory, episodes)
        try:
            with self._seeking():
                proposal = self._roles.propose(self.memory.copy(), layer, [*results], self.trials)
        except Skill2RealError as error:
            if error.code not in _NO_PROPOSAL:
                raise
            self.tell(f"no proposal: {error.message}")
            return False
        if proposal is None:
            return False
        self.tell(f"proposed {proposal.summary} ({proposal.diagnosis})")
        # What works today comes first, and what earlier generations mastered last.
        earlier = mastered(self.memory)
        known = [*(t.episode for t in results if t.good), *good, *earlier]
        scenes, keep = self._plan.scenes, self._plan.keep
        others = unguarded(earlier, scenes) if keep is None else keep
        others = [scene for scene in others if scene not in scenes]
        kept = Surveyed(regression_set(known), self.memory, others, self._survey)
        is_added = proposal.is_ability and self.memory.files.keys().isdisjoint(proposal.files)
        only = None if is_added and self._plan.brain_rounds else layer
        self.memory = self._court.decide(self.memory, proposal, only, kept)
        return True

    @contextmanager
    def _seeking(self) -> Iterator[None]:
        self._seeking_since = time.monotonic() if self._foreseen else math.inf
        try:
            yield
        finally:
            self._sought, self._seeking_since = self._seconds_sought(), math.inf

    def _seconds_sought(self) -> float:
        return self._sought + max(0.0, time.monotonic() - self._seeking_since)

    def _advance(self, position: Position) -> None:
        self._folder.save(position, self.memory)
        self._position = position

    def _measure(self, rounds: int) -> None:
        with self._within_budget():
            if point := self._curve.measure(rounds, self.memory, len(self.trials)):
                successes = sum(result.success for result in point.results)
                self.tell(
                    f"checkpoint {rounds}: {successes} of {len(point.results)} unseen episodes"
                )

    @contextmanager
    def _within_budget(self) -> Iterator[None]:
        try:
            yield
        except Skill2RealError as error:
            if error.code != ErrorCode.BUDGET_SPENT:
                raise
            self.stopped = error.message
            self.tell(f"stopping early: {error.message}")

    def tell(self, event: str = "") -> None:
        rounds = len(self._plan.schedule)
        under_way = min(self._position.rounds + 1, rounds)
        forecast = self._foreseen, self._seconds_sought(), math.isfinite(self._seeking_since)
        self._on_progress(Progress(event, under_way, rounds, len(self.trials), *forecast))
