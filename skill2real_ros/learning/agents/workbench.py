"""The loop for a Proposer outside the process: a person, or an agent with tools."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

from skill2real_ros.config import Cell
from skill2real_ros.config.randomization import Randomization
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256
from skill2real_ros.evaluation.episode import Bench, Episode
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.agents.allowance import Allowance
from skill2real_ros.learning.agents.drafts import Files
from skill2real_ros.learning.baseline import Surveyed, unguarded
from skill2real_ros.learning.governor.decision import Court, mastered
from skill2real_ros.learning.governor.paired import NoGovernor, PairedGovernor
from skill2real_ros.learning.governor.regression import OnStage
from skill2real_ros.learning.roles import Context, Governor, Proposal, Trial, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.shelf import Shelf
from skill2real_ros.learning.training_config import Budget, Plan
from skill2real_ros.learning.trials import OnTrial
from skill2real_ros.learning.verifier import NoVerifier, RuleVerifier
from skill2real_ros.memory.entry import LAYERS, Layer, invalid_memory
from skill2real_ros.memory.ledger import Pair, Record
from skill2real_ros.memory.memory import MAX_ENTRY_BYTES, Memory
from skill2real_ros.memory.store import editing, update_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.suites.registry import load_task

MAX_EPISODES = 10_000
_MAX_FILES = 200
_MAX_WORDING = 4000  # characters of an author, a summary or a diagnosis
_REGRESSION_START = 200_000  # so that they are none of the Governor's own episodes


@dataclass(frozen=True)
class Terms:
    """How a proposal is judged."""

    layer: Layer | None = None  # the only one that may change
    max_pairs: int = Plan().max_pairs
    keep: Sequence[str] = ()  # tasks that must go on working, besides those in the ledger
    keep_episodes: int = 1  # of each
    among: Sequence[str] = ()  # the only tasks that a survey may try; empty for the whole suite
    regression_pairs: int = Plan().regression_pairs


def training_episodes(
    scenes: Sequence[str],
    states: Sequence[int],
    placements: int = 0,
    seed: int = 0,
    fault: Fault = "",
) -> list[Episode]:
    """Each state as it is stored or, with `placements`, with that many new ones."""
    allowed = min((load_task(scene).training_states for scene in scenes), key=len, default=range(1))
    if scenes and (strays := [state for state in states if state not in allowed]):
        raise invalid(
            f"attempts use states 0-{allowed[-1]}, not {strays[0]}: "
            "the rest are kept for validation and evaluation"
        )
    if not 0 < len(scenes) * len(states) * max(1, placements) <= MAX_EPISODES:
        raise invalid(f"an attempt has 1 to {MAX_EPISODES:,} episodes")
    if seed and not placements:
        raise invalid("a seed is for new placements; ask for some")
    if placements:
        sampler = Sampler(seed + 1)  # seed 0 would begin with the stored placements
        numbers = [s + n * len(allowed) for s in states for n in range(placements)]
        episodes = [sampler.training(scene, number) for scene in scenes for number in numbers]
    else:
        for scene in scenes:
            load_task(scene).require_state(max(states))
        limits = {scene: load_task(scene).time_limit for scene in scenes}
        episodes = [Episode(s, state, time_limit=limits[s]) for s in scenes for state in states]
    return [replace(episode, frames=True, fault=fault) for episode in dict.fromkeys(episodes)]


def overlaid(memory: Memory, files: Files) -> Memory:
    """For trying only, so frozen layers are no obstacle. Raises if it does not type-check."""
    _require_modest(files)
    tried = replace(memory, frozen=frozenset()).with_files(files)
    Executor(tried).close()
    return tried


@contextmanager
def open_for_changes(name_or_path: str | Path) -> Iterator[tuple[Memory, Path]]:
    """A memory whose ledger accounts for its files, locked for the length of the block."""
    with editing(name_or_path) as (memory, folder):
        if memory.frozen == set(LAYERS):
            raise Skill2RealError(
                ErrorCode.MEMORY_FROZEN,
                f"{name_or_path} is frozen; run `skill2real memory fork {name_or_path} FOLDER` "
                "and use FOLDER",
            )
        if memory.records and memory.sha256 != _hash_after(memory.records[-1]):
            raise invalid_memory(
                f"{folder} was edited by hand: its entries are not those that its ledger ends "
                "with. Undo the edits and make them in a draft, or `memory fork` it to begin a "
                "new generation from the files as they are, which counts as unvalidated"
            )
        yield memory, folder


@dataclass(frozen=True)
class Workshop:
    bench: Bench
    cell: Callable[[str], Cell]  # of a scene
    on_episode: Callable[[], None] = lambda: None
    randomization: Randomization | None = None
    on_stage: OnStage = lambda _words, _episodes: None

    def attempt(
        self, memory: Memory, episodes: Sequence[Episode], on_trial: OnTrial = lambda _: None
    ) -> list[Trial]:
        allowance = Allowance(memory)
        allowance.require_tasks(dict.fromkeys(episode.scene for episode in episodes))
        context = Context(Plan(), Path(), self.cell(episodes[0].scene).max_force)
        trials = self._trials(context, allowance)
        self.on_stage("attempt", len(episodes))
        done = trials.run(memory, episodes, lambda trial: on_trial(_timed_from_its_start(trial)))
        return list(map(_timed_from_its_start, done))

    def propose(self, memory: Memory, folder: Path, proposal: Proposal, terms: Terms) -> Memory:
        """Judge, and store the decision. `memory` and `folder` are from `open_for_changes`."""
        _require_modest(proposal.files)
        for name in ("author", "summary", "diagnosis"):
            if len(getattr(proposal, name)) > _MAX_WORDING:
                raise invalid(f"the {name} has more than {_MAX_WORDING:,} characters")
        if not proposal.author.strip() or not proposal.summary.strip():
            raise invalid("a proposal needs an author and a summary")
        cells = [self.cell(scene) for scene in proposal.scenes]
        allowance = Allowance(memory)
        allowance.require_tasks([*proposal.scenes, *terms.keep])
        experiment = allowance.experiment
        budget = Budget(episodes=experiment.episodes if experiment else None)
        plan = Plan(
            max_pairs=terms.max_pairs, regression_pairs=terms.regression_pairs, budget=budget
        )
        among = (experiment.tasks if experiment else []) or terms.among
        context = Context(plan, folder, cells[0].max_force)
        proposal = replace(proposal, scenes=_suites_in_turn(proposal.scenes))
        sampler = Sampler()
        fresh = [
            sampler.validation("", scene, _REGRESSION_START + number)
            for scene in terms.keep
            for number in range(terms.keep_episodes)
        ]
        known = sorted([*mastered(memory), *fresh], key=lambda episode: episode.scene)
        unknown = [] if terms.keep else unguarded(known, proposal.scenes, among)
        trials = self._trials(context, allowance, Shelf(folder, self.cell))
        # A surveyed task takes one episode, and then at most the candidate's.
        governor: Governor = PairedGovernor(context, self.on_stage, 2 * (len(known) + len(unknown)))
        if experiment and not experiment.governor:
            governor = NoGovernor(context)
        catalogues = _catalogues_sha256(cells)
        court = Court(governor, trials, sampler, catalogues, (), lambda: allowance.spent)
        regression_set = Surveyed(known, memory, unknown, trials)
        decided = court.decide(memory, proposal, terms.layer, regression_set)
        update_memory(decided, folder, memory.sha256)
        return decided

    def _trials(self, context: Context, allowance: Allowance, shelf: Shelf | None = None) -> Trials:
        def on_episode() -> None:
            allowance.spend()
            self.on_episode()

        is_blind = allowance.experiment and not allowance.experiment.verifier
        verifier = NoVerifier(context) if is_blind else RuleVerifier(context)
        return Trials(
            self.bench,
            verifier,
            context.max_force,
            on_episode=on_episode,
            randomization=self.randomization,
            shelf=shelf,
            require=allowance.require,
        )


def last_decision(memory: Memory) -> dict[str, Any]:
    """With counts by task, and no more of the validation episodes than the ledger has."""
    record = memory.records[-1]
    return {
        "admitted": record.event == "admit",
        "reason": record.reason,
        "changed": list(record.changes),
        "memory_sha256": memory.sha256,
        "candidate_sha256": record.result_sha256,
        "validation": by_task(record.validation),
        "regression": by_task(record.regression),
    } | Allowance(memory).facts


def by_task(pairs: Sequence[Pair]) -> list[dict[str, Any]]:
    """How many of each task's pairs the parent and the candidate succeeded in."""
    return [
        {
            "scene": scene,
            "pairs": count,
            "parent": sum(pair.parent for pair in pairs if pair.scene == scene),
            "candidate": sum(pair.candidate for pair in pairs if pair.scene == scene),
        }
        for scene, count in Counter(pair.scene for pair in pairs).items()
    ]


