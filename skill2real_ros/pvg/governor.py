"""The Governor: admits a change only when paired episodes support it."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from skill2real_ros.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.executor.program import assemble
from skill2real_ros.pvg.roles import Case, Context, Pairs, Trials, Verdict
from skill2real_ros.pvg.statistics import Tally, is_better, is_harmless

_BATCH = 4
_SECOND_LOOK = 4  # fresh pairs of a task whose regression episode was lost
_SECOND_LOOK_START = 100_000  # so that they are not among the validation episodes


class PairedGovernor:
    def __init__(self, context: Context) -> None:
        self._max_pairs = context.plan.max_pairs

    def judge(self, case: Case, trials: Trials) -> Verdict:
        validation: Pairs = []
        regression: Pairs = []
        objection = (
            _tunes_unproven(case)
            or self._validate(case, trials, validation)
            or _regress(case, trials, regression)
            or _crashed(regression)
            or _unsafe(validation + regression)
            or _never_ran(case, validation + regression)
        )
        finding = "supported" if case.proposal.kind == "improve" else "harmless"
        reason = objection or f"{finding}: {tally(validation)}"
        return Verdict(not objection, reason, validation, regression)

    def _validate(self, case: Case, trials: Trials, pairs: Pairs) -> str:
        """Add to `pairs` until the answer is clear."""
        proposal = case.proposal
        test, lack = {
            "improve": (is_better, "no supported gain"),
            "refactor": (is_harmless, "not shown to be harmless"),
        }[proposal.kind]
        answer = "unclear"
        while answer == "unclear":
            numbers = range(len(pairs), min(len(pairs) + _BATCH, self._max_pairs))
            pairs += _paired(case, trials, [_validation_episode(case, n) for n in numbers])
            if crash := _crashed(pairs):
                return crash
            answer = test(tally(pairs), self._max_pairs)
            if answer == "no" and len(pairs) < min(len(proposal.scenes), self._max_pairs):
                answer = "unclear"  # some of its tasks have not had a turn
        return "" if answer == "yes" else f"{lack}: {tally(pairs)}"


class NoGovernor:
    """The ablation: whatever loads is admitted."""

    def __init__(self, context: Context) -> None:
        pass

    def judge(self, case: Case, trials: Trials) -> Verdict:
        return Verdict(True, "not validated: this run has no Governor")


def tally(pairs: Pairs) -> Tally:
    changes = [after.good - before.good for before, after in pairs]
    return Tally(changes.count(1), changes.count(-1), len(pairs))


def _validation_episode(case: Case, number: int) -> Episode:
    scenes = case.proposal.scenes
    turn, place = divmod(number, len(scenes))
    fault = case.proposal.fault if (turn + place) % 2 == 0 else ""
    return replace(case.fresh(scenes[place], number), fault=fault)


def _paired(case: Case, trials: Trials, episodes: Sequence[Episode]) -> Pairs:
    before, after = trials.run_each([case.parent, case.candidate], episodes)
    return list(zip(before, after, strict=True))


def _regress(case: Case, trials: Trials, pairs: Pairs) -> str:
    """Any change reshuffles a few marginal episodes, so a lost one is a reason to look again."""
    pairs += _paired(case, trials, case.regression_set)
    suspects = dict.fromkeys(old.episode.scene for old, new in pairs if old.good and not new.good)
    fresh: Pairs = []
    for scene in suspects:
        episodes = [case.fresh(scene, _SECOND_LOOK_START + n) for n in range(_SECOND_LOOK)]
        own = _paired(case, trials, episodes)
        pairs += own
        fresh += own
        if _net_loss(own) >= _SECOND_LOOK - 1:
            return f'regression: {tally(own)} of "{own[0][0].instruction}"'
    if _net_loss(fresh) >= max(2, len(fresh) / 4):
        return f"regression: {tally(fresh)} of the tasks that lost an episode"
    return ""


def _net_loss(pairs: Pairs) -> int:
    return tally(pairs).losses - tally(pairs).wins


def _tunes_unproven(case: Case) -> str:
    if case.proposal.kind != "refactor":
        return ""
    before, after = (
        {name: p.value for e in memory.entries.values() for name, p in e.card.parameters.items()}
        for memory in (case.parent, case.candidate)
    )
    tuned = sorted(name for name in before.keys() & after.keys() if before[name] != after[name])
    return f"not a refactoring: it changes {tuned[0]}, which needs a gain" if tuned else ""


def _crashed(pairs: Pairs) -> str:
    crash = ErrorCode.SKILL_CRASHED.label
    for before, after in pairs:
        if after.error == crash != before.error:
            return f"crashed: {after.message}"
    return ""


def _unsafe(pairs: Pairs) -> str:
    before, after = (sum(pair[side].unsafe for pair in pairs) for side in (0, 1))
    return f"unsafe: over the force limit in {after} episodes, against {before}" * (after > before)


def _never_ran(case: Case, pairs: Pairs) -> str:
    ran = {name for _, trial in pairs for name in trial.functions}
    if not ran:
        return ""  # a model that reads only the cards calls no function
    old = assemble(case.parent).functions
    for name, function in assemble(case.candidate).functions.items():
        if name not in ran and (name not in old or ast.dump(old[name]) != ast.dump(function)):
            return f"untested: {name} changed, and validation never ran it"
    return ""
