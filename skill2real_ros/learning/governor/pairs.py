"""Parent and candidate on the same episodes, and who did better."""

from collections.abc import Sequence

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.governor.statistics import Tally
from skill2real_ros.learning.roles import Case, Pairs, Trial, Trials

BATCH = 4


def paired(case: Case, trials: Trials, episodes: Sequence[Episode]) -> Pairs:
    before, after = trials.run_each([case.parent, case.candidate], episodes)
    return list(zip(before, after, strict=True))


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


def crashed(pairs: Pairs) -> str:
    crash = ErrorCode.SKILL_CRASHED.label
    for before, after in pairs:
        if after.error == crash != before.error:
            return f"crashed: {after.message}"
    return ""


def unsafe(pairs: Pairs, margin: int = 0) -> str:
    before, after = (sum(pair[side].unsafe for pair in pairs) for side in (0, 1))
    if after <= before + margin:
        return ""
    trial = next(new for old, new in pairs if new.unsafe and not old.unsafe)
    return (
        f"unsafe: over the force limit, or arm against arm, in {after} episodes, against {before}, "
        f'as in "{trial.instruction}"'
    )


def _change(old: Trial, new: Trial) -> int:
    """A success is better than a failure, and that is better than a false `done`."""
    before, after = ((trial.good, not trial.is_false_claim) for trial in (old, new))
    return (after > before) - (after < before)
