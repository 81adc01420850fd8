"""Parent and candidate on the same episodes, and who did better."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.governor.statistics import SAVING, Tally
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


@dataclass(frozen=True)
class Race:
    """Of the pairs in which both succeeded. To fail sooner is no gain."""

    counted: Tally  # a pair is won by saving `SAVING`, and otherwise lost
    before: float
    after: float

    def __str__(self) -> str:
        wins, pairs = self.counted.wins, self.counted.pairs
        totals = f"{self.after:.0f} s against {self.before:.0f} s"
        return f"saved {SAVING:.0%} or more in {wins} of {pairs} successes, {totals}"


def race(pairs: Pairs) -> Race:
    times = [(a.seconds, b.seconds) for a, b in pairs if a.good and b.good and a.seconds]
    wins = sum(after <= (1 - SAVING) * before for before, after in times)
    counted = Tally(wins, len(times) - wins, len(times))
    return Race(counted, sum(a for a, _ in times), sum(b for _, b in times))


def with_doubts(pairs: Pairs) -> Tally:
    """A success that is newly doubted is lost, since not looking is the easiest way to be quick."""
    doubted = sum(old.good and old.claimed and new.good and not new.claimed for old, new in pairs)
    return tally(pairs) + Tally(0, doubted, 0)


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
