"""What an instruction says, before its words are tied to things."""

from __future__ import annotations

from typing import NamedTuple

from skill2real_ros.brain.language.english import singulars


class Link(NamedTuple):
    """A relation to some landmarks, as in "on the plate", or to none, as in "at the back"."""

    relation: str
    marks: tuple[Phrase, ...] = ()
    words: tuple[str, ...] = ()  # of the relation "use", which describes what a thing is for
    negated: bool = False
    is_motion: bool = False  # as "into" is, and "in" is not


class Phrase(NamedTuple):
    """A noun phrase."""

    words: tuple[str, ...] = ()  # attributes and nouns
    article: str = ""  # "the", "a" where the choice is free, "all", or none
    number: int = 0  # how many, if that was said
    rank: int = 0  # 2 for "the second", -1 for "the last"
    is_other: bool = False  # than those that the rest of the instruction is about
    pronoun: str = ""  # "it", "them" or "there"
    whole: Phrase | None = None  # after "of"
    links: tuple[Link, ...] = ()
    members: tuple[Phrase, ...] = ()  # of a list
    is_choice: bool = False  # the members are joined by "or"
    is_sequence: bool = False  # or by "then"
    but: tuple[Phrase, ...] = ()
    text: str = ""

    @property
    def has_numeral(self) -> bool:
        """As "one nut" has. "A nut" may stand for any nut."""
        is_any = self.number < 2 and {"a", "an", "any", "either"} & {*self.text.split()[:1]}
        return self.article == "a" and not is_any

    @property
    def is_bare_count(self) -> bool:
        """As "three" is, and "three more" and "three of the nuts" are not."""
        return self.number > 1 and self._replace(text="") == Phrase(("one",), "a", self.number)


class Condition(NamedTuple):
    """That there is such a thing, or else that it has a state or a place."""

    subject: Phrase
    state: str = ""
    link: Link | None = None
    negated: bool = False
    text: str = ""


class Clause(NamedTuple):
    act: str = ""  # a verb's meaning; empty if the verb is left out
    verb: str = ""  # as it was said
    thing: Phrase | None = None
    to: Link | None = None
    source: Link | None = None
    load: Phrase | None = None  # after "with"
    state: str = ""  # that is to result
    particle: str = ""
    distance: float = 0.0
    angle: float = 0.0
    arm: str = ""
    pose: str = ""  # in which the thing is to rest
    rows: int = 0  # of a pattern
    columns: int = 0
    layers: int = 0
    copies: int = 0  # how many kits, or the number of a bound wording
    by: str = ""  # the quality to sort by
    in_row: bool = False
    but: tuple[Phrase, ...] = ()
    until: Condition | None = None
    negated: bool = False
    is_instead: bool = False  # it corrects the clause before
    is_added: bool = False  # with "and", to the clause before
    is_given: bool = False  # as in "once the drawer is open", which does not ask for that
    text: str = ""

    @property
    def is_a_noun(self) -> bool:
        """With at most a denial or an exception, and no word that ties it to the clause before."""
        rest = self._replace(thing=None, but=(), negated=False, text="")
        ties = {"too", "also", "well", "again", "same", "likewise", "ditto", "repeat"}
        return bool(self.thing) and rest == Clause() and not ties & {*self.text.split()}

    @property
    def orders_the_steps(self) -> bool:
        """As "in that order" does, after the last of several errands."""
        words = self.thing.words if self.thing and not self.thing.number > 1 else ()
        is_single = bool(words) and not singulars(words[-1])
        return self.in_row and is_single and self.text.endswith("order")

    @property
    def is_slight(self) -> bool:
        return any(f" {words} " in f" {self.text} " for words in ("a bit", "a little", "slightly"))


class Step(NamedTuple):
    """One clause, in each way that it can be read, the likeliest first."""

    readings: tuple[tuple[float, Clause], ...]  # with their costs
    # "then": after those before it. "sooner": before the last one. Or "first", "last", or none.
    timing: str = ""
    condition: Condition | None = None
    is_otherwise: bool = False  # it applies if the last condition did not
    is_if_so: bool = False  # or if it did


Sentence = list[tuple[Step, ...]]  # each way to divide it into clauses, the likeliest first
