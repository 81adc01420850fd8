"""The search Proposer: no model. Led by the diagnosis, it tries what the entries declare."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.edits import Split, Tuning, find_split, tunings
from skill2real_ros.pvg.roles import Context, Proposal, Trial, Trials

_FIRST_SCREEN = 2  # failed episodes that every value is tried on
_FULL_SCREEN = 6  # and that the most hopeful are tried on
_FINALISTS = 3
_MIN_FAILURES = 2  # a rarer cause would not give the Governor enough wins


@dataclass(frozen=True)
class _Draft:
    edits: tuple[Tuning | Split, ...]
    memory: Memory
    size: float = 0.0

    def then(self, tuning: Tuning) -> "_Draft":
        return _Draft((*self.edits, tuning), tuning.applied(self.memory), self.size + tuning.size)


class SearchProposer:
    def __init__(self, context: Context) -> None:
        pass

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        """Takes causes from the commonest down, and returns the first change that mends any."""
        search = _Search(memory, layer, trials)
        groups = sorted(_by_cause(results).items(), key=lambda group: -len(group[1]))
        failed = sum(len(failures) for _, failures in groups)
        for cause, failures in groups:
            if len(failures) < min(_MIN_FAILURES, failed):
                break
            sample = _spread(failures, _FULL_SCREEN)
            if draft := search.remedy(cause, sample):
                draft = search.narrowed(draft, sample, [t for t in results if t.good])
                after = trials.run(draft.memory, [trial.episode for trial in sample])
                helped = [trial.episode.scene for trial in after if trial.good]
                return Proposal(
                    author="search",
                    summary="; ".join(map(str, draft.edits)),
                    diagnosis=f"{len(failures)} episodes: {failures[0].diagnosis or 'failed'}",
                    files={
                        p: change.after for p, change in memory.changes_to(draft.memory).items()
                    },
                    scenes=list(dict.fromkeys(helped or [t.episode.scene for t in sample])),
                )
        return None


class _Search:
    def __init__(self, memory: Memory, layer: Layer, trials: Trials) -> None:
        self._memory = memory
        self._layer = layer
        self._trials = trials
        this_run = takewhile(lambda record: record.event != "fork", reversed(memory.records))
        self._refused = [r.summary for r in this_run if r.parent_sha256 == memory.sha256]

    def remedy(self, cause: str, failures: list[Trial]) -> _Draft | None:
        """One change or, if that only moves the failure to a later stage, two."""
        few = failures[:_FIRST_SCREEN]
        start = _Draft((), self._memory)
        screened = self._screen(start, cause, few)
        if cause and not any(trial.good for _, after in screened for trial in after):
            further = [(draft, after) for draft, after in screened if _advance(few, after) > 0]
            if further:
                start, after = max(further, key=lambda f: (_advance(few, f[1]), -f[0].size))
                next_cause = max(
                    (t.diagnosis for t in after if t.diagnosis), key=lambda d: d.progress
                )
                screened = self._screen(start, next_cause.cause, few)
        hopeful = sorted(
            (pair for pair in screened if _successes(pair[1])),
            key=lambda pair: (-_successes(pair[1]), pair[0].size),
        )
        finalists = [draft for draft, _ in hopeful[:_FINALISTS]]
        results = self._run(finalists, failures)
        ranked = [
            (_successes(r), -d.size, -i)
            for i, (d, r) in enumerate(zip(finalists, results, strict=True))
        ]
        if not ranked or max(ranked)[0] < min(_MIN_FAILURES, len(failures) - 1):
            return None  # any change reshuffles a marginal episode or so
        return finalists[ranked.index(max(ranked))]

    def narrowed(self, draft: _Draft, failures: list[Trial], successes: list[Trial]) -> _Draft:
        """If the draft breaks episodes that work, confine its first change to where it helps."""
        [after_failures], [after_successes] = (
            self._run([draft], ts) for ts in (failures, successes)
        )
        mended = [trial for trial in after_failures if trial.good]
        broken = [old for old, new in zip(successes, after_successes, strict=True) if not new.good]
        first, *rest = draft.edits
        assert isinstance(first, Tuning)
        if not (split := find_split(self._memory, first, mended, broken)):
            return draft
        memory = split.applied(self._memory)
        for edit in rest:
            memory = edit.applied(memory)
        return _Draft((split, *rest), memory)

    def _screen(
        self, start: _Draft, cause: str, few: list[Trial]
    ) -> list[tuple[_Draft, list[Trial]]]:
        """A parameter whose best value was rejected rests until the memory has changed."""
        taken = [*self._refused, *map(str, start.edits)]
        drafts = [
            start.then(tuning)
            for tuning in tunings(start.memory, self._layer, cause)
            if not any(f"{tuning.entry}: {tuning.name} " in summary for summary in taken)
        ]
        return list(zip(drafts, self._run(drafts, few), strict=True))

    def _run(self, drafts: list[_Draft], trials: list[Trial]) -> list[list[Trial]]:
        return self._trials.run_each([d.memory for d in drafts], [t.episode for t in trials])


def _by_cause(results: Sequence[Trial]) -> dict[str, list[Trial]]:
    """With no Verifier, every failure has the empty cause."""
    groups = defaultdict(list)
    for trial in results:
        if not trial.good:
            groups[trial.diagnosis.cause if trial.diagnosis else ""].append(trial)
    return groups


def _spread(failures: list[Trial], most: int) -> list[Trial]:
    """Tasks in turn, starting with those that fail most."""
    by_task = defaultdict(list)
    for trial in failures:
        by_task[trial.episode.scene].append(trial)
    turns = zip_longest(*sorted(by_task.values(), key=len, reverse=True))
    return [trial for turn in turns for trial in turn if trial][:most]


def _successes(trials: list[Trial]) -> int:
    return sum(trial.good for trial in trials)


def _advance(before: list[Trial], after: list[Trial]) -> int:
    """How many episodes fail at a later stage than they did, less those that fail earlier."""
    stages = [
        (old.diagnosis.progress, new.diagnosis.progress)
        for old, new in zip(before, after, strict=True)
        if old.diagnosis and new.diagnosis
    ]
    return sum((new > old) - (new < old) for old, new in stages)
