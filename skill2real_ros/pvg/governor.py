"""The Governor: admits a change only when paired episodes support it."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from skill2real_ros.errors import Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.program import Program, assemble
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.ledger import Pair, Record
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.proposal import Proposal
from skill2real_ros.pvg.trials import Trial, Trials

_WIN_SHARE = 0.85  # of the pairs that differ, what a worthwhile change is expected to win
_ADMIT = 20.0  # a change that is no better reaches this with a chance of at most 1 in 20
_FUTILE = 0.2
_BATCH = 4
_REGRESSIONS_ALLOWED = 0.1  # share of the set: any change reshuffles a few marginal episodes

Pairs = list[tuple[Trial, Trial]]


def support(wins: int, losses: int) -> float:
    """The likelihood ratio of "better" to "no better". It may be read after every pair."""
    return (2 * _WIN_SHARE) ** wins * (2 * (1 - _WIN_SHARE)) ** losses


@dataclass
class _Case:
    candidate: Memory
    validation: Pairs = field(default_factory=list)
    regression: Pairs = field(default_factory=list)


@dataclass(frozen=True)
class Governor:
    trials: Trials
    # Gives the n-th fresh validation episode of a scene for a candidate's hash.
    fresh: Callable[[str, str, int], Episode]
    max_pairs: int
    catalogue_sha256: str

    def review(
        self, parent: Memory, proposal: Proposal, layer: Layer, regression_set: Sequence[Episode]
    ) -> Memory:
        """The candidate if it is admitted, or else the parent; either way with a new record."""
        case = _Case(parent)
        try:
            case.candidate = parent.with_files(proposal.files)
            with Executor(case.candidate) as executor:
                program = executor.program
        except Skill2RealError as error:
            objection = str(error)
        else:
            objection = (
                _wrong_layer(proposal, layer)
                or self._no_gain(parent, case, proposal.scenes)
                or self._regression(parent, case, regression_set)
                or _unsafe(case)
                or _never_ran(assemble(parent), program, case)
            )
        record = Record(
            event="reject" if objection else "admit",
            author=proposal.author,
            summary=proposal.summary,
            diagnosis=proposal.diagnosis,
            reason=objection or f"supported: {_tally(case.validation)}",
            parent_sha256=parent.sha256,
            result_sha256=case.candidate.sha256,
            catalogue_sha256=self.catalogue_sha256,
            changes=parent.changes_to(case.candidate),
            validation=_stored(case.validation),
            regression=_stored(case.regression),
        )
        return (parent if objection else case.candidate).with_record(record)

    def _no_gain(self, parent: Memory, case: _Case, scenes: Sequence[str]) -> str:
        for first in range(0, self.max_pairs, _BATCH):
            batch = range(first, min(first + _BATCH, self.max_pairs))
            episodes = [
                self.fresh(scenes[n % len(scenes)], case.candidate.sha256, n) for n in batch
            ]
            case.validation += self._paired(parent, case.candidate, episodes)
            wins, losses = _wins_and_losses(case.validation)
            if support(wins, losses) >= _ADMIT:
                return ""
            # Even at a hopeful rate, would the rest of the budget bring enough wins?
            hoped = (wins + 2) * (self.max_pairs / len(case.validation) - 1)
            if support(wins, losses) <= _FUTILE or support(wins + round(hoped), losses) < _ADMIT:
                break
        return f"no supported gain: {_tally(case.validation)}"

    def _regression(self, parent: Memory, case: _Case, episodes: Sequence[Episode]) -> str:
        case.regression = self._paired(parent, case.candidate, episodes)
        wins, losses = _wins_and_losses(case.regression)
        if losses - wins > _REGRESSIONS_ALLOWED * len(episodes):
            return f"regression: {_tally(case.regression)}"
        return ""

    def _paired(self, parent: Memory, candidate: Memory, episodes: Sequence[Episode]) -> Pairs:
        ordered = sorted(episodes, key=lambda episode: episode.scene)
        before, after = (self.trials.run(memory, ordered) for memory in (parent, candidate))
        return list(zip(before, after, strict=True))


def _wrong_layer(proposal: Proposal, layer: Layer) -> str:
    strays = [path for path in proposal.files if not path.startswith(f"{layer}/")]
    return f"wrong layer: this round trains the {layer}, not {strays[0]}" if strays else ""


def _unsafe(case: _Case) -> str:
    pairs = case.validation + case.regression
    before, after = (sum(pair[side].unsafe for pair in pairs) for side in (0, 1))
    return f"unsafe: over the force limit in {after} episodes, against {before}" * (after > before)


def _never_ran(parent: Program, candidate: Program, case: _Case) -> str:
    ran = {name for _, trial in case.validation + case.regression for name in trial.functions}
    for name, function in candidate.functions.items():
        same = name in parent.functions and ast.dump(parent.functions[name]) == ast.dump(function)
        if not same and name not in ran:
            return f"untested: {name} changed, and validation never ran it"
    return ""


def _good(trial: Trial) -> bool:
    return trial.success and not trial.unsafe


def _wins_and_losses(pairs: Pairs) -> tuple[int, int]:
    changes = [_good(after) - _good(before) for before, after in pairs]
    return changes.count(1), changes.count(-1)


def _tally(pairs: Pairs) -> str:
    wins, losses = _wins_and_losses(pairs)
    return f"won {wins} and lost {losses} of {len(pairs)} pairs"


def _stored(pairs: Pairs) -> list[Pair]:
    return [
        Pair(
            scene=before.episode.scene,
            state=before.episode.state,
            placement=before.episode.placement,
            parent=_good(before),
            candidate=_good(after),
        )
        for before, after in pairs
    ]
