"""The search Proposer: no model. It tunes the parameters that bear on a diagnosed cause."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from skill2real_ros.memory.entry import Layer, Parameter, Value
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.proposal import Proposal
from skill2real_ros.pvg.trials import Trial, Trials

_FIRST_SCREEN = 2  # failed episodes that every candidate is tried on
_FULL_SCREEN = 8  # and that those which mended any are tried on


@dataclass(frozen=True)
class _Candidate:
    summary: str
    files: dict[str, str]
    memory: Memory
    size: float  # of the change, as a share of the parameter's range


class SearchProposer:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials

    def propose(self, memory: Memory, layer: Layer, failures: Sequence[Trial]) -> Proposal | None:
        """Takes causes from the commonest down, and returns the first change that mends any."""
        by_cause: dict[str, list[Trial]] = defaultdict(list)
        for trial in failures:
            if trial.diagnosis:
                by_cause[trial.diagnosis.cause].append(trial)
        for cause, trials in sorted(by_cause.items(), key=lambda item: -len(item[1])):
            if best := self._screen(list(_candidates(memory, layer, cause)), trials):
                return Proposal(
                    author="search",
                    summary=best.summary,
                    diagnosis=f"{len(trials)} episodes: {trials[0].diagnosis}",
                    files=best.files,
                    scenes=list(dict.fromkeys(trial.episode.scene for trial in trials)),
                )
        return None

    def _screen(self, candidates: list[_Candidate], failures: list[Trial]) -> _Candidate | None:
        """The one that mends most of the failures, and among equals the smallest change."""

        def mended(candidate: _Candidate, most: int) -> int:
            spread = failures[:: max(1, len(failures) // most)][:most]
            trials = self._trials.run(candidate.memory, [trial.episode for trial in spread])
            return sum(trial.diagnosis is None for trial in trials)

        hopeful = [candidate for candidate in candidates if mended(candidate, _FIRST_SCREEN)]
        return max(hopeful, key=lambda c: (mended(c, _FULL_SCREEN), -c.size), default=None)


def _candidates(memory: Memory, layer: Layer, cause: str) -> Iterator[_Candidate]:
    """A parameter whose best value was rejected rests until the memory has changed."""
    this_run = list(takewhile(lambda record: record.event != "fork", reversed(memory.records)))
    judged = {record.result_sha256 for record in this_run}
    refused = [r.summary for r in this_run if r.parent_sha256 == memory.sha256]
    for entry in memory.entries.values():
        for name, parameter in entry.card.parameters.items():
            subject = f"{entry.name}: {name} "
            tried = any(summary.startswith(subject) for summary in refused)
            if entry.layer != layer or cause not in parameter.helps or tried:
                continue
            for value, size in _alternatives(parameter):
                files = memory.tuned(entry.name, {name: value})
                candidate = memory.with_files(files)
                if candidate.sha256 not in judged:
                    summary = f"{subject}{parameter.value} -> {value}"
                    yield _Candidate(summary, files, candidate, size)


def _alternatives(parameter: Parameter) -> list[tuple[Value, float]]:
    """The other choices, or the values halfway and all the way to each end of the range."""
    now = parameter.value
    if parameter.range is None or isinstance(now, str):
        return [(choice, 1.0) for choice in parameter.choices or () if choice != now]
    low, high = parameter.range
    values = {parameter.kind(round(v, 6)) for v in (low, (low + now) / 2, (now + high) / 2, high)}
    return [(v, abs(v - now) / (high - low)) for v in sorted(values - {now}) if low <= v <= high]
