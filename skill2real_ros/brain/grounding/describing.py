"""Which things a description fits: its noun, what it is part of, where it stands, and its rank."""

from collections.abc import Callable
from dataclasses import dataclass

from skill2real_ros.brain.grounding.discourse import Discourse
from skill2real_ros.brain.grounding.doubts import Doubt, Ref
from skill2real_ros.brain.grounding.naming import Named, Naming
from skill2real_ros.brain.grounding.scene import (
    SIDES,
    Scene,
    hollows,
    is_ajar,
    leaders,
    part_named,
    widest_gap,
)
from skill2real_ros.brain.language.english import singulars
from skill2real_ros.brain.language.meaning import Link, Phrase
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.errors import ErrorCode

WITHIN = ("in", "on", "top", "from")
_Grade = tuple[str, list[Thing]]  # a selector's meaning, and its landmarks


def _meant(place: Ref, relation: str) -> list[Ref]:
    """What is on the microwave is not in it."""
    return (
        hollows(place.thing) or [place]
        if place.thing and not place.part and relation == "in"
        else [place]
    )


@dataclass
class Describing:
    scene: Scene
    naming: Naming
    said: Discourse
    candidates: Callable[[Phrase], list[Ref]]  # of a phrase within the phrase
    one: Callable[[Phrase], Ref]

    def described(self, phrase: Phrase, is_many: bool, suits: Callable[[Ref], bool]) -> Named:
        phrase = self._flattened(phrase)
        is_many = is_many or phrase.article == "all"
        named = self._named(phrase, is_many)
        grades: list[_Grade] = [(meaning, []) for meaning in named.grades]
        for link in phrase.links:
            named.refs = self._linked(named.refs, link, phrase.text, grades)
        if named.is_general:  # "the left thing" is no bin, but "the middle bowl" is of all three
            named.refs = [ref for ref in named.refs if suits(ref)] or named.refs
        if phrase.rank:
            named.refs = self._ranked(named.refs, phrase, grades)
        else:
            for grade in grades:
                named.refs = self._graded(named, grade, phrase, is_many or named.is_plural)
        if len(named.refs) > 1:
            named.refs = [ref for ref in named.refs if suits(ref)] or named.refs
        named.grades = [meaning for meaning, _ in grades]
        return named

    def _flattened(self, phrase: Phrase) -> Phrase:
        """ "The bin on the left" is "the left bin", and "a can of soup" is "a soup can"."""
        said, whole = self.scene.lexicon.said, phrase.whole
        if whole and whole.words and not whole.members:
            general = said["any"].get(phrase.words[-1].removesuffix("s"), "")
            if general == "group":
                return self._flattened(whole._replace(article="all", text=phrase.text))
            if (
                not whole.article
                and phrase.words[-1] != "one"
                and (general or phrase.words[-1] not in said["part"])
            ):
                own = [word for word in whole.words if said["any"].get(word) != "thing"]
                words = (*phrase.words[:-1], *own, phrase.words[-1])
                phrase = phrase._replace(words=words, whole=None, links=phrase.links + whole.links)
        words, links = phrase.words, []
        if held := [word for word in words[:-1] if said["attribute"].get(word) == "held"]:
            words, links = tuple(word for word in words if word not in held), [Link("held")]
        if "non" in words[:-2]:
            at = words.index("non")
            links.append(Link("is", words=(words[at + 1],), negated=True))
            words = words[:at] + words[at + 2 :]
        for link in phrase.links:
            is_side = link.relation in said["side"].values() and not link.marks
            if (is_side or link.relation == "is") and not link.negated and not phrase.rank:
                words = (*(link.words or [link.relation]), *words)
            elif self._is_among(link):
                words = (self.scene.among(link.marks[0]), *words)
            elif link.relation == "in" and self._is_packaging(link):
                if link.negated:
                    links.append(Link("is", words=link.marks[0].words, negated=True))
                else:
                    words = (*link.marks[0].words[:-1], *words, link.marks[0].words[-1])
            else:
                links.append(link)
        is_one = phrase.article != "all" and (phrase.number or not singulars(words[-1]))
        if is_one and len(words) == 2 and words[0] in said["among"].values():
            words = ("top", *words)  # a stack is taken from above
        return phrase._replace(words=words, links=tuple(links))

    def _is_among(self, link: Link) -> bool:
        """As in "a block from the stack"."""
        is_within = link.relation in WITHIN and bool(link.marks) and not link.negated
        return is_within and len(link.marks[0].words) == 1 and bool(self.scene.among(link.marks[0]))

    def _is_packaging(self, link: Link) -> bool:
        """As in "the spread in the blue box", where no box was taught."""
        lexicon, mark = self.scene.lexicon, link.marks[0]
        head = mark.words[-1] if mark.words and not mark.links and not mark.whole else ""
        return (
            lexicon.said["any"].get(head) == "package"
            and head not in ("cup", "pot", "container")
            and not any(thing.parts and self.scene.is_a(thing, head) for thing in self.scene.things)
        )

    def _named(self, phrase: Phrase, is_many: bool) -> Named:
        if not phrase.whole:
            return self.naming.named(phrase.words, phrase.text, is_many)
        wholes = self.candidates(phrase.whole)
        if phrase.whole.pronoun == "them" and len(wholes) < 2:
            raise Doubt("what", phrase.text, f"Of what is '{phrase.text}' one?")
        if len(wholes) < max(1, phrase.whole.number) and wholes:
            raise self.naming.unchecked(phrase.whole.text, phrase.text, wholes)
        if not wholes:
            self.one(phrase.whole)  # raises
        things = list(dict.fromkeys(ref.thing for ref in wholes if ref.thing))
        sides = self.scene.lexicon.said["side"]
        words = [word for word in phrase.words if word not in ("one", "side", "part", "end")]
        if len(wholes) == 1 and len(words) == 1 and words[0] in sides:  # as in "the back of it"
            if (
                sides[words[0]] == "middle"
                and things
                and not any("middle" in p.name for p in things[0].parts)
            ):
                return Named(wholes, "")
            own = [
                Ref(t, p.name)
                for t in things
                for p in t.parts
                if p.name.split()[0] == sides[words[0]]
            ]
            if not own or wholes[0].part:
                raise self.naming.unchecked(words[0], phrase.text, wholes)
            return Named(own[:1], "")
        if any(ref.part for ref in wholes) and phrase.words[-1] in ("one", "ones"):
            words = [*phrase.words[:-1], wholes[0].part.split()[-1]]
        else:
            words = list(phrase.words)
        named = self.naming.named(words, phrase.text, is_many, things)
        if parts := [ref.part for ref in wholes if ref.part]:
            own = [ref for ref in named.refs if ref.part.startswith(tuple(parts))]
            named.refs = own or (
                wholes
                if named.head == "inside"
                else [Ref(t, "top") for t in things if named.head == "top"]
            )
        if named.head in ("one", "thing"):
            named.is_general = False
        return named

    def _linked(self, refs: list[Ref], link: Link, text: str, grades: list[_Grade]) -> list[Ref]:
        if link.negated:
            own: list[_Grade] = []
            named = Named(self._linked(refs, link._replace(negated=False), text, own), "")
            for grade in own:
                named.refs = self._graded(named, grade, Phrase(text=text), False)
            return [ref for ref in refs if ref not in named.refs]
        scene, relation = self.scene, link.relation
        things = list(dict.fromkeys(ref.thing for ref in refs if ref.thing))
        match relation:
            case "between" if len(link.marks) == 1 and link.marks[0].is_other:
                grades.append(("middle", []))
                return refs
            case "high" | "low" if link.words and relation in scene.selectors:
                bar = int(link.words[0]) * (1 if relation == "high" else -1)
                rates = dict(zip(things, scene.rated(relation, things), strict=True))
                return [ref for ref in refs if ref.thing and rates[ref.thing] > bar]
            case "seen":
                return refs
            case "held":
                return [
                    r for r in refs if r.thing and (r.thing.held or r.thing in self.said.in_hand)
                ]
            case "use":
                return self.naming.by_use(link.words, refs, text)
            case "same":
                return [ref for ref in refs if ref in self.candidates(link.marks[0])]
            case "is":
                named = self.naming.named([*link.words, "thing"], text, len(things) > 2, things)
                if link.words[0] in scene.lexicon.said["state"]:
                    is_open = scene.lexicon.said["state"][link.words[0]] in ("open", "running")
                    return [ref for ref in refs if is_ajar(ref) == is_open]
                grades += [(meaning, []) for meaning in named.grades]
                return [ref for ref in refs if Ref(ref.thing) in named.refs]
            case "with":
                return self._with(refs, link.marks[0], text)
        if relation in WITHIN and link.marks:
            places = self.candidates(link.marks[0]) or [self.one(link.marks[0])]
            if refs and not things:  # the table, in some place
                raise self.naming.unchecked(link.marks[0].text, text, refs)
            named_places, places = places, [own for ref in places for own in _meant(ref, relation)]
            # As in "the cabinet, in the top drawer".
            is_whole = len({thing.seen.name for thing in things}) == 1
            parts = [
                ref for ref in named_places if is_whole and ref.part and Ref(ref.thing) in refs
            ]
            return parts or [
                ref for ref in refs if any(self._is_at(ref, place) for place in places)
            ]
        if relation in ("under", "above") and refs and all(ref.part for ref in refs):
            kind = refs[0].part.split()[-1]
            mark = self.one(
                link.marks[0]._replace(
                    words=tuple(kind if w == "one" else w for w in link.marks[0].words)
                )
            )
            sign = 1 if relation == "above" else -1
            levels = {
                ref: sign * part.box.center.z for ref in (*refs, mark) if (part := part_named(ref))
            }
            beyond = [ref for ref in refs if mark in levels and levels[ref] > levels[mark]]
            return sorted(beyond, key=levels.__getitem__)[:1]
        meaning = f"{relation} of" if link.marks and relation in SIDES else relation
        marks = [ref.thing for ref in self._marks(link) if ref.thing]
        if meaning not in scene.selectors or len(marks) < len(link.marks) or (refs and not things):
            words = " ".join([relation, *(mark.text for mark in link.marks)])
            raise (
                self.naming.unchecked(words, text, refs)
                if refs
                else Doubt("what", text, f"I cannot check '{words}'. Which do you mean?")
            )
        fitting = scene.having(meaning, [thing for thing in things if thing not in marks], marks)
        if scene.selectors[meaning].margin < float("inf"):
            grades.append((meaning, marks))
        return [ref for ref in refs if ref.thing in fitting]

    def _marks(self, link: Link) -> list[Ref]:
        is_pair = link.relation == "between" and len(link.marks) == 1
        if is_pair and len(both := self.candidates(link.marks[0])) == 2:
            return both
        return [self.one(mark) for mark in link.marks]

    def _with(self, refs: list[Ref], load: Phrase, text: str) -> list[Ref]:
        """It has that on it, in it, or as a part."""
        try:
            loads = self.candidates(load)
        except Doubt:
            loads = []
        own = [
            ref
            for ref in refs
            if any(
                other.thing is ref.thing if other.part else other.thing and self._is_at(other, ref)
                for other in loads
            )
        ]
        if own or not refs:
            return own
        return self.naming.by_use(load.words or (load.text,), refs, text)

    def _is_at(self, ref: Ref, place: Ref) -> bool:
        """Or will be, by an earlier goal."""
        if not ref.thing or (ref.part and ref.thing is place.thing):
            return bool(ref.thing)
        is_planned = any(
            goal.thing is ref.thing and goal.place is place.thing and place.part in ("", goal.part)
            for goal in self.said.goals
        )
        return is_planned or self.scene.lies_in(ref.thing, place)

    def _graded(self, named: Named, grade: _Grade, phrase: Phrase, is_many: bool) -> list[Ref]:
        scene, (meaning, marks), refs = self.scene, grade, named.refs
        selector = scene.selectors[meaning]
        things = list(dict.fromkeys(ref.thing for ref in refs if ref.thing))
        if not things:
            return refs
        if len(things) == 1 and not marks:
            self._require_plausible(things[0], meaning, phrase.text, refs)
        if is_many and not phrase.number:
            names = {thing.seen.name for thing in things}
            peers = [
                t
                for t in scene.world.things
                if t in things or (not t.in_view and t.seen.name in names)
            ]
            rates = scene.rated(meaning, peers, marks)
            bar = widest_gap(rates, selector) if selector.divides else None
            if bar is None and len(things) > 1:
                raise Doubt(
                    "what",
                    phrase.text,
                    f"I cannot tell where '{phrase.text}' end. Which do you mean?",
                )
            chosen = [t for t, rate in zip(peers, rates, strict=True) if bar is None or rate > bar]
        else:
            rates = scene.rated(meaning, things, marks)
            chosen = [things[index] for index in leaders(rates, selector, phrase.number or 1)]
        return [ref for ref in refs if ref.thing in chosen]

    def _require_plausible(self, thing: Thing, meaning: str, text: str, refs: list[Ref]) -> None:
        """The only cup is not "the cup on the left" if it stands well to the right."""
        kind = thing.seen.name.split()[-1:]
        peers = [
            t for t in self.scene.things if t is not thing and t.seen.name.split()[-1:] == kind
        ]
        selector = self.scene.selectors[meaning]
        if selector.divides and kind and peers:  # nor is the lower of two mugs "the taller"
            own, *rest = self.scene.rated(meaning, [thing, *peers])
            if own < min(rest) - selector.margin:
                raise self.naming.unchecked(meaning, text, refs)
        if meaning in SIDES:
            own, *rest = self.scene.rated(meaning, [thing, *self.scene.things])
            if own < min(rest) + 0.3 * (max(rest) - min(rest)) and max(rest) - own > 0.1:
                label = self.scene.label(Ref(thing))
                message = (
                    f"I do not see '{text}'. Do you mean {label}, which is not at the {meaning}?"
                )
                raise Doubt("what", text, message, self.naming.options(refs), ErrorCode.NOT_FOUND)

    def _ranked(self, refs: list[Ref], phrase: Phrase, grades: list[_Grade]) -> list[Ref]:
        """As in "the second from the left". Drawers count from the top."""
        scene, count = self.scene, phrase.number or 1
        meaning, marks = grades[0] if grades else ("", [])
        heights = [part.box.center.z for ref in refs if (part := part_named(ref))]
        if (
            len(set(heights)) == len(refs) > 1
            and meaning in ("", "top", "bottom")
            and refs[0].part.endswith("drawer")
        ):
            rates, margin = [-z if meaning == "bottom" else z for z in heights], 0.0
        elif meaning and all(ref.thing and not ref.part for ref in refs):
            rates = scene.rated(meaning, [ref.thing for ref in refs if ref.thing], marks)
            margin = scene.selectors[meaning].margin
        else:
            fresh = [ref for ref in refs if ref.thing not in self.said.used]
            if refs and (phrase.rank != 2 or len(fresh) == len(refs)):
                raise self.naming.unchecked(phrase.text, phrase.text, refs)
            return fresh
        order = sorted(range(len(refs)), key=lambda index: -rates[index])
        start = len(order) - count if phrase.rank < 0 else phrase.rank - 1
        chosen = order[max(start, 0) : start + count]
        return [
            r
            for at, r in enumerate(refs)
            if at in chosen or any(abs(rates[at] - rates[i]) < margin for i in chosen)
        ]
