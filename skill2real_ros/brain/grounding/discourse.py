"""What the clauses so far have said."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from skill2real_ros.brain.grounding.doubts import Ref
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.terms import Goal, Thing

NAMED, KIND, REST = range(3)  # where two clauses take in one thing, the narrower has it


class Entry(NamedTuple):
    goal: Goal
    step: int
    breadth: int = NAMED
    is_sequel: bool = False  # it is meant to follow any earlier goal for the same thing
    turn: int = 0  # within its step, if that has an order of its own


class Rule(NamedTuple):
    """For a set, whose members may not all be in view yet."""

    phrase: Phrase
    goal_for: Callable[[Thing], Goal | None]
    step: int
    breadth: int
    sources: tuple[Ref, ...]
    pattern: Goal | None = None  # of the goals, if the members are carried somewhere
    since: int = 0  # the least id of a member


class Mention(NamedTuple):
    refs: tuple[Ref, ...]
    role: str  # "thing", "place", "state", "topic", "mark", "spared" or "emptied"
    relation: str = ""
    head: str = ""  # its noun, for which "one" may stand
    step: int = 0


@dataclass
class Discourse:
    step: int = 0
    next_act: str = "end"  # of the clause that follows, if any
    timing: str = ""
    is_conditional: bool = False
    may_wait: bool = True  # for the goals so far to be done
    entries: list[Entry] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    taken: list[tuple[Clause, list[Thing], int]] = field(default_factory=list)  # and not yet put
    raised: list[tuple[Clause, list[Ref]]] = field(default_factory=list)  # named with no verb
    counted: list[tuple[Clause, list[Ref]]] = field(default_factory=list)  # as in "I need two"
    spared: list[Thing] = field(default_factory=list)  # that must not be touched
    excepted: list[Thing] = field(default_factory=list)  # unless another clause names them
    left_out: list[Phrase] = field(default_factory=list)  # from every set
    barred: list[Goal] = field(default_factory=list)
    last: Clause | None = None  # whose verb a clause may borrow
    notes: list[str] = field(default_factory=list)

    def fork(self) -> Self:
        own = copy(self)
        vars(own).update({name: list(v) for name, v in vars(self).items() if isinstance(v, list)})
        return own

    @property
    def goals(self) -> list[Goal]:
        return [entry.goal for entry in self.entries]

    @property
    def in_hand(self) -> list[Thing]:
        return [thing for _, things, _ in self.taken for thing in things]

    @property
    def used(self) -> list[Thing]:
        """Those that "another" is not."""
        said = [
            r.thing
            for m in self.mentions
            if m.role not in ("topic", "mark")
            for r in m.refs
            if not r.part
        ]
        moved = [entry.goal.thing for entry in self.entries if entry.breadth != REST]
        return [thing for thing in (*said, *moved, *self.spared, *self.excepted) if thing]

    def unmention(self, things: list[Thing]) -> None:
        """Before the words that took them are grounded again, lest "a nut" mean another."""
        self.mentions = [
            m for m in self.mentions if m.role != "thing" or m.refs[0].thing not in things
        ]

    def mention(self, refs: list[Ref], role: str, relation: str = "", head: str = "") -> None:
        if refs:
            self.mentions.append(Mention(tuple(refs), role, relation, head, self.step))
