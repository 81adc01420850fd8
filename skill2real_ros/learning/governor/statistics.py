"""The Governor's sequential tests on paired episodes.

Each is a bet against a hypothesis. While that is true, the bet's value never reaches `ENOUGH` with
a chance above 1 in `ENOUGH` (Ville's inequality), however often it is read.
"""

from dataclasses import dataclass
from math import exp, log
from operator import add
from typing import Literal

ENOUGH = 20.0
HARM = 0.1  # the loss of success rate that a refactoring must rule out
SAVING = 0.05  # the share of an episode's time that a faster candidate must save
_HOPELESS = 0.2
_WIN_SHARE = 0.85  # of the pairs that differ, what a worthwhile change is expected to win
_STAKE = 0.8
LOSS = 0.2  # of success rate, that is to be ruled out on each task that a change touches
CLEARED = 6.0  # the support at which it is
WORSE = 200.0  # and that at which a task is held to be worse; high, since there are many
_STAKES = (0.35, 0.7, 1.05)  # the low one suits a task on which the memories often differ

Answer = Literal["yes", "no", "unclear"]


@dataclass(frozen=True)
class Tally:
    wins: int  # pairs in which the candidate did better
    losses: int
    pairs: int
    false_claims: int = 0  # the losses in which both failed, and only the candidate said `done`

    def __str__(self) -> str:
        lies = f" ({self.false_claims} by a false done)" if self.false_claims else ""
        return f"won {self.wins} and lost {self.losses}{lies} of {self.pairs} pairs"

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(add, vars(self).values(), vars(other).values()))

    @property
    def net_loss(self) -> int:
        return self.losses - self.wins

    def gain_support(self) -> float:
        """The bet against "no better"."""
        return (2 * _WIN_SHARE) ** self.wins * (2 * (1 - _WIN_SHARE)) ** self.losses

    def harmless_support(self) -> float:
        """The bet against "worse by HARM or more"."""
        return self._bet(_STAKE, HARM)

    def intact_support(self) -> float:
        """The bet against "worse by LOSS or more"."""
        return sum(self._bet(stake, LOSS) for stake in _STAKES) / len(_STAKES)

    def loss_support(self) -> float:
        """The bet against "no worse"."""
        return (self._bet(-0.3, 0.0) + self._bet(-0.7, 0.0)) / 2

    def _bet(self, stake: float, harm: float) -> float:
        win, tie, loss = (log(1 + stake * (change + harm)) for change in (1, 0, -1))
        ties = self.pairs - self.wins - self.losses
        return exp(min(win * self.wins + tie * ties + loss * self.losses, 700))


def is_better(tally: Tally, max_pairs: int) -> Answer:
    if tally.gain_support() >= ENOUGH:
        return "yes"
    # Even at a hopeful rate, would the pairs that are left bring enough wins?
    hoped = round((tally.wins + 2) * (max_pairs / tally.pairs - 1))
    at_best = Tally(tally.wins + min(hoped, max_pairs - tally.pairs, 100), tally.losses, max_pairs)
    return (
        "no" if tally.gain_support() <= _HOPELESS or at_best.gain_support() < ENOUGH else "unclear"
    )


def is_harmless(tally: Tally, max_pairs: int) -> Answer:
    if tally.harmless_support() >= ENOUGH:
        return "yes"
    return "no" if tally.harmless_support() <= _HOPELESS or tally.pairs >= max_pairs else "unclear"
