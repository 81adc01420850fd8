"""The numbers of a report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from skill2real_ros.core.verdicts import Verdict
from skill2real_ros.evaluation.statistics import in_words, interval_over_tasks
from skill2real_ros.reporting.sources import Score, Source


@dataclass(frozen=True)
class Rate:
    successes: int
    episodes: int
    low: float  # of the 95% interval
    high: float

    @property
    def share(self) -> float:
        return self.successes / self.episodes

    @property
    def interval(self) -> str:
        return in_words((self.low, self.high))


@dataclass(frozen=True)
class TaskRow:
    scene: str
    instruction: str
    successes: int
    episodes: int
    at_start: int | None  # successes of the first checkpoint
    causes: list[tuple[str, int]]


def rate(scores: Sequence[Score]) -> Rate:
    successes = sum(score.success for score in scores)
    groups = [[score.success for score in group] for group in _by_scene(scores).values()]
    low, high = interval_over_tasks(groups)
    return Rate(successes, len(scores), low, high)


def causes(scores: Sequence[Score]) -> list[tuple[str, int]]:
    return Counter(score.cause for score in scores if score.cause).most_common()


def task_rows(source: Source) -> list[TaskRow]:
    """The worst first."""
    start = _by_scene(source.curve[0].scores) if len(source.curve) > 1 else {}
    rows = [
        TaskRow(
            scene,
            group[0].instruction,
            sum(score.success for score in group),
            len(group),
            sum(score.success for score in start[scene]) if scene in start else None,
            causes(group),
        )
        for scene, group in _by_scene(source.scores).items()
    ]
    return sorted(rows, key=lambda row: row.successes / row.episodes)


def varied_failures(scores: Sequence[Score]) -> list[Score]:
    """One of each cause, from the commonest down; then a second of each, from another task."""
    rank = {cause: place for place, (cause, _) in enumerate(causes(scores))}
    of_task: Counter[tuple[str, str]] = Counter()
    of_cause: Counter[tuple[str, int]] = Counter()
    ordered = []
    for score in scores:
        if score.cause:
            of_task[score.cause, score.scene] += 1
            repeat = of_task[score.cause, score.scene]
            of_cause[score.cause, repeat] += 1
            ordered.append(((repeat, of_cause[score.cause, repeat], rank[score.cause]), score))
    return [score for _, score in sorted(ordered, key=lambda item: item[0])]


def _by_scene(scores: Sequence[Score]) -> dict[str, list[Score]]:
    groups: dict[str, list[Score]] = {}
    for score in scores:
        groups.setdefault(score.scene, []).append(score)
    return groups


def verdicts(scores: Sequence[Score]) -> list[tuple[str, int, int]]:
    """Each that the robot gave, with the successes and the failures among its episodes."""
    counts = Counter((score.verdict, score.success) for score in scores)
    rows = [(name, counts[name, True], counts[name, False]) for name in get_args(Verdict)]
    return [row for row in rows if any(row[1:])]


def troubled(scores: Sequence[Score]) -> list[Score]:
    """Of which the robot said something: the failures, and then the successes that it doubted."""
    worded = [score for score in scores if score.message or score.goals]
    return varied_failures(worded) + [s for s in worded if s.success and s.verdict != "done"]
