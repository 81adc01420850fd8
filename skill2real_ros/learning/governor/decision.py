"""From a proposal to a line in the ledger. The rules of form here hold under any Governor."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.learning.governor.retries import retry_of
from skill2real_ros.learning.roles import Case, Governor, Pairs, Proposal, Trials, Verdict
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.memory.entry import Layer, invalid_memory
from skill2real_ros.memory.ledger import Change, Pair, Record
from skill2real_ros.memory.memory import MAX_ENTRY_BYTES, Memory
from skill2real_ros.suites.registry import load_task

KEPT_PER_TASK = 2  # episodes in a regression set


@dataclass(frozen=True)
class Court:
    governor: Governor
    trials: Trials
    sampler: Sampler
    catalogue_sha256: str
    scenes: Sequence[str] = ()  # the only tasks that a proposal may name; empty for any
    episodes_spent: Callable[[], int | None] = lambda: None  # by an experiment

    def decide(
        self,
        parent: Memory,
        proposal: Proposal,
        layer: Layer | None,
        regression_set: Sequence[Episode],
    ) -> Memory:
        """The candidate if it is admitted, or else the parent; either way with a new record.

        With no `layer`, the proposal may change any that is not frozen.
        """
        candidate = Memory(parent.files).with_files(proposal.files)
        try:
            candidate = well_formed(parent, proposal, layer)
            proposal = replace(proposal, scenes=self._checked(proposal.scenes))
        except Skill2RealError as error:
            verdict = Verdict(False, error.message)
        else:
            verdict = self._judged(parent, candidate, proposal, regression_set)
        changes = {
            _plain(path): Change(before=change.before, after=change.after and _plain(change.after))
            for path, change in parent.changes_to(candidate).items()
        }
        record = Record(
            event="admit" if verdict.admit else "reject",
            author=_plain(proposal.author),
            summary=_plain(proposal.summary),
            kind=proposal.kind,
            diagnosis=_plain(proposal.diagnosis),
            reason=_plain(verdict.reason),
            review=_plain(verdict.review),
            parent_sha256=parent.sha256,
            result_sha256=candidate.sha256,
            catalogue_sha256=self.catalogue_sha256,
            randomization=self.trials.randomization,
            changes=changes,
            episodes_spent=self.episodes_spent(),
            validation=_stored(verdict.validation),
            regression=_stored(verdict.regression),
        )
        return (candidate if verdict.admit else parent).with_record(record)

    def _judged(
        self, parent: Memory, candidate: Memory, proposal: Proposal, known: Sequence[Episode]
    ) -> Verdict:
        retry = retry_of(parent, candidate, proposal)
        restored = [scene for scene in retry.restored if _still_exists(Episode(scene, 0))]
        proposal = replace(proposal, scenes=[*restored, *proposal.scenes])
        kept = _Joined(known, _runnable(retry.lost))
        fresh, standard = (partial(self.sampler.validation, s) for s in (candidate.sha256, ""))
        case = Case(parent.copy(), candidate.copy(), proposal, kept, fresh, standard)
        verdict = self.governor.judge(case, self.trials)
        return replace(verdict, reason=verdict.reason + retry.note)

    def _checked(self, scenes: Sequence[str]) -> list[str]:
        for scene in scenes:
            if self.scenes and scene not in self.scenes:
                raise invalid_memory(f"it names {scene[:200]!r}, which is not a task of this run")
        return list(dict.fromkeys(load_task(scene).scene for scene in scenes))


@dataclass(frozen=True)
class _Joined(Sequence[Episode]):
    """`first` may be a survey, which runs only when it is read."""

    first: Sequence[Episode]
    more: Sequence[Episode]

    @cached_property
    def _episodes(self) -> list[Episode]:
        return list(dict.fromkeys([*self.first, *self.more]))

    def __getitem__(self, index: Any) -> Any:
        return self._episodes[index]

    def __len__(self) -> int:
        return len(self._episodes)


def well_formed(parent: Memory, proposal: Proposal, layer: Layer | None) -> Memory:
    """The candidate. Raises, with the reason, if no episode is needed to refuse it."""
    candidate = parent.with_files(proposal.files)
    for path in parent.changes_to(candidate):
        if layer and not path.startswith(f"{layer}/"):
            raise invalid_memory(f"wrong layer: only the {layer} may change, and not {path}")
    if candidate.sha256 == parent.sha256:
        raise invalid_memory("it changes nothing")
    if not proposal.scenes:
        raise invalid_memory("it names no task to be validated on")
    Executor(candidate).close()
    return candidate


def mastered(memory: Memory) -> list[Episode]:
    """From the ledger, the latest episode that an admitted change won or kept, for each task."""
    latest = {
        pair.scene: Episode(pair.scene, pair.state, pair.placement)
        for record in memory.standing
        for pair in (*record.regression, *record.validation)
        if pair.candidate and not pair.fault
    }
    return _runnable(latest.values())


def regression_set(known: Iterable[Episode]) -> list[Episode]:
    """The first few distinct episodes of each task."""
    tasks: dict[str, dict[tuple[int, int], Episode]] = {}
    for episode in known:
        tasks.setdefault(episode.scene, {}).setdefault((episode.state, episode.placement), episode)
    return [episode for own in tasks.values() for episode in [*own.values()][:KEPT_PER_TASK]]


def _runnable(episodes: Iterable[Episode]) -> list[Episode]:
    return [
        replace(episode, time_limit=load_task(episode.scene).time_limit)
        for episode in episodes
        if _still_exists(episode)
    ]


def _still_exists(episode: Episode) -> bool:
    """A memory may have been trained on task files that this machine lacks."""
    try:
        load_task(episode.scene).require_state(episode.state)
    except Skill2RealError:
        return False
    return True


def _plain(text: str) -> str:
    """What a ledger can hold of a role's text. No entry that loads is cut short."""
    return text[:MAX_ENTRY_BYTES].encode(errors="replace").decode()


def _stored(pairs: Pairs) -> list[Pair]:
    return [
        Pair(
            scene=before.episode.scene,
            state=before.episode.state,
            placement=before.episode.placement,
            fault=before.episode.fault,
            parent=before.good,
            candidate=after.good,
        )
        for before, after in pairs
    ]
