"""The Governor: admits a change only when paired episodes support it."""

import sys
from dataclasses import replace

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.governor.inspection import hidden_tuning, never_ran
from skill2real_ros.learning.governor.pairs import BATCH, crashed, paired, race, tally, with_doubts
from skill2real_ros.learning.governor.regression import OnStage, Regression
from skill2real_ros.learning.governor.statistics import SAVING, Answer, is_better, is_harmless
from skill2real_ros.learning.roles import Case, Context, Pairs, Trials, Verdict


class PairedGovernor:
    def __init__(
        self,
        context: Context,
        on_stage: OnStage = lambda _words, _episodes: None,
        regression_episodes: int = 0,  # for the forecast
    ) -> None:
        self._max_pairs = context.plan.max_pairs
        # One candidate must not use up a run's budget.
        share = (context.plan.budget.episodes or sys.maxsize) // 8
        self._regression_pairs = min(context.plan.regression_pairs, share)
        self._on_stage = on_stage
        self._regression_episodes = regression_episodes

    def judge(self, case: Case, trials: Trials) -> Verdict:
        validation: Pairs = []
        others = Regression(case, trials, self._regression_pairs, self._on_stage)
        refactors = case.proposal.kind == "refactor"
        objection = (
            (hidden_tuning(case.parent, case.candidate) if refactors else "")
            or self._validate(case, trials, validation)
            or others.first_look(validation)
            or _never_ran(case, validation + others.known)
            or others.clear()
        )
        finding = "harmless" if refactors else "supported"
        if case.proposal.kind == "faster":
            finding = f"faster: {race(validation)}; harmless"
        reason = objection or f"{finding}: {tally(validation)}{others.summary}"
        return Verdict(not objection, reason, validation, others.known + others.fresh)

    def _validate(self, case: Case, trials: Trials, pairs: Pairs) -> str:
        """Add to `pairs` until the answer is clear."""
        proposal = case.proposal
        test, lack = {
            "improve": (is_better, "no supported gain"),
            "refactor": (is_harmless, "not shown to be harmless"),
            "faster": (is_harmless, "not shown to be harmless"),
        }[proposal.kind]
        races = proposal.kind == "faster"
        answer = "unclear"
        while answer == "unclear":
            left = 2 * (self._max_pairs - len(pairs)) + self._regression_episodes
            self._on_stage(f"validation, {tally(pairs)}", left)
            numbers = range(len(pairs), min(len(pairs) + BATCH, self._max_pairs))
            pairs += paired(case, trials, [_validation_episode(case, n) for n in numbers])
            if crash := crashed(pairs):
                return crash
            counted = with_doubts(pairs) if races else tally(pairs)
            allowed = self._max_pairs - len(pairs) + counted.pairs  # void pairs use the budget too
            answer = test(counted, allowed) if counted.pairs else "no"
            if races and answer != "no" and (speed := _is_faster(pairs, self._max_pairs)) != "yes":
                answer = speed
                if speed == "no" and len(pairs) >= min(len(proposal.scenes), self._max_pairs):
                    lack = f"no supported saving: {race(pairs)}"
            if len(pairs) < min(len(proposal.scenes), self._max_pairs):
                answer = "unclear"  # some of its tasks have not had a turn
        if not any(trial.good for pair in pairs for trial in pair):
            return f"{lack}: neither memory succeeded in any of {len(pairs)} pairs"
        return "" if answer == "yes" else f"{lack}: {counted}"


class NoGovernor:
    """The ablation: whatever loads is admitted."""

    def __init__(self, context: Context) -> None:
        pass

    def judge(self, case: Case, trials: Trials) -> Verdict:
        return Verdict(True, "not validated: this run has no Governor")


def _is_faster(pairs: Pairs, max_pairs: int) -> Answer:
    """In most pairs, and also in all, so that a few very slow episodes count."""
    raced, left = race(pairs), max_pairs - len(pairs)
    if not raced.counted.pairs:
        return "unclear" if left else "no"
    answer = is_better(raced.counted, raced.counted.pairs + left)
    if answer == "yes" and raced.after > (1 - SAVING) * raced.before:
        answer = "unclear"
    return "no" if answer == "unclear" and not left else answer


def _validation_episode(case: Case, number: int) -> Episode:
    scenes = case.proposal.scenes
    turn, place = divmod(number, len(scenes))
    fault = case.proposal.fault if (turn + place) % 2 == 0 else ""
    return replace(case.fresh(scenes[place], number), fault=fault)


def _never_ran(case: Case, pairs: Pairs) -> str:
    ran = {name for pair in pairs for trial in pair for name in trial.functions}
    if not ran:
        return ""  # a model that reads only the cards calls no function
    return never_ran(case.parent, case.candidate, {n for _, new in pairs for n in new.functions})
