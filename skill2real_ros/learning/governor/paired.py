"""The Governor: admits a change only when paired episodes support it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.governor.inspection import hidden_tuning, never_ran
from skill2real_ros.learning.governor.statistics import Tally, is_better, is_harmless
from skill2real_ros.learning.roles import Case, Context, Pairs, Trial, Trials, Verdict

_BATCH = 4
_REGRESSION = 4  # fresh pairs lost, net
_BROAD_LOSS = 0.2  # and their share, if several tasks are taken together
_SECOND_LOOK_START = 100_000  # so that those pairs are not among the validation episodes

OnStage = Callable[[str, int], None]  # what is being done, and the most episodes yet foreseen


class PairedGovernor:
    def __init__(
        self,
        context: Context,
        on_stage: OnStage = lambda _words, _episodes: None,
        regression_episodes: int = 0,  # for the forecast
    ) -> None:
        self._max_pairs = context.plan.max_pairs
        self._on_stage = on_stage
        self._regression_episodes = regression_episodes

    def judge(self, case: Case, trials: Trials) -> Verdict:
        validation: Pairs = []
        regression: Pairs = []
        refactors = case.proposal.kind == "refactor"
        objection = (
            (hidden_tuning(case.parent, case.candidate) if refactors else "")
            or self._validate(case, trials, validation)
            or self._regress(case, trials, regression)
            or _unsafe(validation + regression)
            or _never_ran(case, validation + regression)
        )
        finding = "harmless" if refactors else "supported"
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
            left = 2 * (self._max_pairs - len(pairs)) + self._regression_episodes
            self._on_stage(f"validation, {tally(pairs)}", left)
            numbers = range(len(pairs), min(len(pairs) + _BATCH, self._max_pairs))
            pairs += _paired(case, trials, [_validation_episode(case, n) for n in numbers])
            if crash := _crashed(pairs):
                return crash
            counted = tally(pairs)
            allowed = self._max_pairs - len(pairs) + counted.pairs  # void pairs use the budget too
            answer = test(counted, allowed) if counted.pairs else "no"
            if len(pairs) < min(len(proposal.scenes), self._max_pairs):
                answer = "unclear"  # some of its tasks have not had a turn
        if not any(trial.good for pair in pairs for trial in pair):
            return f"{lack}: neither memory succeeded in any of {len(pairs)} pairs"
        return "" if answer == "yes" else f"{lack}: {tally(pairs)}"

    def _regress(self, case: Case, trials: Trials, pairs: Pairs) -> str:
        """Any change reshuffles a few marginal episodes, so a lost one is a reason to look again.

        A task stays suspect while it loses, net, one fresh pair in every batch.
        """
        self._on_stage("regression", self._regression_episodes)
        pairs += _paired(case, trials, case.regression_set)
        lost = dict.fromkeys(old.episode.scene for old, new in pairs if _change(old, new) < 0)
        looks: dict[str, Pairs] = {scene: [] for scene in lost}
        while suspects := [s for s, own in looks.items() if _net_loss(own) * _BATCH >= len(own)]:
            for scene in suspects:
                if crash := _crashed(pairs):
                    return crash
                own = looks[scene]
                self._on_stage(
                    f"a second look at {scene}", 2 * _BATCH * len(suspects[suspects.index(scene) :])
                )
                first = _SECOND_LOOK_START + len(own)
                batch = _paired(case, trials, [case.fresh(scene, first + n) for n in range(_BATCH)])
                own += batch
                pairs += batch
                if _net_loss(own) >= _REGRESSION:
                    return f'regression: {tally(own)} of "{own[0][0].instruction}"'
            fresh = [pair for own in looks.values() for pair in own]
            if _net_loss(fresh) >= max(_REGRESSION, _BROAD_LOSS * len(fresh)):
                return f"regression: {tally(fresh)} of the tasks that lost an episode"
        return _crashed(pairs)


class NoGovernor:
    """The ablation: whatever loads is admitted."""

    def __init__(self, context: Context) -> None:
        pass

    def judge(self, case: Case, trials: Trials) -> Verdict:
        return Verdict(True, "not validated: this run has no Governor")


def tally(pairs: Pairs) -> Tally:
    """A pair in which a model did not answer says nothing of either memory.

    To own up to a failure wins a pair, but each success that is newly doubted takes one such win
    back: a memory that never says `done` must gain nothing by it.
    """
    void = ErrorCode.MODEL_FAILED.label
    pairs = [(old, new) for old, new in pairs if void not in (old.error, new.error)]
    changes = [_change(old, new) for old, new in pairs]
    owned_up = sum(_change(old, new) > 0 and not new.good for old, new in pairs)
    doubted = sum(old.good and old.claimed and new.good and not new.claimed for old, new in pairs)
    false_claims = sum(
        _change(old, new) < 0 and new.is_false_claim for old, new in pairs if not old.good
    )
    wins = changes.count(1) - min(owned_up, doubted)
    return Tally(wins, changes.count(-1), len(changes), false_claims)


def _change(old: Trial, new: Trial) -> int:
    """A success is better than a failure, and that is better than a false `done`."""
    before, after = ((trial.good, not trial.is_false_claim) for trial in (old, new))
    return (after > before) - (after < before)


def _validation_episode(case: Case, number: int) -> Episode:
    scenes = case.proposal.scenes
    turn, place = divmod(number, len(scenes))
    fault = case.proposal.fault if (turn + place) % 2 == 0 else ""
    return replace(case.fresh(scenes[place], number), fault=fault)


def _paired(case: Case, trials: Trials, episodes: Sequence[Episode]) -> Pairs:
    before, after = trials.run_each([case.parent, case.candidate], episodes)
    return list(zip(before, after, strict=True))


def _net_loss(pairs: Pairs) -> int:
    return tally(pairs).losses - tally(pairs).wins


def _crashed(pairs: Pairs) -> str:
    crash = ErrorCode.SKILL_CRASHED.label
    for before, after in pairs:
        if after.error == crash != before.error:
            return f"crashed: {after.message}"
    return ""


def _unsafe(pairs: Pairs) -> str:
    before, after = (sum(pair[side].unsafe for pair in pairs) for side in (0, 1))
    if after <= before:
        return ""
    trial = next(new for old, new in pairs if new.unsafe and not old.unsafe)
    return (
        f"unsafe: over the force limit, or arm against arm, in {after} episodes, against {before}, "
        f'as in "{trial.instruction}"'
    )


def _never_ran(case: Case, pairs: Pairs) -> str:
    ran = {name for pair in pairs for trial in pair for name in trial.functions}
    if not ran:
        return ""  # a model that reads only the cards calls no function
    return never_ran(case.parent, case.candidate, {n for _, new in pairs for n in new.functions})