def _suites_in_turn(scenes: Sequence[str]) -> list[str]:
    """So that a validation with fewer pairs than tasks still meets every suite."""
    suites: dict[str, list[str]] = {}
    for scene in scenes:
        suites.setdefault(scene.rpartition(":")[0], []).append(scene)
    return [scene for turn in zip_longest(*suites.values()) for scene in turn if scene]


def _catalogues_sha256(cells: Sequence[Cell]) -> str:
    """The one catalogue's hash, or a hash of those of several."""
    hashes = sorted({load_catalogue(name).sha256 for name in {cell.catalogue for cell in cells}})
    return hashes[0] if len(hashes) == 1 else sha256(" ".join(hashes))


def _timed_from_its_start(trial: Trial) -> Trial:
    """The driver's clock runs on between episodes. A step has time 0 until that clock is read."""
    times = [*(frame.time for frame in trial.frames), *(s.time for s in trial.steps if s.time)]
    start = min(times, default=0.0)
    steps = [replace(step, time=max(0.0, round(step.time - start, 3))) for step in trial.steps]
    frames = [f.model_copy(update={"time": round(f.time - start, 3)}) for f in trial.frames]
    return trial.model_copy(update={"steps": steps, "frames": frames})


def _hash_after(record: Record) -> str:
    return record.parent_sha256 if record.event == "reject" else record.result_sha256


def _require_modest(files: Files) -> None:
    """Even a rejected text stays in the ledger for good."""
    if len(files) > _MAX_FILES:
        raise invalid(f"a draft changes at most {_MAX_FILES} files")
    for path, text in files.items():
        if len(path) + len(text or "") > MAX_ENTRY_BYTES + 100:
            raise invalid(f"{path[:100]}: larger than the limit of {MAX_ENTRY_BYTES:,} bytes")
