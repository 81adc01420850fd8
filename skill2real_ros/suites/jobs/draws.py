"""What a task's `$names` stand for in one episode."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from string import Template

import numpy as np

from skill2real_ros.config.job import JobTask
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file

_MOST_WAYS = 20_000  # in which the draws of one text can come out
_SIDE = r"-?\d{1,9}(?:[-+]\d{1,9})*"


def drawn(task: JobTask, random: np.random.Generator) -> Callable[[str], str]:
    """A function that fills the draws in."""
    values: dict[str, str] = {}
    if task.such_that:
        solutions = _solutions_of(task)
        values |= solutions[random.integers(len(solutions))]
    for name, choices in sorted(task.draw.items(), key=lambda pair: len(pair[1])):
        if name not in values:
            free = [choice for choice in choices if choice not in values.values()] or choices
            values[name] = free[random.integers(len(free))]
    return lambda text: Template(text).safe_substitute(values)


def meanings(text: str, task: JobTask, source: str) -> Iterator[str]:
    """All that a text can come out as."""
    names = Template(text).get_identifiers()
    for name in set(names) - set(task.draw):
        error = unknown_name(ErrorCode.INVALID_FILE, "draw", name, task.draw)
        raise invalid_file(source, error.message)
    for values in product(*(task.draw[name] for name in names)):
        yield Template(text).safe_substitute(dict(zip(names, values, strict=True)))


def require_drawable(task: JobTask, source: str) -> None:
    tied = Template(task.such_that).get_identifiers()
    free = [set(choices) for name, choices in task.draw.items() if name not in tied]
    if any(sum(set(other) <= own for other in task.draw.values()) > len(own) for own in free):
        raise invalid_file(source, "no two draws come out alike, so these need more to choose from")
    if not task.such_that:
        return
    next(meanings(task.such_that, task, source))
    if math.prod(len(task.draw[name]) for name in tied) > _MOST_WAYS:
        raise invalid_file(source, f"the draws of `such_that` combine in over {_MOST_WAYS:,} ways")
    try:
        if not _solutions_of(task):
            raise invalid_file(source, "no draws make `such_that` true")
    except ValueError as error:
        raise invalid_file(source, f"`such_that` {error}") from None


def _solutions_of(task: JobTask) -> list[dict[str, str]]:
    names = Template(task.such_that).get_identifiers()
    return _solutions(task.such_that, tuple((name, tuple(task.draw[name])) for name in names))


@lru_cache(maxsize=32)
def _solutions(text: str, draws: tuple[tuple[str, tuple[str, ...]], ...]) -> list[dict[str, str]]:
    ways = product(*([(name, choice) for choice in choices] for name, choices in draws))
    return [way for way in map(dict, ways) if _is_true(Template(text).safe_substitute(way))]


def _is_true(equation: str) -> bool:
    text = re.sub(r"\s*([-+=])\s*", r"\1", equation.replace("plus", "+").replace("minus", "-"))
    if not re.fullmatch(f"{_SIDE}={_SIDE}", text.strip()):
        raise ValueError(f"adds and subtracts whole numbers, as in 3 + 4 = 7, not {equation!r}")
    left, right = (sum(map(int, re.findall(r"-?\d+", side))) for side in text.split("="))
    return left == right
