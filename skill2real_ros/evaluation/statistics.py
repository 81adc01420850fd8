"""95% intervals of a success rate."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest


def interval_over_tasks(tasks: Sequence[Sequence[int]]) -> list[float]:
    """Of each task's successes and failures: the bootstrap's, but never inside the exact one.

    The bootstrap sees only how tasks differ. It has little or no width with few tasks, with tasks
    that score alike, and with no failure or no success.
    """
    exact = exact_interval(sum(map(sum, tasks)), sum(map(len, tasks)))
    low, high = bootstrap_over_tasks(tasks)
    return [min(low, exact[0]), max(high, exact[1])]


def bootstrap_over_tasks(groups: Sequence[Sequence[float]]) -> list[float]:
    """Of the mean. Whole tasks are resampled, since their episodes are alike."""
    sums, sizes = np.array([(sum(group), len(group)) for group in groups]).T
    picks = np.random.default_rng(0).integers(len(groups), size=(10_000, len(groups)))
    means = sums[picks].sum(axis=1) / sizes[picks].sum(axis=1)
    return np.percentile(means, [2.5, 97.5]).tolist()


def exact_interval(successes: int, episodes: int) -> list[float]:
    """Clopper and Pearson's, for independent episodes."""
    return list(map(float, binomtest(successes, episodes).proportion_ci()))


def rounded(interval: Sequence[float], digits: int = 3) -> list[float]:
    """Outwards, so that no width is lost."""
    low, high = (round(end * 10**digits, 6) for end in interval)
    return [math.floor(low) / 10**digits, math.ceil(high) / 10**digits]


def in_words(interval: Sequence[float]) -> str:
    return "{:.0%} to {:.0%}".format(*rounded(interval, 2))
