import numpy as np
import pytest
from scipy.stats import binom

from skill2real_ros.evaluation.statistics import in_words, interval_over_tasks


def test_the_interval_is_narrow_only_if_many_tasks_agree():
    assert in_words(interval_over_tasks([[1] * 10] * 90)) == "99% to 100%"
    assert in_words(interval_over_tasks([[0] * 10] * 90)) == "0% to 1%"
    assert interval_over_tasks([[1] * 50, [0] * 50]) == [0, 1]  # tasks that differ still widen it


@pytest.mark.parametrize(("tasks", "states"), [(1, 1), (1, 10), (2, 5), (5, 2)])
def test_the_interval_covers_the_true_rate_of_alike_tasks(tasks, states):
    episodes, rates, covered = tasks * states, np.linspace(0, 1, 101), 0.0
    for wins in range(episodes + 1):
        outcomes = [n < wins for n in range(episodes)]
        low, high = interval_over_tasks([outcomes[task::tasks] for task in range(tasks)])
        covered += binom.pmf(wins, episodes, rates) * (low <= rates) * (rates <= high)
    assert min(covered) >= 0.95
