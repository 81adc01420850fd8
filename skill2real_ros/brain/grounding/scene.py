"""The world, as a memory's words and selectors describe it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from skill2real_ros.brain.grounding.doubts import Ref
from skill2real_ros.brain.language.english import stem
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Phrase
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Thing
from skill2real_ros.brain.words import Selector
from skill2real_ros.brain.world import World
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Part

SIDES = ("left", "right", "front", "back")
_HOLLOWS = ("inside", "drawer", "compartment", "underneath")
_BLUR = 0.015  # metres
_AJAR = 0.15  # of a joint's travel, beyond which people call it open or on


class Scene:
    def __init__(self, world: World, repertoire: Repertoire, lexicon: Lexicon) -> None:
        self.world, self.repertoire, self.lexicon = world, repertoire, lexicon
        self.selectors = {m: own for own in repertoire.selectors for m in own.meanings}
        self._taught: dict[str, set[str]] = defaultdict(set)  # names, by a name or synonym
        self._asked: set[tuple[str, frozenset[str]]] = set()
        self._nouns: dict[str, set[str]] = {}
        self._loose: dict[tuple[Thing, str, int], bool] = {}

    @property
    def things(self) -> list[Thing]:
        """Those in view, and any that was seen before and has no namesake in view."""
        names = {"", *(thing.seen.name for thing in self.world.in_view)}
        return [t for t in self.world.known if t.in_view or t.held or t.seen.name not in names]

    def is_taught_as(self, thing: Thing, noun: str) -> bool:
        if noun not in self.lexicon.names or not thing.seen.name:
            return False
        key = noun, frozenset(other.seen.name for other in self.world.in_view)
        if key not in self._asked:
            self._asked.add(key)
            self._taught[noun] |= {t.seen.name for t in self.world.called(self.lexicon.names[noun])}
        return thing.seen.name in self._taught[noun] or plain(thing.seen.name) == noun

    def is_a(self, thing: Thing, noun: str) -> bool:
        meaning = self.lexicon.said["noun"].get(noun, noun)
        own = self.nouns_for(thing.seen.name)
        return (
            noun in own
            or meaning in own
            or any(self.is_taught_as(thing, form) for form in {noun, meaning})
        )

    def nouns_for(self, name: str) -> set[str]:
        """The name, its endings, and the kinds of the longest one that is known."""
        if name not in self._nouns:
            words, lexicon = plain(name).split(), self.lexicon
            endings = [" ".join(words[start:]) for start in range(len(words))]
            nouns: set[str] = set()
            fresh = []
            for ending in endings:
                meaning = lexicon.said["noun"].get(ending, ending)
                if meaning in lexicon.about["kind"] or meaning != ending:
                    fresh = [meaning]
                    break
            while fresh:
                nouns.add(noun := fresh.pop())
                fresh += lexicon.about["kind"].get(noun, set()) - nouns
            self._nouns[name] = nouns | {*endings}
        return self._nouns[name]

    def known(self, kind: str, thing: Thing) -> set[str]:
        """The traits or the uses that go with its name."""
        about = self.lexicon.about[kind]
        return {fact for noun in self.nouns_for(thing.seen.name) for fact in about.get(noun, ())}

    def use_words(self, thing: Thing) -> set[str]:
        return {stem(word) for use in self.known("use", thing) for word in use.split()}

    def rated(
        self, meaning: str, things: Sequence[Thing], marks: Sequence[Thing] = ()
    ) -> list[float]:
        rates = self.selectors[meaning].rate(meaning, list(things), list(marks)) if things else []
        return list(rates)

    def having(
        self, meaning: str, things: Sequence[Thing], marks: Sequence[Thing] = ()
    ) -> list[Thing]:
        rates, least = self.rated(meaning, things, marks), self.selectors[meaning].least
        return [thing for thing, rate in zip(things, rates, strict=True) if rate >= least]

    def is_loose(self, thing: Thing) -> bool:
        key = thing, thing.seen.name, len(thing.parts)
        if key not in self._loose:
            self._loose[key] = "loose" not in self.selectors or bool(self.having("loose", [thing]))
        return self._loose[key]

    def lies_in(self, thing: Thing, place: Ref) -> bool:
        """Or on it."""
        if not place.thing:
            return "down" not in self.selectors or bool(self.having("down", [thing]))
        if thing is place.thing or thing.held:
            return False
        if part := part_named(place):
            box, at = part.box, thing.seen.box.center
            is_roofed = part.name != "top" and any(own.name == "top" for own in place.thing.parts)
            ceiling = box.top + (-0.01 if is_roofed else 0.02)
            is_level = box.bottom < thing.seen.box.top and thing.seen.box.bottom < ceiling
            return lies_within(at, box) and is_level
        return "from" in self.selectors and bool(self.having("from", [thing], [place.thing]))

    def among(self, phrase: Phrase) -> str:
        """The attribute of what is in "the stack", unless a thing has that name."""
        head = "".join(phrase.words[-1:])
        word = self.lexicon.said["among"].get(head, "")
        return "" if not word or any(self.is_a(thing, head) for thing in self.things) else word

    def is_piece(self, thing: Thing) -> bool:
        """Of something that moves, as noise may part a thin handle from its drawer."""
        box, refs = thing.seen.box, [Ref(t, p.name) for t in self.things for p in t.parts]
        solid = [part_named(ref) for ref in refs if ref.thing and ref not in hollows(ref.thing)]
        return any(
            part.joint != "none"
            and lies_within(box.center, part.box, _BLUR)
            and abs(box.top - part.box.top) < _BLUR
            for part in filter(None, solid)
        )

    def is_stowed(self, thing: Thing) -> bool:
        return any(self.lies_in(thing, ref) for t in self.things for ref in hollows(t, _HOLLOWS))

    def label(self, ref: Ref, among: Sequence[Ref] = ()) -> str:
        """Words that tell it from the others."""
        if not (thing := ref.thing):
            return "the table"
        name = thing.seen.name
        if not name:
            name = " ".join([*self.world.robot.appearance(thing.seen.region).colors[:1], "thing"])
        others = {r.thing for r in among if r.thing and r.thing is not thing}
        if ref.part and ref.part != name and not others and among:
            return f"the {ref.part}"
        if twins := [t for t in others if t.seen.name == thing.seen.name]:
            at = thing.seen.box.center
            sides = [side for side in SIDES if self._leads(side, thing, twins)]
            name = f"{sides[0]} {name}" if sides else f"{name} at ({at.x:.2f}, {at.y:.2f})"
        return f"the {ref.part} of the {name}" if ref.part not in ("", name) else f"the {name}"

    def _leads(self, side: str, thing: Thing, others: list[Thing]) -> bool:
        if side not in self.selectors:
            return False
        own, *rest = self.rated(side, [thing, *others])
        return own - max(rest) > self.selectors[side].margin


def part_named(ref: Ref) -> Part | None:
    return next((p for p in (ref.thing.parts if ref.thing else []) if p.name == ref.part), None)


def hollows(thing: Thing, kinds: tuple[str, ...] = _HOLLOWS[:3]) -> list[Ref]:
    return [Ref(thing, part.name) for part in thing.parts if part.name.endswith(kinds)]


def is_ajar(ref: Ref) -> bool | None:
    """Whether it is open or switched on. None if it has no joint."""
    own = part_named(ref)
    parts = [own] if own and own.joint != "none" else ref.thing.parts if ref.thing else []
    shares = [part.position / part.travel for part in parts if part.joint != "none" and part.travel]
    return max(shares) > _AJAR if shares else None


def leaders(rates: list[float], selector: Selector, count: int = 1) -> list[int]:
    """The indices of the best `count`, with any that the last of them does not clearly lead."""
    order = sorted(range(len(rates)), key=lambda index: -rates[index])
    bar = rates[order[min(count, len(order)) - 1]] - selector.margin
    return [index for index in order if rates[index] > bar]


def widest_gap(rates: list[float], selector: Selector) -> float | None:
    """Its middle, unless there is none to speak of."""
    gaps = [(high - low, (high + low) / 2) for low, high in pairwise(sorted(rates))]
    gap, middle = max(gaps, default=(-math.inf, 0.0))
    return middle if gap >= selector.margin else None
