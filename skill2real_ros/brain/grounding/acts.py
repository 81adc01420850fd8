"""The goals of one clause."""

from collections.abc import Callable
from dataclasses import replace

from skill2real_ros.brain.grounding.describing import WITHIN
from skill2real_ros.brain.grounding.discourse import NAMED, Discourse, Entry, Rule
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref, refusal
from skill2real_ros.brain.grounding.referents import Found, Referents, located
from skill2real_ros.brain.grounding.scene import SIDES, Scene, hollows, is_ajar
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.language.production import is_counted
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

IT = Phrase(pronoun="it", text="it")
_SLIGHT = 0.03  # metres of "a little"
FURTHEST = 1.5  # metres by which a thing may be shifted


class HiddenError(Exception):
    """What the clause is about may be in something that is shut, or is yet to be moved."""

    def __init__(self, opening: Goal | None = None) -> None:
        self.opening = opening


class Acts:
    def __init__(self, scene: Scene, said: Discourse, settled: dict[str, object]) -> None:
        self.scene, self.said, self.settled = scene, said, settled
        self.referents = Referents(scene, said, settled)

    def aimed(self, goal: Goal) -> Goal:
        """A memory that does not know of poses or patterns must not pass over them."""
        aimed = self.scene.repertoire.aim(goal)
        if goal.pose and not aimed.pose:
            raise refusal(f"it has no skill to leave a thing there '{goal.pose}'")
        if (goal.rows and not aimed.rows) or (goal.layers and not aimed.layers):
            raise refusal("it has no skill to lay out such a pattern there")
        return aimed

    def await_earlier(self, clause: Clause) -> None:
        """A shift or a turn starts from how the thing lies once its earlier goals are done."""
        things = [ref.thing for own in self.things(clause) for ref in own.refs]
        if self.said.may_wait and any(own.thing in things for own in self.said.goals):
            raise HiddenError

    def makes_sense(self, goal: Goal) -> bool:
        try:
            self.aimed(goal)
        except Skill2RealError as error:
            if error.code != ErrorCode.NOT_UNDERSTOOD:
                raise
            return False
        return True

    def add(self, goal: Goal, clause: Clause, breadth: int = NAMED) -> None:
        if clause.negated:
            self.said.barred.append(goal)
        else:
            is_sequel = bool(
                clause.source or (clause.thing and (clause.thing.pronoun or clause.thing.links))
            )
            is_sequel = is_sequel and (bool(goal.thing) or clause.verb not in ("leave", "keep"))
            self.said.entries.append(Entry(goal, self.said.step, breadth, is_sequel))

    def things(self, clause: Clause, avoid: Ref = TABLE) -> list[Found]:
        """That are to move."""
        scene, phrase = self.scene, located(clause.thing or IT, clause.source, clause.but)

        if phrase.is_other and not phrase.links and self.said.rules:  # the rest of the same place
            links = self.said.rules[-1].phrase.links
            phrase = phrase._replace(links=tuple(own for own in links if own.relation in WITHIN))

        def suits(ref: Ref) -> bool:
            return bool(ref.thing and ref.thing is not avoid.thing and scene.is_loose(ref.thing))

        is_part = bool(phrase.words) and phrase.words[-1] in ("drawer", "door")
        shut = [
            ref
            for ref in self.sources(phrase, ("in", "from"))
            if self._is_shut(ref) and not is_part
        ]
        try:
            found = self.referents.each(phrase, "thing", suits)
        except Doubt as doubt:
            if not shut or doubt.code != ErrorCode.NOT_FOUND:
                raise
            if any(
                isinstance(ref, Ref) and ref.thing and scene.lies_in(ref.thing, Ref(shut[0].thing))
                for ref in doubt.options
            ):
                raise  # it is on top, and not inside
            found = []
        if shut and not any(own.refs and own.breadth == NAMED for own in found):
            source = shut[0] if len(shut) == 1 else self._only(shut, clause.text)
            raise HiddenError(self.aimed(Goal("open", None, source.thing, source.part)))
        self.mention_marks(phrase)
        for own in found:
            for ref in own.refs:
                if not ref.thing or (ref.part and not (own.phrase.pronoun or ref.part == "handle")):
                    raise refusal(f"{scene.label(ref)} cannot be carried")
        for exception in clause.but + (clause.thing.but if clause.thing else ()):
            refs = self.referents.excepted(exception, found[-1].head)
            if "besides" in clause.text.split() and all(own.breadth == NAMED for own in found):
                raise Doubt("verb", clause.text, f"Is '{exception.text}' to go too? Please say.")
            self.said.excepted += [t for t, part in refs if t and not part and scene.is_loose(t)]
        return found

    def mention_marks(self, phrase: Phrase) -> None:
        """As in "the pot next to the stove: put it on it"."""
        for mark in [mark for link in phrase.links for mark in link.marks]:
            if len(refs := self.referents.candidates(mark)) == 1 and refs != [TABLE]:
                self.said.mention(refs, "mark")

    def sources(self, phrase: Phrase, relations: tuple[str, ...] = WITHIN) -> list[Ref]:
        """Where the words say that it is."""
        marks = [
            link.marks[0]
            for own in phrase.members or [phrase]
            for link in own.links
            if link.relation in relations and link.marks and not link.negated
        ]
        return list(dict.fromkeys(ref for mark in marks for ref in self.referents.candidates(mark)))

    def carry(self, clause: Clause, link: Link) -> None:
        """To a place, or by a distance."""
        said = self.said
        if clause.particle == "respectively":
            lists = [
                self.referents.members(own)
                for own in (clause.thing, *link.marks)
                if own and own.members
            ]
            if len(lists) != 2 or len(lists[0]) != len(lists[1]):
                raise self.where(clause)
            for thing, mark in zip(*lists, strict=True):
                self.carry(clause._replace(thing=thing, particle=""), link._replace(marks=(mark,)))
            return
        pronouns = [own.pronoun for own in (clause.thing, *link.marks) if own]
        if pronouns == ["it", "it"] and {own.role for own in said.mentions} == {"topic"}:
            raise self.where(clause)  # nothing says which is which
        found = self._taken_set(clause) or self.things(clause)
        refs = [Ref(ref.thing) for own in found for ref in own.refs]
        moving = [
            ref.thing for own in found if own.breadth == NAMED for ref in own.refs if ref.thing
        ]
        sample = moving[0] if moving else refs[0].thing if refs else None
        if self._is_shared_out(clause, link, found):
            return
        said.mention(refs, "thing", head=found[-1].head)
        goal, place = self.destination(clause, link, sample, moving)
        is_shift = not link.marks and not goal.place
        if is_shift and said.may_wait and any(Ref(own.thing) in refs for own in said.goals):
            raise HiddenError  # a shift starts from where the thing then is
        self.let_go(refs, goal.relation == "down")
        goal = replace(goal, pose=clause.pose or self._pose_of(refs, goal))
        if clause.rows or clause.layers:
            goal = replace(goal, rows=clause.rows, columns=clause.columns, layers=clause.layers)
            found = self._as_many_as_fit(found, clause)
        for turn, own in enumerate(found):
            count = len(said.entries)
            self.share(own, clause, lambda thing: self._for(goal, thing), goal)
            if clause.thing and clause.thing.is_sequence:
                said.entries[count:] = [entry._replace(turn=turn) for entry in said.entries[count:]]
        said.mention([place] if place.thing else [], "place", link.relation, self._head(link))

    def _pose_of(self, refs: list[Ref], goal: Goal) -> str:
        """ "Turn it over and put it there" is one errand, which must end in that pose."""
        said = self.said
        last = [e for e in said.entries if e.step == said.step - 1 and e.goal.relation == "posed"]
        is_same = [Ref(entry.goal.thing) for entry in last] == refs
        if not (said.may_wait and goal.place and is_same and len({e.goal.pose for e in last}) == 1):
            return ""
        said.entries = [entry for entry in said.entries if entry not in last]
        return last[0].goal.pose

    def _as_many_as_fit(self, found: list[Found], clause: Clause) -> list[Found]:
        room, count = clause.rows * clause.columns * clause.layers, sum(len(f.refs) for f in found)
        if not 0 < room < count:
            return found
        if len(found) > 1 or found[0].breadth == NAMED or found[0].phrase.article == "all":
            raise refusal(f"the pattern has room for {room}, and not for {count}")
        self.said.notes.append(f"the pattern has room for {room} of the {count}")
        return [replace(found[0], refs=self.referents.freest(found[0].refs)[:room], breadth=NAMED)]

    def _taken_set(self, clause: Clause) -> list[Found]:
        """In "take everything out and put it there", the set stays open to what is uncovered."""
        said = self.said
        if len(said.taken) != 1 or not (clause.thing or IT).pronoun or clause.but:
            return []
        taking = said.taken[0][0]
        if (taking.thing or IT).pronoun:
            return []
        said.unmention(said.in_hand)
        found = self.things(taking)
        if any(own.breadth == NAMED for own in found):
            return []
        said.taken = []
        return found

    def let_go(self, refs: list[Ref], is_set_down: bool) -> None:
        """What is lifted from the table only to be set down must still be lifted."""
        said = self.said
        for own in [own for own in said.taken if set(own[1]) & {ref.thing for ref in refs}]:
            clause, things, step = own
            said.taken = [other for other in said.taken if other is not own]
            is_lifted = (
                is_set_down and clause.act == "take" and len(things) == 1 and step < said.step
            )
            if is_lifted and (clause.distance or self.scene.lies_in(things[0], TABLE)):
                goal = Goal("lifted" if clause.distance else "held", things[0])
                said.entries.append(Entry(self.aimed(replace(goal, amount=clause.distance)), step))

    def share(
        self,
        found: Found,
        clause: Clause,
        goal_for: Callable[[Thing], Goal | None],
        pattern: Goal | None = None,
    ) -> None:
        for ref in found.refs:
            if ref.thing and (goal := goal_for(ref.thing)):
                self.add(goal, clause, found.breadth)
            elif found.breadth == NAMED:
                raise refusal(f"{self.scene.label(ref)} cannot be put where it is itself the place")
        if found.breadth != NAMED and not clause.negated:
            phrase, sources = found.phrase, tuple(self.sources(found.phrase))
            if phrase.words[-1:] == ("one",) and found.head != "one":
                phrase = phrase._replace(words=(*phrase.words[:-1], found.head))
            rule = Rule(phrase, goal_for, self.said.step, found.breadth, sources, pattern)
            self.said.rules.append(rule)

    def destination(
        self, clause: Clause, link: Link, sample: Thing | None, moving: list[Thing]
    ) -> tuple[Goal, Ref]:
        """A goal that lacks only its thing, and the place as it was named."""
        relation, arm = link.relation.replace("nearest", "beside"), self.arm(clause)
        if clause.distance > FURTHEST:
            raise refusal(f"{clause.distance:g} m is beyond its reach")
        earlier = self.said.last.to if self.said.last else None
        if not link.marks and earlier and earlier.marks and not clause.verb and not link.is_motion:
            # As in "one on the left plate, and one on the right".
            sides, words = self.scene.lexicon.said["side"], " ".join(earlier.marks[0].words).split()
            if words and words[0] in sides:
                mark = Phrase(
                    (relation, *words[1:]),
                    "the",
                    whole=earlier.marks[0].whole,
                    text=f"the {relation} {words[-1]}",
                )
                return self.destination(clause, earlier._replace(marks=(mark,)), sample, moving)
        if not link.marks:
            way = self.scene.lexicon.said["way"].get(clause.verb)
            if way and relation in (*SIDES, "inward", "outward"):
                distance = clause.distance or _SLIGHT * clause.is_slight
                return Goal(way, part=relation, amount=distance, arm=arm), TABLE
            if relation not in SIDES or not (
                link.is_motion
                or clause.act != "put"
                or clause.distance
                or f"to the {relation}" in clause.text
            ):
                raise self.where(clause)
            return Goal(relation, amount=clause.distance, arm=arm), TABLE
        if relation == "between":
            marks = [ref.thing for mark in link.marks for ref in self.referents.all(mark, "mark")]
            if len(marks) != 2 or clause.distance or not all(marks):
                raise self.where(clause)
            return Goal(relation, None, marks[0], other=marks[1], arm=arm), TABLE
        mark = link.marks[0]
        if relation in ("on", "top", "to") and (word := self.scene.among(mark)):
            mark = mark._replace(words=(*mark.words[:-1], "top", word, "thing"))
        if self.referents.candidates(mark._replace(links=())) == [TABLE] if mark.words else False:
            if mark.links and relation in ("on", "to", "top"):  # as in "on the table, left of it"
                return self.destination(clause, mark.links[0], sample, moving)
            if relation not in ("on", "to", "top") or clause.distance:
                raise self.where(clause)
            return Goal("down", arm=arm), TABLE
        if clause.distance and relation in ("in", "on", "top", "under", "to"):
            raise self.where(clause)

        def suits(ref: Ref) -> bool:
            if ref.thing in moving or not ref.thing:
                return False
            goal = self._placed(relation, ref, clause)
            return not sample or self.makes_sense(replace(goal, thing=sample))

        place = self.referents.one(mark, "place", suits, relation)
        if not place.thing:
            return Goal("down", arm=arm), TABLE
        if mark.pronoun and relation not in ("in", "to"):
            place = Ref(place.thing)
        goal = self._placed(relation, place, clause)
        assert place.thing
        if mark.pronoun == "there" and relation == "to":
            alike = [own for own in self.said.goals if own.thing and own.place is place.thing]
            goal = replace(alike[-1], thing=None) if alike else goal
        if goal.relation == "in" and not goal.part and len(hollows(place.thing)) > 1:
            place = self._only(hollows(place.thing), mark.text)
            goal = replace(goal, part=place.part)
        return replace(goal, arm=arm), place

    def work(self, clause: Clause) -> None:
        """Opens, shuts or switches."""
        state, phrase = clause.act, located(clause.thing or IT, None, clause.but)

        def suits(ref: Ref) -> bool:
            return bool(ref.thing) and self.makes_sense(self._worked(state, ref))

        role = "opened" if state in ("open", "running") else "state"
        found = self.referents.each(phrase, role, suits)
        refs = [ref for own in found for ref in own.refs]
        for at, ref in enumerate(refs):
            if not ref.thing:
                raise refusal(f"the table cannot be {state}")
            drawers = hollows(ref.thing, ("drawer",))
            if not self._worked(state, ref).part and len(drawers) > 1:
                is_all = clause.negated or phrase.article == "all"
                own = drawers if is_all else [self._only(drawers, phrase.text, role == "state")]
                refs[at] = own[0]
            else:
                own = [ref]
            for part in own:
                self.add(self.aimed(self._worked(state, part)), clause)
        self.said.mention(refs, "state", head=found[-1].head)

    def arm(self, clause: Clause) -> str:
        names = [arm.name for arm in self.scene.world.robot.arms()] if clause.arm else []
        if clause.arm in ("other", "both") and len(names) < 2:
            raise refusal("that takes two arms, and it has one")
        if clause.arm in ("", "other", "both") or clause.arm in names:
            return "" if clause.arm == "other" else clause.arm
        if own := [name for name in names if clause.arm in name]:
            return own[0]
        raise refusal(f"it has no {clause.arm} arm")

    def where(self, clause: Clause) -> Doubt:
        words = clause.thing.text if clause.thing else "it"
        return Doubt(
            "where",
            clause.text,
            f"I cannot tell where from '{clause.text}'. Where should {words} go?",
        )

    def _is_shared_out(self, clause: Clause, link: Link, found: list[Found]) -> bool:
        """As in "a nut in each bin", and "the mugs on the plates" if that is one on each."""
        mark = link.marks[0] if len(link.marks) == 1 else None
        if not mark or link.relation == "between" or mark.pronoun or mark.text in self.settled:
            return False
        if mark.article != "all" or not clause.thing or not is_counted(clause.thing):
            return False
        for index, place in enumerate(self.referents.all(mark, "mark")):
            self.settled[key := f"{mark.text} ({index + 1})"] = [place]
            self.carry(clause, link._replace(marks=(mark._replace(text=key),)))
        return True

    def _for(self, goal: Goal, thing: Thing) -> Goal | None:
        return None if thing in (goal.place, goal.other) else self.aimed(replace(goal, thing=thing))

    def _head(self, link: Link) -> str:
        words = link.marks[0].words if link.marks else ()
        return words[-1] if words and self.scene.lexicon.noun(words[-1]) else ""

    def _placed(self, relation: str, place: Ref, clause: Clause) -> Goal:
        assert place.thing
        part, names = place.part, [own.name for own in place.thing.parts]
        part = (
            ""
            if part.endswith(("handle", "knob", "door"))
            and clause.to
            and clause.to.marks[0].pronoun
            else part
        )
        is_hollow = Ref(place.thing, part) in hollows(place.thing)
        if relation == "to":
            is_shelf = "underneath" in names
            relation = (
                "in" if is_hollow or (not part and hollows(place.thing) and not is_shelf) else "on"
            )
        if part == "underneath":
            relation = "under"
        elif part == "top" and relation == "in" and "top drawer" in names:
            part = "top drawer"
        elif part == "top" and relation == "on":
            relation = "top"
        elif is_hollow and relation == "top":
            part = ""
        elif is_hollow and relation == "on" and part != "inside":
            relation = "in"
        return Goal(relation, None, place.thing, part, amount=clause.distance)

    def _worked(self, state: str, ref: Ref) -> Goal:
        return Goal(state, None, ref.thing, "" if ref.part in ("top", "inside") else ref.part)

    def _is_shut(self, ref: Ref) -> bool:
        is_hollow = bool(ref.thing and hollows(ref.thing)) and ref.part != "top"
        return is_hollow and is_ajar(ref) is False and self.makes_sense(self._worked("open", ref))

    def _only(self, parts: list[Ref], words: str, takes_ajar: bool = True) -> Ref:
        """The one that was answered, or last spoken of, or is open."""
        key = f"{words} (part)"
        if isinstance(answer := self.settled.get(key), list):
            return answer[0]
        spoken = [ref for own in self.said.mentions for ref in own.refs if ref in parts]
        ajar = [ref for ref in parts if is_ajar(ref)] if takes_ajar else []
        if spoken or len(ajar) == 1:
            return (spoken or ajar)[-1]
        doubt = self.referents.which(words, parts)
        doubt.words = key
        raise doubt
