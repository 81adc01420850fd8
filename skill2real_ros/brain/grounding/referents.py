"""What a whole noun phrase refers to, given the scene and what has been said."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from skill2real_ros.brain.grounding.describing import Describing
from skill2real_ros.brain.grounding.discourse import KIND, NAMED, REST, Discourse
from skill2real_ros.brain.grounding.doubts import Doubt, Ref, either
from skill2real_ros.brain.grounding.naming import Named, Naming
from skill2real_ros.brain.grounding.piles import bins, has_heap, lying_in
from skill2real_ros.brain.grounding.scene import Scene, is_ajar
from skill2real_ros.brain.language.english import singulars
from skill2real_ros.brain.language.meaning import Link, Phrase
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

Suits = Callable[[Ref], bool]
MOST_LISTED = 40


@dataclass
class Found:
    refs: list[Ref]
    phrase: Phrase
    breadth: int = NAMED  # a set with no count is open to more
    head: str = ""


def _any(_: Ref) -> bool:
    return True


class Referents:
    """A role is "thing" (that moves), "place", "state" (that is worked) or "mark"."""

    def __init__(self, scene: Scene, said: Discourse, settled: dict[str, object]) -> None:
        self._scene, self._said, self._settled = scene, said, settled
        self.naming = Naming(scene)
        self._describing = Describing(scene, self.naming, said, self.candidates, self.one)

    def each(
        self, phrase: Phrase, role: str, suits: Suits = _any, relation: str = ""
    ) -> list[Found]:
        """One for each member of a list."""
        answer = self._settled.get(phrase.text)
        if isinstance(answer, Phrase):
            return self.each(answer, role, suits, relation)
        if isinstance(answer, list):
            return [Found(answer, phrase)]
        if not phrase.members:
            return [self._found(phrase, role, suits, relation)]
        if len(phrase.members) > MOST_LISTED:
            raise Skill2RealError(
                ErrorCode.NOT_UNDERSTOOD, f"a list may not have over {MOST_LISTED}"
            )
        if phrase.is_choice:
            return [self._chosen(phrase, role, suits, relation)]
        found: list[Found] = []
        for member in self.members(phrase):
            earlier = [ref for own in found for ref in own.refs]
            found += self.each(member, role, lambda r, e=earlier: r not in e and suits(r), relation)  # type: ignore[misc]
        return found

    def all(self, phrase: Phrase, role: str, suits: Suits = _any, relation: str = "") -> list[Ref]:
        return [ref for found in self.each(phrase, role, suits, relation) for ref in found.refs]

    def one(
        self, phrase: Phrase, role: str = "mark", suits: Suits = _any, relation: str = ""
    ) -> Ref:
        refs = self.all(phrase, role, suits, relation)
        if len(refs) != 1:
            raise self.which(phrase.text, refs) if refs else self.missing(phrase)
        return refs[0]

    def candidates(self, phrase: Phrase, is_many: bool = False) -> list[Ref]:
        """All that it could mean, which may be none."""
        if phrase.text in self._settled or phrase.pronoun:
            return self.all(phrase, "mark")
        if phrase.members:
            return [ref for own in self.members(phrase) for ref in self.candidates(own, is_many)]
        return self._described(phrase, is_many, _any).refs

    def excepted(self, phrase: Phrase, head: str) -> list[Ref]:
        """After "the top drawer, not", "the bottom one" is a drawer too."""
        if phrase.words[-1:] == ("one",) and head:
            phrase = phrase._replace(words=(*phrase.words[:-1], head.split()[-1]))
        refs = self.candidates(phrase)
        if " and not " in phrase.text:
            refs = refs + [ref for own in phrase.but for ref in self.excepted(own, head)]
        if phrase.has_numeral and len(refs) > phrase.number:
            raise self.which(phrase.text, refs)  # "but one" does not leave out them all
        return refs

    def which(self, words: str, refs: list[Ref]) -> Doubt:
        options = self.naming.options(refs)
        message = f"Which do you mean by '{words}': {either([label for label, _ in options])}?"
        return Doubt("which", words, message, options)

    def missing(self, phrase: Phrase) -> Doubt:
        """With what comes nearest, such as another mug."""
        naming, words = self.naming, phrase.words
        named = naming.named(words, phrase.text, False)
        if not named.refs and not named.is_general and not naming.is_taught(named.head):
            return naming.unknown(" ".join(words), phrase.text)
        last = " ".join(words).split()[-1]
        refs = named.refs if phrase.links or phrase.whole or named.grades else []
        if not refs and self._scene.lexicon.noun(last):
            refs = naming.named([last], phrase.text, False).refs
        options = naming.options([] if named.is_general else refs)
        question = f"{naming.in_sight()} Which do you mean?"
        if options:
            question = f"Do you mean {either([label for label, _ in options])}?"
        message = f"I do not see '{phrase.text}'. {question}"
        return Doubt("what", phrase.text, message, options, ErrorCode.NOT_FOUND)

    def members(self, phrase: Phrase) -> list[Phrase]:
        """With what they share, as in "all the nuts and clips" and "the left and right bins"."""
        first, last, lexicon = phrase.members[0], phrase.members[-1], self._scene.lexicon
        members = list(phrase.members)
        if (
            first.article == "all"
            and first.number == len(members)
            and not singulars(first.words[-1])
        ):
            members[0] = first = first._replace(article="the", number=0)  # as in "both A and B"
        kind = singulars(first.words[0])[:1] if len(first.words) > 1 else []
        kind = kind or (first.words[0].split()[:-1] if first.words else [])
        members = _with_heads(members, lexicon.said["side"])
        is_shared = any(m.words[-1:] == ("one",) and "one" not in m.text.split() for m in members)
        noun = last.words[-1].split()[-1] if last.words else ""
        if is_shared and lexicon.noun(noun) and first.article != "all":
            noun = (lexicon.noun(noun) or (noun,))[0]
            is_set = singulars(last.words[-1]) and first.words[0] not in lexicon.said["side"]
            noun = last.words[-1].split()[-1] if is_set else noun
            members[-1] = last._replace(words=(*" ".join(last.words).split()[:-1], noun))
        for at, member in enumerate(members):
            if member.words[-1:] == ("one",) and "one" not in member.text.split() and noun:
                words = (*member.words[:-1], noun) if len(member.words) > 1 else member.words
                member = member._replace(words=words, whole=member.whole or last.whole)
            elif kind and " ".join([*kind, *member.words]) in lexicon.names:
                member = member._replace(words=(*kind, *member.words))
            if first.article == "all" and not first.number and member.words and not member.article:
                member = member._replace(article="all")
            sources = tuple(link for link in last.links if link.relation == "from")
            members[at] = member._replace(links=member.links or sources) if member.words else member
        return members

    def _chosen(self, phrase: Phrase, role: str, suits: Suits, relation: str) -> Found:
        """ "Either" leaves the choice free. A bare "or" may be a doubt of the speaker's own."""
        refs = [ref for ref in self.candidates(phrase) if suits(ref)]
        if not refs:
            raise self.missing(phrase.members[0])
        if not phrase.text.startswith("either") and phrase.members[0].article != "a":
            raise self.which(phrase.text, refs)
        return Found(self.freest(refs)[:1], phrase)

    def _found(self, phrase: Phrase, role: str, suits: Suits, relation: str) -> Found:
        if phrase.pronoun:
            return Found(self._antecedent(phrase, role, suits, relation), phrase)
        if phrase.text.split()[:1] == ["all"] and phrase.words == ("one",):
            for own in (own for own in phrase.but if own.has_numeral):  # as in "all but one nut"
                phrase = phrase._replace(words=own.words, whole=own.whole, links=own.links)
        named = self._described(phrase, False, suits if role != "mark" else _any, role)
        refs, said = named.refs, self._said
        is_all = phrase.article in ("all", "any") and (named.is_plural or phrase.article == "all")
        is_set = (is_all or named.is_plural) and not phrase.number and not phrase.rank
        for exception in phrase.but:
            excepted = self.excepted(exception, named.head)
            refs = [ref for ref in refs if ref not in excepted and Ref(ref.thing) not in excepted]
        if role == "thing" and (is_set or phrase.article in ("a", "any", "some")):
            refs = [ref for ref in refs if ref.thing not in (*said.spared, *said.excepted)]
        if (
            phrase.is_other
            and len(refs) == 1
            and not is_set
            and not said.mentions[1:]
            and not named.is_general
        ):
            raise self.naming.unchecked("other", phrase.text, refs)  # than what?
        if phrase.is_other:
            parts = [ref for own in said.mentions for ref in own.refs if ref.part]
            used = [Ref(thing) for thing in said.used] + parts
            is_alternate = not any(ref in used for ref in named.refs)  # with no first one
            if is_alternate and phrase.text.startswith("every other"):
                raise Doubt("what", phrase.text, f"Which do you mean by '{phrase.text}'?")
            refs = [ref for ref in refs if ref not in used]
            topics = [ref for own in said.mentions if own.role == "topic" for ref in own.refs]
            refs = [ref for ref in refs if ref not in topics] or refs
        if is_set and role == "thing":
            return self._set(phrase, named, refs)
        if not refs:
            raise self.missing(phrase)
        if is_set:
            return Found(refs, phrase, head=named.head)
        count = phrase.number or 1
        if phrase.article == "some" and not named.is_general:
            raise self.naming.unchecked("some", phrase.text, refs)  # "some ketchup" is no bottle
        if phrase.whole and phrase.whole.text.startswith(("each", "every")) and role == "thing":
            refs = self.freest([ref for ref in refs if ref.thing and suits(ref)])
            names = dict.fromkeys(ref.thing.seen.name for ref in refs if ref.thing)
            kinds = [[r for r in refs if r.thing and r.thing.seen.name == own] for own in names]
            refs, count = [ref for own in kinds for ref in own[:count]], count * max(1, len(kinds))
        elif phrase.article in ("a", "any", "some") and (count > 1 or not named.grades):
            refs = [ref for ref in refs if ref.thing not in said.used] or refs * (role != "thing")
            is_mixed = len({ref.thing and ref.thing.seen.name for ref in refs}) > 1
            is_vague = len(phrase.words) == 1 and not phrase.links
            if named.is_general and is_mixed and is_vague and phrase.text.startswith("some"):
                raise self.which(phrase.text, refs)
            refs = self.freest(refs)[:count]
        if len(refs) < count:
            message = f"I see only {len(refs)} for '{phrase.text}'. Shall I take what there is?"
            if not refs:
                message = f"I see none left for '{phrase.text}'. Which do you mean?"
                raise Doubt("what", phrase.text, message, code=ErrorCode.NOT_FOUND)
            options = [("yes", ref) for ref in refs]
            doubt = Doubt("count", phrase.text, message, options, ErrorCode.NOT_FOUND)
            doubt.candidates = ["yes"]
            raise doubt
        if len(refs) > count:
            refs = self._in_focus(refs, role, count) or refs
        if len(refs) > count:
            raise self.which(phrase.text, refs)
        return Found(refs, phrase, head=named.head)

    def _set(self, phrase: Phrase, named: Named, refs: list[Ref]) -> Found:
        """What lies in a bin stays there, unless the words say where the set comes from."""
        if phrase.article == "some":
            raise Doubt("what", phrase.text, f"How many do you mean by '{phrase.text}'?")
        refs = [ref for ref in refs if ref.thing and self._scene.is_loose(ref.thing)] or (
            [] if named.is_general else refs
        )
        if not any(link.marks for link in phrase.links):
            free = [ref for ref in refs if ref.thing and not self._scene.is_stowed(ref.thing)]
            mates = self._with_earlier(refs) if phrase.is_other else []
            refs = free + mates if free or named.is_general else refs
        is_rest = phrase.is_other or (named.is_general and len(phrase.words) == 1)
        is_placed = any(link.marks for link in phrase.links)
        is_known = named.is_general or self.naming.is_taught(named.head)
        if not refs and (not is_rest or is_placed) and not (is_known and has_heap(self._scene)):
            raise self.missing(phrase)
        return Found(refs, phrase, REST if is_rest else KIND, named.head)

    def _with_earlier(self, refs: list[Ref]) -> list[Ref]:
        """Those that lie in a bin from which an earlier set is taken."""
        scene, said = self._scene, self._said
        members = {entry.goal.thing for entry in said.entries if entry.breadth == KIND}
        places = {goal.place for goal in said.goals}
        held = [lying_in(scene, own) for own in bins(scene) if own.thing not in places]
        return [ref for ref in refs for own in held if ref.thing in own and members & set(own)]

    def _described(self, phrase: Phrase, is_many: bool, suits: Suits, role: str = "") -> Named:
        """ "One" is another of the last kind that was named, if one of those fits."""
        mentions = sorted(
            self._said.mentions, key=lambda m: (m.role == "thing") == (role == "thing")
        )
        heads = [m.head.split()[-1] for m in mentions if m.head not in ("", "one")]
        if phrase.words[-1] in ("one", "ones") and not phrase.whole:
            is_rest = "rest" in phrase.text.split() and bool(self._said.rules)
            for head in [] if is_rest else list(dict.fromkeys(reversed(heads)))[:2]:
                article = (
                    "all" if phrase.words[-1] == "ones" and not phrase.number else phrase.article
                )
                own = phrase._replace(words=(*phrase.words[:-1], head), article=article)
                try:
                    named = self._describing.described(own, is_many, suits)
                except Doubt:
                    continue
                fresh = [r for r in named.refs if r.part or r.thing not in self._said.used]
                if any(map(suits, fresh if phrase.is_other else named.refs)):
                    named.is_plural = article == "all"
                    return named
            if heads and not is_rest and set(phrase.words) & set(self._scene.lexicon.said["side"]):
                raise self.which(
                    phrase.text,
                    [ref for ref in self.candidates(Phrase(("thing",))) if suits(ref)]
                    or [Ref(None)],
                )
        return self._describing.described(phrase, is_many, suits)

    def freest(self, refs: list[Ref]) -> list[Ref]:
        scene, things = self._scene, [ref.thing for ref in refs if ref.thing]
        if "free" not in scene.selectors or len(things) < len(refs):
            return refs
        rates = dict(zip(things, scene.rated("free", things), strict=True))
        return sorted(
            refs,
            key=lambda r: (
                (
                    not r.thing.seen.name,
                    not scene.is_loose(r.thing),
                    scene.is_stowed(r.thing),
                    -rates[r.thing],
                )
                if r.thing
                else ()
            ),
        )

    def _in_focus(self, refs: list[Ref], role: str, count: int) -> list[Ref]:
        """ "The bowl" is the one that was just picked up, and "the drawer" the one just opened."""
        if len(held := [ref for ref in refs if ref.thing in self._said.in_hand]) == count:
            return held if role == "thing" else []
        for mention in reversed(self._said.mentions):
            wholes = [*mention.refs, *(Ref(ref.thing) for ref in mention.refs)]
            is_apt = mention.role == "topic" or (mention.role == "thing") == (role == "thing")
            if is_apt and len(own := [ref for ref in refs if ref in wholes]) == count:
                return own
        if role == "thing":
            return [ref for ref in refs if ref.thing and ref.thing.held][: count * (count == 1)]
        ajar = [ref for ref in refs if ref.part and is_ajar(ref)]
        return ajar if len(ajar) == count and role != "opened" else []

    def _antecedent(self, phrase: Phrase, role: str, suits: Suits, relation: str) -> list[Ref]:
        said, is_plural = self._said, phrase.pronoun == "them"
        if role == "thing" and said.taken:
            things = said.in_hand if is_plural else said.taken[-1][1]
            return [Ref(thing) for thing in things]
        mentions = [m for m in reversed(said.mentions) if all(map(suits, m.refs))]
        mentions = [m for m in mentions if m.role != "emptied"]
        if role == "thing":
            others = [m for m in mentions if m.role != "mark"]
            mentions = [m for m in mentions if m.role in ("thing", "topic")] or others
            if is_plural and mentions and len(mentions[0].refs) == 1:
                return self._several(mentions[0].step)
        elif role == "place":
            mentions = [m for m in mentions if m.refs[0].thing not in said.in_hand]
            places = [m for m in mentions if m.role != "thing"]
            if phrase.pronoun == "there" and relation in ("to", "in"):
                mentions = places or mentions
            elif (
                mentions[1:]
                and mentions[0].step == mentions[1].step
                and mentions[1].role == "thing"
            ):
                place, thing = mentions[:2]
                if place.relation in ("on", "to") and relation == "on" and len(thing.refs) == 1:
                    raise self.which(phrase.text, [*thing.refs, *place.refs])
                is_same = (
                    place.relation in (relation, "to")
                    and relation == "in"
                    and place.refs[0].part != "top"
                )
                mentions = [place] if is_same or len(thing.refs) > 1 else [thing]
        is_vague = mentions and (mentions[0].role == "topic" or (role == "thing" and said.excepted))
        if is_vague and not is_plural and mentions[0].refs[1:]:
            raise self.which(phrase.text, list(mentions[0].refs))
        if mentions:
            return list(mentions[0].refs)
        if role == "thing" and self._scene.world.held:
            return [Ref(thing) for thing in self._scene.world.held]
        raise Doubt("what", phrase.text, f"What does '{phrase.text}' stand for?")

    def _several(self, step: int) -> list[Ref]:
        """A stack goes where its base goes."""
        goals = self._said.goals
        last = next((e.goal for e in reversed(self._said.entries) if e.step == step), None)
        if (
            last
            and last.relation in ("on", "top", "in")
            and last.place
            and self._scene.is_loose(last.place)
        ):
            return [Ref(last.place)]
        moved = [Ref(goal.thing) for goal in goals if goal.thing]
        topics = [ref for m in self._said.mentions if m.role == "topic" for ref in m.refs]
        return list(dict.fromkeys(moved or topics))


def _with_heads(members: list[Phrase], sides: Container[str]) -> list[Phrase]:
    """Of "the top and bottom drawers", and "the top drawer and the middle one"."""
    first, last = (" ".join(own.words).split() for own in (members[0], members[-1]))
    if len(first) == 1 and first[0] in sides and last[1:] and last[0] in sides:
        return [members[0]._replace(words=(first[0], "one")), *members[1:]]
    if first[1:] and first[0] in sides and last[1:] == ["one"] and last[0] in sides:
        return [*members[:-1], members[-1]._replace(words=(last[0], first[-1]))]
    return members


def located(phrase: Phrase, link: Link | None, but: tuple[Phrase, ...] = ()) -> Phrase:
    """With a source and exceptions that the clause gave apart from it."""
    if phrase.members:
        return phrase._replace(members=tuple(located(own, link, but) for own in phrase.members))
    if phrase.pronoun or not (link or but):
        return phrase
    return phrase._replace(links=(*phrase.links, *filter(None, [link])), but=phrase.but + but)
