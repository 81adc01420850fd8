"""Which things a noun and its attributes fit. Every word is checked, or else is asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref, either
from skill2real_ros.brain.grounding.likeness import likeliest
from skill2real_ros.brain.grounding.scene import Scene, is_ajar
from skill2real_ros.brain.language import english
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.core.protocol import SURE_ENOUGH

_LIGHT = {
    english.stem(verb) for verb in "put keep make hold store have get take set serve go".split()
} | english.PREPOSITIONS


@dataclass
class Named:
    refs: list[Ref]
    head: str
    is_plural: bool = False
    is_general: bool = False  # as "thing" is
    grades: list[str] = field(default_factory=list)  # attributes that compare, such as "left"


class Naming:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._lexicon = scene, scene.lexicon

    def named(
        self, said: Sequence[str], text: str, is_many: bool, pool: list[Thing] | None = None
    ) -> Named:
        """Of all things, or those in `pool`. It may find none, if the words are known."""
        words = self._plain(said)
        things = self._scene.things if pool is None else pool
        for start in range(len(words)):
            if noun := self._noun(words[start:]):
                named = self._by_head(*noun, words[:start], things, text, is_many or noun[1])
                if not named.refs and start and words[start] in self._lexicon.said["attribute"]:
                    continue  # "the yellow white cup" is not a yellow "white cup"
                if named.refs or pool is not None or self.is_taught(noun[0]) or named.is_general:
                    return named
                return self._by_look(words, text, noun[1]) or named
        if alike := self._by_look(words, text, bool(english.singulars(words[-1]))):
            return alike
        raise self.unknown(" ".join(words), text)

    def is_taught(self, noun: str) -> bool:
        """Whether more looks could find one."""
        lexicon = self._lexicon
        meaning = lexicon.said["noun"].get(noun, noun)
        if (
            any(noun in lexicon.said[kind] for kind in ("part", "any"))
            and noun not in lexicon.about["kind"]
        ):
            return True
        return any({noun, meaning} & self._scene.nouns_for(name) for name in lexicon.names)

    def unknown(self, name: str, text: str) -> Doubt:
        options = self.options(likeliest(name, self._scene))
        message = f"I was taught nothing called '{name}'. "
        if options:
            message += f"Do you mean {either([label for label, _ in options])}?"
        else:
            message += f"{self.in_sight()} Which do you mean?"
        return Doubt("what", text, message, options, ErrorCode.UNKNOWN_OBJECT)

    def in_sight(self) -> str:
        names = sorted({thing.seen.name for thing in self._scene.things} - {""})
        return f"I see: {', '.join(names[:12]) or 'nothing that I know'}."

    def options(self, refs: Sequence[Ref]) -> list[tuple[str, Ref]]:
        return [(self._scene.label(ref, refs), ref) for ref in refs]

    def unchecked(self, words: str, text: str, refs: Sequence[Ref]) -> Doubt:
        options = self.options(refs)
        question = f"Do you mean {either([label for label, _ in options])}?"
        return Doubt("what", text, f"I cannot check '{words}'. {question}", options)

    def by_use(self, words: Sequence[str], refs: list[Ref], text: str) -> list[Ref]:
        """Those whose known uses fit the words best, unless an absent thing fits better."""
        scene, lexicon = self._scene, self._lexicon
        stems = {english.stem(word) for word in words}
        uses = {
            noun: {english.stem(w) for use in own for w in use.split()}
            for noun, own in lexicon.about["use"].items()
        }
        known = set().union(*uses.values(), map(english.stem, lexicon.vocabulary)) - _LIGHT
        scores = {}
        for ref in refs:
            if ref.thing:
                own = scene.use_words(ref.thing) | set(
                    map(english.stem, plain(ref.thing.seen.name).split())
                )
                own |= set(map(english.stem, scene.known("trait", ref.thing)))
                fitting, rest = stems & own - _LIGHT, stems - own - _LIGHT
                is_idle = stems <= _LIGHT and len(refs) == 1 and stems & own - english.PREPOSITIONS
                if is_idle or (fitting and len(rest) <= len(fitting) and not rest & known):
                    scores[ref] = len(stems & own)
        rivals = [len(stems & own) for own in uses.values() if stems - _LIGHT <= own]
        best = max(scores.values(), default=0)
        if refs and (not scores or (len(refs) > 1 and max(rivals, default=0) > best)):
            said = " ".join(words)
            likely = [ref for ref in likeliest(said, scene) if ref in refs]
            raise self.unchecked(said, text, likely or refs)
        return [ref for ref, score in scores.items() if score == best]

    def _plain(self, said: Sequence[str]) -> list[str]:
        """ "Tiles number three" is "tile 3"."""
        words = [word for own in said for word in own.split()]
        if self._noun(words):
            return words
        if words[-1].endswith("s") and words[-1][:-1] in self._lexicon.said["attribute"]:
            return [*words[:-1], words[-1][:-1], "ones"]  # as in "the reds"
        for at, word in enumerate(words):
            is_pronoun = word == "one" and at == len(words) - 1
            if (
                word in english.NUMBERS
                and " ".join(words[at : at + 2]) not in self._lexicon.adjectives
                and (not is_pronoun or (at and self._is_kind(words[at - 1])))
            ):
                words[at] = str(english.NUMBERS[word])
        if any(word.isdigit() for word in words):
            words = [word for word in words if word not in ("number", "digit", "numeral")]
        for form in english.singulars(words[0]):
            if words[1:] and " ".join([form, *words[1:]]) in self._lexicon.names:
                return [form, *words[1:]]
        return words

    def _is_kind(self, word: str) -> bool:
        return word == "number" or f"{word} 1" in self._lexicon.names

    def _noun(self, words: list[str]) -> tuple[str, bool] | None:
        if words in (["one"], ["ones"], ["thing"]):
            return words[0].removesuffix("s"), words == ["ones"]
        return self._lexicon.noun(" ".join(words))

    def _by_head(
        self,
        head: str,
        is_plural: bool,
        before: list[str],
        things: list[Thing],
        text: str,
        is_many: bool,
    ) -> Named:
        scene, said = self._scene, self._lexicon.said
        named = Named([], head, is_plural)
        modifiers = list(self._modifiers(before))
        own = [thing for thing in things if scene.is_a(thing, head)]
        general = "thing" if head in ("one", "thing") else said["any"].get(head, "")
        has_noun = any(
            (self._noun(m.split()) or ("", True))[1] is False and m not in self._lexicon.adjectives
            for m in modifiers
        )
        if head in said["part"] and not any(t.seen.name == head != said["part"][head] for t in own):
            named.refs, modifiers = self._parts(said["part"][head], modifiers, things)
            if not named.refs:  # a part may be called by that very word
                named.refs, modifiers = self._parts(head, modifiers, things)
            if not named.refs and said["part"][head] == "compartment" and head != "side":
                named.refs, modifiers = self._parts("inside", modifiers, things)
            named.refs = named.refs or [Ref(thing) for thing in own if head in thing.seen.name]
        elif head in said["surface"] and not own:
            named.refs = [TABLE]
            modifiers = [m for m in modifiers if m in said["side"] or m in said["attribute"]]
            if modifiers:
                raise self.unchecked(" ".join(modifiers), text, [TABLE])
        elif general == "package" and has_noun and all(t.seen.name != head for t in own):
            named.refs = [Ref(thing) for thing in things]
        elif general in ("thing", "taught") and not own:
            is_any = general == "thing" and (not is_many or bool(modifiers))
            named.refs, named.is_general = [Ref(t) for t in things if t.seen.name or is_any], True
        else:
            named.refs = [Ref(thing) for thing in own]
        for modifier in reversed(modifiers):
            self._narrow(
                named, modifier, text, is_many, sum(m in said["attribute"] for m in modifiers) > 1
            )
        taught = [ref for ref in named.refs if ref.thing and scene.is_taught_as(ref.thing, head)]
        if taught and (
            not is_many or any(ref.thing and head in ref.thing.seen.name for ref in taught)
        ):
            named.refs = taught
        return named

    def _modifiers(self, words: list[str]) -> Iterator[str]:
        lexicon = self._lexicon
        while words:
            forms = [" ".join(words[:end]) for end in range(len(words), 0, -1)]
            form = next((f for f in forms if f in lexicon.adjectives or lexicon.noun(f)), words[0])
            words = words[len(form.split()) :]
            if form not in (
                "colored",
                "coloured",
                "shaped",
                "flavored",
                "flavoured",
                "covered",
                "toned",
                "sized",
                "looking",
                "very",
                "same",
                "plain",
                "solid",
                "old",
                "good",
                "nice",
                "lovely",
                "darn",
                "damn",
                "poor",
                "whole",
                "entire",
                "single",
                "lone",
                "only",
            ):
                yield form

    def _parts(
        self, kind: str, modifiers: list[str], things: list[Thing]
    ) -> tuple[list[Ref], list[str]]:
        """Also the modifiers that are left, which are about the whole."""
        said = self._lexicon.said
        refs = [
            Ref(t, p.name) for t in things for p in t.parts if f" {p.name}".endswith(f" {kind}")
        ]
        left = []
        for modifier in modifiers:
            word = said["side"].get(modifier) or said["part"].get(modifier) or modifier
            own = [ref for ref in refs if word in ref.part.split()[:-1]]
            if own or (modifier in said["side"] and len({ref.thing for ref in refs}) < len(refs)):
                refs = own
            else:
                left.append(modifier)
        return refs, left

    def _narrow(self, named: Named, word: str, text: str, is_many: bool, is_mixed: bool) -> None:
        scene, said = self._scene, self._lexicon.said
        meaning = said["attribute"].get(word) or said["side"].get(word) or word
        things = list(dict.fromkeys(ref.thing for ref in named.refs if ref.thing))
        noun = self._lexicon.noun(word)
        by_name = [t for t in things if {word, meaning} & set(plain(t.seen.name).split())]
        fitting = [
            thing
            for thing in things
            if thing in by_name
            or {word, meaning} & scene.known("trait", thing)
            or (noun and scene.is_a(thing, noun[0]))
            or (
                not named.is_general
                and word not in self._lexicon.adjectives
                and english.stem(word) in scene.use_words(thing)
            )
        ]
        selector = scene.selectors.get(meaning)
        if word in said["state"] and not by_name:
            is_open = said["state"][word] in ("open", "running")
            named.refs = [ref for ref in named.refs if is_ajar(ref) == is_open]
            return
        if (
            by_name
            and not named.is_general
            and not (
                selector and selector.divides and word != meaning and len(by_name) == len(things)
            )
        ):
            fitting = by_name
        elif selector and selector.margin < float("inf"):
            named.grades.append(meaning)
            return
        elif selector:
            rates = scene.rated(meaning, things)
            least = max(rates, default=0.0) if is_many else selector.least
            seen = [
                t
                for t, rate in zip(things, rates, strict=True)
                if rate >= max(least, selector.least)
            ]
            if (
                seen and not fitting and max(rates) < 1 and not is_mixed
            ):  # as a tile's print is black
                raise self.unchecked(word, text, [ref for ref in named.refs if ref.thing in seen])
            # What a thing is called or known to be counts for more than how the light falls on it.
            fitting += [
                t for t in seen if not (fitting and self._is_otherwise(t, selector.meanings))
            ]
        elif not fitting and things:
            if word.endswith("ing") and named.is_general:
                named.refs = self.by_use([word], named.refs, text)
                return
            if not (named.is_general and noun):
                raise self.unchecked(word, text, named.refs)
        named.refs = [ref for ref in named.refs if ref.thing in fitting]

    def _is_otherwise(self, thing: Thing, meanings: list[str]) -> bool:
        facts = self._scene.known("trait", thing) | set(plain(thing.seen.name).split())
        return bool(facts & set(meanings))

    def _by_look(self, words: list[str], text: str, is_plural: bool) -> Named | None:
        """Things that were not recognised, if the robot can match an image with words."""
        said, scene = self._lexicon.said, self._scene
        if all(thing.seen.name for thing in scene.things):
            return None
        grades = [
            (word, meaning)
            for word in words[:-1]
            if (meaning := said["side"].get(word) or said["attribute"].get(word, ""))
            in scene.selectors
            and scene.selectors[meaning].margin < float("inf")
        ]
        name = " ".join(word for word in words if word not in dict(grades))
        name = [*english.singulars(name), name][0] if is_plural else name
        try:
            found = [
                thing
                for thing in scene.world.called(name)
                if plain(thing.seen.name) not in self._lexicon.names
            ]
        except Skill2RealError as error:
            if error.code not in (ErrorCode.UNKNOWN_OBJECT, ErrorCode.UNAVAILABLE):
                raise
            return None
        if sure := [Ref(thing) for thing in found if thing.seen.score >= SURE_ENOUGH]:
            return Named(sure, words[-1], is_plural, grades=[meaning for _, meaning in grades])
        if found:
            raise self.unchecked(name, text, [Ref(thing) for thing in found])
        return None
