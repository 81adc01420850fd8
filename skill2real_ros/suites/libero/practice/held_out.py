"""The filter that keeps LIBERO-10 and its variants out of practice.

This is the only reader of those files here, and nothing of them leaves it but a yes or a no.
"""

import re
from collections import Counter
from functools import cache

from skill2real_ros.suites.libero.suite import suite_names, task_files

_Signature = tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]


def is_held_out(bddl: str) -> bool:
    return not _held_out().isdisjoint(_with_near_miss(signature(bddl)))


def has_held_out_goal(bddl: str) -> bool:
    """For a scene that is nobody's: whether its goals include two or more that make such a task."""
    own = Counter(signature(bddl)[1])
    return any(len(goal) > 1 and Counter(goal) <= own for _, goal in _held_out())


def signature(bddl: str) -> _Signature:
    """The kinds of thing in a scene, and its goal. Twins are alike, and so are spots on a table.

    It reads by pattern, since some published variants have unbalanced brackets.
    """
    text = re.sub(r"_\d+(?![^\W_])", "", bddl.lower())
    things = "".join(re.findall(r"\(:(?:fixtures|objects)([^()]*)", text))
    goal = re.sub(r"\w*(table|floor)_\w+", "table", text.partition("(:goal")[2])
    predicates = (tuple(words.split()) for words in re.findall(r"\(([^()]+)\)", goal))
    return tuple(sorted(re.sub(r"-\s+\w+", "", things).split())), tuple(sorted(predicates))


def _with_near_miss(exact: _Signature) -> list[_Signature]:
    """Tasks that put several things in the same places are alike, whatever else they switch."""
    things, goal = exact
    placements = tuple(words for words in goal if words[0] in ("on", "in"))
    return [exact, (things, placements)] if len(placements) > 1 else [exact]


@cache
def _held_out() -> frozenset[_Signature]:
    suites = [name for name in suite_names() if re.fullmatch(r"libero_10(_.*)?", name)]
    files = [file for suite in suites for file in task_files(suite) if file.exists()]
    exact = (signature(file.read_text(errors="replace")) for file in files)
    return frozenset(alike for one in exact for alike in _with_near_miss(one))
