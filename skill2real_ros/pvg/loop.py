"""Cerebellum rounds: roll out, diagnose, propose, judge. Then freeze."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from skill2real_ros.api.checks import invalid
from skill2real_ros.config import Cell
from skill2real_ros.evaluation.episode import Bench, Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.files import sha256
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.perception.catalogue import load_catalogue
from skill2real_ros.pvg.governor import Governor
from skill2real_ros.pvg.proposal import Proposer
from skill2real_ros.pvg.run_folder import Plan, open_run
from skill2real_ros.pvg.search import SearchProposer
from skill2real_ros.pvg.trials import Trials
from skill2real_ros.sim.tasks import Task, load_task

TRAINING_STATES = range(20)
VALIDATION_STATES = range(20, 30)
_AUTHOR = "trainer"


@dataclass(frozen=True)
class TrainingResult:
    memory: str  # its folder
    memory_sha256: str
    admitted: int
    rejected: int


@dataclass(frozen=True)
class Sampler:
    """Draws training and validation episodes. The two never share a placement."""

    tasks: Mapping[str, Task]
    seed: int

    def training(self, scene: str, number: int) -> Episode:
        stored = self.seed == 0 and number < min(len(TRAINING_STATES), self._states(scene))
        placement = 0 if stored else 2 * self._draw(scene, number) + 2
        return self._episode(scene, TRAINING_STATES, number, placement)

    def validation(self, scene: str, candidate: str, number: int) -> Episode:
        placement = 2 * self._draw(scene, candidate, number) + 1
        return self._episode(scene, VALIDATION_STATES, number, placement)

    def _episode(self, scene: str, states: range, number: int, placement: int) -> Episode:
        return Episode(scene, states[number % len(states)] % self._states(scene), placement)

    def _states(self, scene: str) -> int:
        stored = self.tasks[scene].states
        return VALIDATION_STATES.stop if stored is None else len(stored)

    def _draw(self, *key: object) -> int:
        return int(sha256(repr((self.seed, *key)))[:7], 16)


def train(
    bench: Bench,
    cell: Cell,
    plan: Plan,
    start: str | Path,
    out: Path,
    resume: bool = False,
    report: Callable[[str], None] = lambda _: None,
) -> TrainingResult:
    """A run is a function of its plan, so a resumed one ends as an unbroken one would."""
    origin = load_memory(start)
    Executor(origin).close()
    sampler = Sampler({task.scene: task for task in map(load_task, plan.scenes)}, plan.seed)
    trials = Trials(bench, cell.max_force)
    catalogue = load_catalogue(cell.catalogue).sha256
    governor = Governor(trials, sampler.validation, plan.max_pairs, catalogue)

    with open_run(out, plan, resume) as folder:
        done, memory = folder.latest() or (0, origin.fork(_AUTHOR))
        if memory.parent != origin.sha256:
            raise invalid(f"the run in {out} started from another memory")
        for index in range(done, plan.rounds):
            numbers = range(index * plan.rollouts, (index + 1) * plan.rollouts)
            episodes = [sampler.training(scene, n) for scene in sampler.tasks for n in numbers]
            report(f"round {index + 1} of {plan.rounds}: {len(episodes)} training episodes")
            memory = _round(memory, episodes, plan, SearchProposer(trials), governor, report)
            folder.checkpoint(index + 1, memory)
        memory = memory.freeze(_AUTHOR)
        if not folder.result.exists():
            save_memory(memory, folder.result)
    report(f"froze the result after running {len(trials)} episodes")
    events = Counter(record.event for record in memory.records[len(origin.records) :])
    return TrainingResult(str(folder.result), memory.sha256, events["admit"], events["reject"])


def _round(
    memory: Memory,
    episodes: list[Episode],
    plan: Plan,
    proposer: Proposer,
    governor: Governor,
    report: Callable[[str], None],
) -> Memory:
    results = governor.trials.run(memory, episodes)
    failures = [trial for trial in results if trial.diagnosis]
    causes = Counter(trial.diagnosis.cause for trial in results if trial.diagnosis)
    tally = "".join(f", {count} {cause}" for cause, count in causes.most_common())
    report(f"{len(results) - len(failures)} succeeded{tally}")
    # One episode of each task that works today.
    regression_set = {t.episode.scene: t.episode for t in results if not t.diagnosis}

    for _ in range(plan.proposals):
        retried = governor.trials.run(memory, [trial.episode for trial in failures])
        failures = [trial for trial in retried if trial.diagnosis]
        if not (proposal := proposer.propose(memory, "cerebellum", failures)):
            break
        report(f"proposed {proposal.summary}, for {proposal.diagnosis}")
        memory = governor.review(memory, proposal, "cerebellum", list(regression_set.values()))
        decision = memory.records[-1]
        report(f"{'admitted' if decision.event == 'admit' else 'rejected'}, {decision.reason}")
    return memory
