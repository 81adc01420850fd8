"""The search Proposer: no model. Led by the diagnosis, it tries other values, or writes a skill."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from skill2real_ros.core.files import sha256
from skill2real_ros.learning.invention.inventor import Inventor
from skill2real_ros.learning.proposers.edits import Split, Tuning, find_split, renumberings, tunings
from skill2real_ros.learning.roles import Context, Proposal, Trial, Trials
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory

_FIRST_SCREEN = 2  # failed episodes that every value is tried on
_FULL_SCREEN = 6  # and that the most hopeful are tried on
_FINALISTS = 3
_NUMBERS = 6  # of those in the code, that are tried where no declared value helps
_UNTRIED = ("question", "refused")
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
        self._fewest = min(_MIN_FAILURES, context.plan.rollouts)
        self._inventor = Inventor(context)

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        """Takes failures from the commonest down, and returns the first change that mends any.

        A task that no operator reaches gets a new skill first.
        """
        if proposal := self._inventor.propose(memory, layer, results, trials):
            return proposal
        search, hopeless = _Search(memory, layer, trials), self._inventor.hopeless
        # No number will mend words that are not understood.
        results = [
            t for t in results if t.episode.scene not in hopeless or t.verdict not in _UNTRIED
        ]
        for failures in sorted(_alike(results), key=len, reverse=True):
            sample = _spread(failures, _FULL_SCREEN)
            if len(failures) >= self._fewest and (draft := search.remedy(sample)):
                draft = search.narrowed(draft, sample, [t for t in results if t.good])
                after = trials.run(draft.memory, [trial.episode for trial in sample])
                helped = [trial for trial in after if trial.good] or sample
                changes = memory.changes_to(draft.memory)
                return Proposal(
                    author="search",
                    summary="; ".join(map(str, draft.edits)),
                    diagnosis=f"{len(failures)} episodes: {failures[0].diagnosis or 'failed'}",
                    files={path: change.after for path, change in changes.items()},
                    scenes=list(dict.fromkeys(trial.episode.scene for trial in helped)),
                )
        return None


class _Search:
    def __init__(self, memory: Memory, layer: Layer, trials: Trials) -> None:
        self._memory = memory
        self._layer = layer
        self._trials = trials
        this_run = takewhile(lambda record: record.event != "fork", reversed(memory.records))
        self._refused = [r.summary for r in this_run if r.parent_sha256 == memory.sha256]

    def remedy(self, failures: list[Trial]) -> _Draft | None:
        """The draft that mends most of the failures, and among equals the smallest."""
        first, second = failures[:_FIRST_SCREEN], failures[_FIRST_SCREEN : 2 * _FIRST_SCREEN]
        finalists = self._hopeful(first)
        if not finalists and {t.episode.scene for t in second} - {t.episode.scene for t in first}:
            finalists = self._hopeful(second)
        finalists = finalists or self._renumbered(first)
        mended = map(_successes, self._run(finalists, failures))
        ranked = sorted(zip(mended, finalists, strict=True), key=lambda r: (-r[0], r[1].size))
        # Any change reshuffles a marginal episode or so.
        enough = ranked and ranked[0][0] >= min(_MIN_FAILURES, len(failures) - 1)
        return ranked[0][1] if enough else None

    def _hopeful(self, few: list[Trial]) -> list[_Draft]:
        """Single changes that mend any or, if some only move the failure on, pairs of changes."""
        screened = self._screen(_Draft((), self._memory), few)
        further = [(draft, after) for draft, after in screened if _advance(few, after) > 0]
        if further and not any(_successes(after) for _, after in screened):
            start, after = max(further, key=lambda pair: (_advance(few, pair[1]), -pair[0].size))
            screened = self._screen(start, sorted(after, key=_stage, reverse=True))
        screened.sort(key=lambda pair: (-_successes(pair[1]), pair[0].size))
        return [draft for draft, after in screened[:_FINALISTS] if _successes(after)]

    def _renumbered(self, few: list[Trial]) -> list[_Draft]:
        """Changes to a few of the numbers in the code, first where the failure struck.

        The episode decides which, so that later rounds try others.
        """
        struck = few[0].diagnosis.skill if few[0].diagnosis else ""
        numbers = [
            own
            for own in renumberings(self._memory, self._layer, few[0].functions)
            if own and not any(f"{own[0].entry}: {own[0].name} " in s for s in self._refused)
        ]
        numbers.sort(key=lambda own: (own[0].entry != struck, sha256(f"{few[0].episode}{own[0]}")))
        drafts = [_Draft((), self._memory).then(new) for own in numbers[:_NUMBERS] for new in own]
        mended = zip(drafts, map(_successes, self._run(drafts, few[:1])), strict=True)
        return sorted((draft for draft, count in mended if count), key=lambda d: d.size)[
            :_FINALISTS
        ]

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

    def _screen(self, start: _Draft, few: list[Trial]) -> list[tuple[_Draft, list[Trial]]]:
        """Try the parameters that bear on the first one's cause, in the entries that ran.

        A parameter whose best value was rejected rests until the memory has changed.
        """
        taken = [*self._refused, *map(str, start.edits)]
        ran = {name for trial in few for name in trial.functions}
        drafts = [
            start.then(tuning)
            for tuning in tunings(start.memory, self._layer, *_causes(few[0]))
            if (tuning.entry in ran or not ran)  # a run that was cut short leaves no list
            and not any(f"{tuning.entry}: {tuning.name} " in summary for summary in taken)
        ]
        return list(zip(drafts, self._run(drafts, few), strict=True))

    def _run(self, drafts: list[_Draft], trials: list[Trial]) -> list[list[Trial]]:
        return self._trials.run_each([d.memory for d in drafts], [t.episode for t in trials])


def _alike(results: Sequence[Trial]) -> list[list[Trial]]:
    """Failures by cause and the entry in which it struck or, with no Verifier, by what ran."""
    groups: dict[tuple[str, ...], list[Trial]] = defaultdict(list)
    for trial in results:
        if not trial.good:
            why = trial.diagnosis
            groups[(why.cause, why.beneath, why.skill) if why else tuple(trial.functions)].append(
                trial
            )
    return list(groups.values())


def _causes(trial: Trial) -> tuple[str, ...]:
    return (trial.diagnosis.cause, trial.diagnosis.beneath) if trial.diagnosis else ()


def _stage(trial: Trial) -> int:
    return trial.diagnosis.progress if trial.diagnosis else 0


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
    stages = [(_stage(old), _stage(new)) for old, new in zip(before, after, strict=True)]
    return sum((new > old) - (new < old) for old, new in stages)
