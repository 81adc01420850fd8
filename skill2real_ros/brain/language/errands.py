"""Wordings that a memory binds whole to a relation of its own, as learned skills do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skill2real_ros.brain.language.meaning import Clause

MARK = "§"  # with its number, the one word that stands for a wording in a sentence
_IDLE = frozenset(["the", "a", "an", ",", ":", ".", "and", "then"])
_ENDS = frozenset(
    ". , : and then but before after if unless first last now so because until once".split()
)
_WAYS = ("up", "down", "out")
_SENSES = {"clockwise": "right", "anticlockwise": "left"}


class Errand(NamedTuple):
    relation: str
    name: str  # of the taught thing that is worked
    words: tuple[str, ...]
    gist: tuple[object, ...] = ()  # by which other wordings of it are known, if it has any


def gist(clause: Clause) -> tuple[object, ...]:
    """All that it asks of its thing. Verbs with no meaning of their own must be the same."""
    if not clause.thing or clause.load or clause.source or (clause.to and clause.to.marks):
        return ()
    way = clause.to.relation if clause.to else ""
    is_aimless = not way and not (clause.act == "move" and clause.particle in _WAYS)
    is_vague = clause.act in ("unable", "unknown") or (clause.act in ("put", "move") and is_aimless)
    verb = clause.verb if is_vague else ""
    particle = "" if clause.act in ("open", "shut") else clause.particle  # as in "open up"
    rest = particle, clause.distance, clause.angle, clause.pose
    return clause.act, verb, _SENSES.get(way, way), *rest


def marked(sentences: list[list[str]], errands: Sequence[Errand]) -> list[list[str]]:
    """With a mark in place of each such wording, even one that runs over several sentences."""
    own: list[list[str]] = [[]]
    for word in _marked([word for words in sentences for word in (*words, ".")], errands):
        if word == ".":
            own.append([])
        else:
            own[-1].append(word)
    return [words for words in own if words]


def _marked(words: list[str], errands: Sequence[Errand]) -> Iterator[str]:
    at = 0
    while at < len(words):
        ends = [(_end(words, at, errand), number) for number, errand in enumerate(errands)]
        end, number = max(ends, default=(0, 0))
        yield f"{MARK}{number}" if end else words[at]
        at = end or at + 1


def _end(words: list[str], at: int, errand: Errand) -> int:
    """Zero unless its words stand here, with nothing after them that could change their sense."""
    if words[at] in _IDLE:
        return 0
    for word in (word for word in errand.words if word not in _IDLE):
        while at < len(words) - 1 and words[at] in _IDLE:
            at += 1
        if words[at] != word:
            return 0
        at += 1
    return at if words[at] in _ENDS else 0
