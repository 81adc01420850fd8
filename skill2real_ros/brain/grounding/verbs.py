"""What each kind of verb asks for, in terms of plain goals."""

from itertools import pairwise

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.discourse import Entry
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref, refusal
from skill2real_ros.brain.grounding.scene import hollows, widest_gap
from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.frames import MOVES
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.terms import Goal, Request, Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

_EVERYTHING = Phrase(("thing",), "all", text="everything")
_OPPOSITES = {"open": "shut", "shut": "open", "running": "stopped", "stopped": "running"}
_CONTROLS = ("handle", "knob", "door", "drawer")


def enact(acts: Acts, clause: Clause) -> None:
    """Adds a clause to the discourse."""
    said, scene = acts.said, acts.scene
    if clause.act == "remark":
        return _remark(acts, clause)
    if clause.is_instead and not said.is_conditional:
        return _correct(acts, clause._replace(is_instead=False))
    if clause.is_given:
        return _presume(acts, clause._replace(is_given=False))
    clause = _completed(acts, clause)
    act = clause.act
    if act in ("move", "turned", "take") and _is_means(acts, clause):
        return None
    if act == "again":
        return None
    if act == "nothing":
        if not said.is_conditional:
            raise refusal(f"it was told '{clause.text}'")
        return None
    if act == "route":
        place = acts.referents.one(clause.to.marks[0], "place") if clause.to else TABLE
        parts = [part.name for part in place.thing.parts] if place.thing else []
        if place.thing and not set(parts) - {"face"} and not scene.is_a(place.thing, "container"):
            raise acts.where(clause)
        clause, act = clause._replace(act="put"), "put"
    if act == "unable":
        if not clause.negated:
            raise refusal(f"it has no skill to '{clause.verb}'")
        return None
    if act == "unknown":
        option = (f"put {clause.text.partition(' ')[2]}", clause._replace(act="put"))
        enact(acts, option[1])  # which may have a better question
        message = f"I do not know the verb '{clause.verb}'. Do you mean '{option[0]}'?"
        raise Doubt("verb", clause.text, message, [option])
    if act in _OPPOSITES or act in scene.lexicon.said["state"].values():
        try:
            acts.work(clause)
        except Skill2RealError as error:
            if (
                not clause.negated
                or error.code != ErrorCode.NOT_UNDERSTOOD
                or (isinstance(error, Doubt) and error.kind != "which")
            ):
                raise  # whereas what it could not do anyway need not be forbidden
    elif act == "find":
        found = acts.referents.each(clause.thing or IT, "mark")
        acts.mention_marks(clause.thing or IT)
        said.mention([ref for own in found for ref in own.refs], "topic", head=found[-1].head)
        return None
    elif act == "touch" or (act == "leave" and not clause.to) or clause.particle == "alone":
        if clause.negated != (act == "touch"):
            raise refusal(f"'{clause.text}' does not say what to do")
        return _spare(acts, clause)
    elif clause.negated and not (clause.to and clause.to.marks):
        return _spare(acts, clause)
    elif act in scene.repertoire.methods or clause.in_row:
        _method(acts, clause._replace(act="row") if clause.in_row else clause)
    elif act in MOVES:
        _move(acts, clause)
    else:
        _OTHERS.get(act, _plain)(acts, clause)
    said.last = clause
    return None


def _correct(acts: Acts, clause: Clause) -> None:
    """It takes the place of the last clause or, if it only forbids, of what it forbids."""
    said, last = acts.said, acts.said.last
    step = max((entry.step for entry in said.entries), default=-1)
    withdrawn = [entry for entry in said.entries if entry.step == step]
    if last and last.negated:
        withdrawn = []
    said.entries = [entry for entry in said.entries if entry not in withdrawn]
    said.rules = [rule for rule in said.rules if rule.step != step or not withdrawn]
    said.taken = [] if clause.thing and not clause.thing.pronoun else said.taken
    if not clause.act and clause.thing and not clause.to and last and last.to:
        refs = acts.referents.candidates(clause.thing)
        if refs and all(
            ref.thing
            and (
                ref.thing.parts[1:]
                or not acts.scene.is_loose(ref.thing)
                or (len(ref.thing.parts) == 1 and ref.thing.parts[0].name == "top")
            )
            for ref in refs
        ):
            clause = clause._replace(thing=None, to=last.to._replace(marks=(clause.thing,)))
    count = len(said.entries)
    enact(acts, clause)
    kept = [e for e in withdrawn if e.goal.thing not in said.spared and e.goal not in said.barred]
    if len(said.entries) == count and not said.taken and len(kept) < len(withdrawn):
        said.entries += kept


def _presume(acts: Acts, clause: Clause) -> None:
    """What is taken as given must have been asked for already, or be so."""
    said, count = acts.said, len(acts.said.entries)
    enact(acts, clause)
    given, said.entries = said.goals[count:], said.entries[:count]
    if not all(goal in said.goals or acts.scene.repertoire.test(goal).holds for goal in given):
        message = f"'{clause.text}' is not so. Should I see to that?"
        raise Doubt("verb", clause.text, message, [("yes", clause)])


def _is_means(acts: Acts, clause: Clause) -> bool:
    """As "turn the knob" is, if "to light the stove" follows."""
    if acts.said.next_act not in _OPPOSITES or not clause.thing or (clause.to and clause.to.marks):
        return False
    refs = acts.referents.candidates(clause.thing)
    if not refs or not all(ref.part.endswith(("handle", "knob")) for ref in refs):
        return False
    acts.said.mention(acts.referents.all(clause.thing, "mark"), "state")
    return True


def _completed(acts: Acts, clause: Clause) -> Clause:
    """With what it leaves out, and with "until" as a set or a count."""
    last, taken = acts.said.last, acts.said.taken
    if len(taken) == 1 and clause.to and (not clause.thing or clause.thing.pronoun):
        first, things, step = taken[0]
        phrase = first.thing or IT
        # "Take everything out and put it there" is about a set, to which more may be added.
        if not phrase.pronoun and (phrase.article == "all" or len(things) != 1):
            said = acts.said
            said.mentions = [m for m in said.mentions if m.step != step or m.role != "thing"]
            said.taken = []
            clause = clause._replace(thing=phrase, source=first.source, but=first.but + clause.but)
    if clause.negated and clause.act in _OPPOSITES and clause.verb in ("", "leave", "keep"):
        return clause._replace(act=_OPPOSITES[clause.act], negated=False)
    if clause.verb == "add" and not clause.to and last and last.to:
        clause = clause._replace(to=last.to)
    if not clause.act:
        states = acts.scene.lexicon.said["state"]
        if state := clause.state or (
            clause.particle in ("on", "off") and states.get(clause.particle)
        ):
            return clause._replace(act=state, state="", particle="")
        if clause.to and clause.thing:
            is_like = last and last.act in ("turned", "handed", "move", "sort")
            act = last.act if last and is_like and last.act != "sort" else "put"
            clause = clause._replace(
                act=act,
                negated=clause.negated or bool(last and last.negated and " or " in last.text),
            )
        elif clause.particle in ("up", "down") and clause.thing and not clause.negated:
            clause = clause._replace(act="take" if clause.particle == "up" else "put")
        elif clause.particle == "alone" or (clause.negated and clause.thing):
            clause = clause._replace(act="leave", negated=False)
        elif clause.thing and not clause.but and _is_apposition(acts, clause.thing):
            clause = clause._replace(act="again")
        elif (last and not last.negated and last.act != "leave") or (last and not clause.thing):
            thing = clause.thing or IT
            clause = last._replace(
                thing=thing,
                to=clause.to or last.to,
                but=clause.but,
                source=clause.source,
                text=clause.text,
            )
        else:
            clause = clause._replace(act="find")
    if (until := clause.until) and clause.thing:
        subject, thing = until.subject, clause.thing
        is_gone = until.negated and not until.state and not until.link
        is_emptied = until.state == "empty" and not until.negated
        if (is_gone and (subject.pronoun or _is_same_kind(acts, subject, thing))) or is_emptied:
            source = (
                Link("from", (subject,)) if is_emptied and not subject.pronoun else clause.source
            )
            return clause._replace(
                thing=thing._replace(article="all", number=0), source=source, until=None
            )
        if subject.number and subject.links and not until.negated and clause.to and clause.to.marks:
            place = acts.referents.one(clause.to.marks[0])
            if acts.referents.candidates(subject.links[-1].marks[0]) == [place] and _is_same_kind(
                acts, subject._replace(links=()), thing
            ):
                refs = acts.referents.candidates(thing, True)
                there = [r.thing for r in refs if r.thing and acts.scene.lies_in(r.thing, place)]
                acts.said.excepted += there
                if subject.number > len(there):
                    thing = thing._replace(article="a", number=subject.number - len(there))
                    return clause._replace(thing=thing, until=None)
    if until:
        raise Doubt(
            "verb",
            clause.text,
            f"I cannot tell when to stop from 'until {until.text}'. What should I do?",
        )
    return clause


def _is_apposition(acts: Acts, phrase: Phrase) -> bool:
    """As in "the soup, the can", which is not one more thing."""
    moved = [own.refs for own in acts.said.mentions if own.role == "thing"][-1:]
    is_definite = phrase.article == "the" and not phrase.is_other and not phrase.members
    is_plain = not acts.said.timing and not phrase.links
    return (
        bool(moved)
        and is_definite
        and is_plain
        and set(moved[0]) <= set(acts.referents.candidates(phrase))
    )


def _is_same_kind(acts: Acts, one: Phrase, other: Phrase) -> bool:
    if one.words == ("one",):
        return True
    return set(acts.referents.candidates(one, True)) >= set(acts.referents.candidates(other, True))


def _remark(acts: Acts, clause: Clause) -> None:
    acts.said.notes.append(f"took '{clause.text}' as a remark")
    for phrase in reversed(clause.thing.members if clause.thing else ()):
        try:
            found = acts.referents.each(phrase, "mark")[0]
        except Skill2RealError:
            # A later "it" may stand for this, and must then be asked about.
            acts.said.mentions = (
                []
                if acts.scene.lexicon.noun(phrase.words[-1])
                and phrase.words[-1] in acts.scene.lexicon.names
                else acts.said.mentions
            )
            continue
        if TABLE not in found.refs:
            acts.said.mention(found.refs, "topic", head=found.head)


def _spare(acts: Acts, clause: Clause) -> None:
    said, phrase = acts.said, clause.thing or IT
    for own in acts.referents.members(phrase) if phrase.members else [phrase]:
        is_rest = own.is_other or (own.words == ("thing",) and not own.links)
        is_caution = (
            clause.act in ("release", "touch")
            or clause.verb == "drop"
            or (clause.negated and clause.particle == "down")
        )
        if is_rest or (own.pronoun and is_caution and (said.entries or said.taken)):
            continue  # which is watched for in any case
        refs = acts.referents.all(own, "thing") if own.pronoun else acts.referents.candidates(own)
        if (
            clause.act == "leave"
            and clause.particle in ("", "down")
            and any(r.thing in said.in_hand for r in refs)
        ):
            return _set_down(acts, clause)
        for ref in refs:
            if ref.thing and ref.part:
                states = acts.scene.lexicon.said["state"].values()
                goals = [Goal(state, None, ref.thing, ref.part) for state in sorted(set(states))]
                said.barred += [acts.aimed(goal) for goal in goals if acts.makes_sense(goal)]
            elif ref.thing:
                is_vague = (
                    len(refs) > 1 and own.article == "the" and not english.singulars(own.words[-1])
                )
                (said.excepted if is_vague else said.spared).append(ref.thing)
        said.left_out += [own] if own.words else []
        said.mention(refs, "spared", head=own.words[-1] if own.words else "")
    return None


def _move(acts: Acts, clause: Clause) -> None:
    said, act = acts.said, clause.act
    if (not clause.to or not clause.to.marks or clause.to.marks[0].pronoun) and (
        state := _pulled(acts, clause)
    ):
        return acts.work(clause._replace(act=state))
    if clause.to and not (clause.to.marks and clause.particle == "together"):
        return acts.carry(clause, clause.to)
    if act == "stack" or clause.particle == "together":
        return _stack(acts, clause)
    if (
        (act in ("take", "get") and clause.particle not in ("out", "off", "away", "aside"))
        or act == "remove"
        or clause.particle in ("out", "off")
        or (act == "take" and clause.particle)
    ):
        found = acts.things(clause)
        things = [ref.thing for own in found for ref in own.refs if ref.thing]
        if clause.distance:
            raise Doubt(
                "verb",
                clause.text,
                f"I cannot lift by a given distance, as '{clause.text}' asks. What should I do?",
            )
        earlier = [own for own in said.taken if set(own[1]) & set(things)]
        said.taken = [own for own in said.taken if own not in earlier]
        kept = (
            earlier[0][0]._replace(
                act=act,
                verb=clause.verb,
                particle=clause.particle,
                arm=clause.arm or earlier[0][0].arm,
            )
            if earlier
            else clause
        )
        said.taken.append((kept, things, said.step))
        said.mention(acts.sources(Phrase(links=(clause.source,))) if clause.source else [], "state")
        said.mention([Ref(thing) for thing in things], "thing", head=found[-1].head)
        return None
    if (
        act == "release"
        and not said.taken
        and said.entries
        and (not clause.thing or clause.thing.pronoun)
    ):
        return None  # as it does after each goal
    if (
        act == "move"
        and said.next_act in ("put", "move", "stack")
        and clause.particle in ("", "over", "back", "up")
        and not clause.distance
    ):
        return _move(acts, clause._replace(act="take", particle=""))  # "bring it over and put it"
    if clause.particle in ("down", "aside") or act == "release" or clause.source:
        return _set_down(acts, clause)
    acts.things(clause)
    raise acts.where(clause)


def _pulled(acts: Acts, clause: Clause) -> str:
    """ "Pull the drawer out" opens it, and "push it in" shuts it."""
    if (
        clause.verb not in ("pull", "push", "slide", "draw", "tug", "yank", "shove", "press")
        or clause.source
    ):
        return ""
    is_out = clause.particle == "out" or (
        clause.verb in ("pull", "draw", "tug", "yank") and not clause.particle
    )
    is_in = (
        bool(clause.to and clause.to.relation in ("in", "back"))
        or clause.particle in ("in", "back", "inside")
        or (clause.verb == "push" and not clause.particle)
    )
    refs = acts.referents.candidates(clause.thing or IT) if is_out or is_in else []
    is_jointed = bool(refs) and all(ref.part.endswith(_CONTROLS) for ref in refs)
    return ("open" if is_out else "shut") if is_jointed else ""


def _set_down(acts: Acts, clause: Clause) -> None:
    found = acts.things(clause)
    refs = [ref for own in found for ref in own.refs]
    acts.let_go(refs, clause.particle != "aside")
    relation = (
        "aside"
        if clause.particle in ("aside", "away") and acts.scene.repertoire.can_check("aside")
        else "down"
    )
    for own in found:
        acts.share(own, clause, lambda thing: acts.aimed(Goal(relation, thing)))
    acts.said.mention(refs, "thing", head=found[-1].head)


def finish(acts: Acts) -> None:
    """What was taken and never put stays in the hand, or is set down if it was taken out."""
    said = acts.said
    for clause, things, step in list(said.taken):
        said.step = step
        if clause.act == "remove" or (
            clause.particle in ("out", "off", "away", "aside", "down")
            and clause.verb not in ("lift", "raise", "pick")
        ):
            if clause.thing and not clause.thing.pronoun:
                _set_down(acts, clause)
            else:
                said.entries += [
                    Entry(acts.aimed(Goal("down", t)), step, is_sequel=True) for t in things
                ]
        elif len(said.in_hand) != 1 or any(e.goal.thing and e.step > step for e in said.entries):
            raise acts.where(clause)
        else:
            goal = acts.aimed(Goal("held", things[0], arm=acts.arm(clause)))
            said.entries.append(Entry(goal, step, is_sequel=True))
    said.taken = []


def _things(acts: Acts, clause: Clause) -> list[Thing]:
    things = [ref.thing for own in acts.things(clause) for ref in own.refs if ref.thing]
    acts.said.taken = [own for own in acts.said.taken if not set(own[1]) & set(things)]
    acts.said.mention([Ref(thing) for thing in things], "thing")
    return things


def _stack(acts: Acts, clause: Clause) -> None:
    """The widest goes at the bottom."""
    things = sorted(_things(acts, clause), key=lambda thing: -round(thing.size.width, 2))
    if len(things) < 2:
        raise acts.where(clause)
    if clause.to:
        goal, _ = acts.destination(clause, clause.to, things[0], things)
        acts.add(acts.aimed(Goal(goal.relation, things[0], goal.place, goal.part)), clause)
    for lower, upper in pairwise(things):
        acts.add(acts.aimed(Goal("on", upper, lower)), clause)
    acts.said.mention([Ref(things[0])] * 2, "thing")


def _clear(acts: Acts, clause: Clause) -> None:
    """ "Clear the tray into the bin", or "clear the nuts off the tray"."""
    phrase = clause.thing or _EVERYTHING
    refs = acts.referents.candidates(phrase)
    is_holder = bool(refs) and all(
        not r.thing
        or r.part
        or hollows(r.thing)
        or not acts.scene.is_loose(r.thing)
        or any(p.name == "top" for p in r.thing.parts)
        for r in refs
    )
    if is_holder and not clause.source and phrase.words != ("thing",):
        acts.referents.all(phrase, "mark")  # which asks if it fits several
        clause = clause._replace(thing=clause.load or _EVERYTHING, source=Link("from", (phrase,)))
    elif (
        clause.verb in ("empty", "dump", "unload")
        and not clause.source
        and phrase.words != ("thing",)
    ):
        acts.referents.all(phrase, "mark")
        clause = clause._replace(thing=_EVERYTHING, source=Link("from", (phrase,)))
        if not any(own.refs for own in acts.things(clause)):
            raise refusal(
                f"it sees nothing in {phrase.text} that it could pick out, and cannot pour"
            )
    else:
        clause = clause._replace(thing=phrase)
    if clause.to:
        return acts.carry(clause._replace(act="put"), clause.to)
    if not clause.source or refs == [TABLE]:
        raise acts.where(clause)
    return _set_down(acts, clause._replace(load=None))


def _fill(acts: Acts, clause: Clause) -> None:
    if not clause.load or not clause.thing:
        raise Doubt(
            "verb", clause.text, f"'{clause.text}' does not say with what. What should I do?"
        )
    link = Link("top" if clause.verb in ("top", "cover", "crown") else "to", (clause.thing,))
    acts.carry(clause._replace(act="put", thing=clause.load, load=None, to=link), link)


def _swap(acts: Acts, clause: Clause) -> None:
    things = _things(acts, clause) + (
        _things(acts, clause._replace(thing=clause.load)) if clause.load else []
    )
    if len(set(things)) != 2:
        raise refusal(f"'{clause.text}' does not name two things")
    goals = []
    for thing, other in (things, things[::-1]):
        places = [Ref(t) for t in acts.scene.things if t not in things and t.parts]
        under = [ref.thing for ref in places if acts.scene.lies_in(other, ref)]
        spot = other.seen.box.center.with_z(other.seen.box.bottom)
        relation = "in" if under and under[0] and hollows(under[0]) else "on"
        goals.append(Goal(relation, thing, under[0]) if under else Goal("at", thing, spot=spot))
    for goal in goals:
        acts.add(goal if goal.spot else acts.aimed(goal), clause)


def _sort(acts: Acts, clause: Clause) -> None:
    """Kinds and colours take the places in alphabetical order, and sizes from the smallest up."""
    scene = acts.scene
    if not clause.to or not clause.to.marks:
        if clause.by or clause.thing:
            return (
                acts.said.notes.append(f"'{clause.text}' is left to what follows")
                if acts.said.next_act != "end"
                else _raise(acts.where(clause))
            )
        raise acts.where(clause)
    places = acts.referents.all(clause.to.marks[0], "mark")
    if len(places) == 1 and not clause.by:
        return acts.carry(clause._replace(act="put"), clause.to)
    found = acts.things(clause)
    things = [ref.thing for own in found for ref in own.refs if ref.thing]
    if not clause.by or not things:
        raise (
            Doubt(
                "verb",
                clause.text,
                f"'{clause.text}' does not say by what to sort. What should I do?",
            )
            if things
            else acts.referents.missing(found[0].phrase)
        )
    meanings = [own.strip() for own in clause.by.split(",")]
    selector = scene.selectors.get(meanings[0])
    bar = (
        widest_gap(scene.rated(meanings[0], things), selector)
        if selector and selector.divides
        else None
    )
    if selector and selector.divides and bar is None:
        raise refusal(f"it cannot sort by that: they are all about as {meanings[0]}")

    def group_of(thing: Thing) -> str:
        if bar is not None:
            return str(int(scene.rated(meanings[0], [thing])[0] > bar))
        if selector:
            return max(meanings, key=lambda meaning: scene.rated(meaning, [thing])[0])
        return thing.seen.name

    groups = sorted(set(map(group_of, things)))
    if len(groups) > len(places):
        raise refusal(f"it needs a place for each of: {', '.join(groups)}")

    def goal_for(thing: Thing) -> Goal | None:
        groups.extend({group_of(thing)} - set(groups))
        if (index := groups.index(group_of(thing))) >= len(places):
            return None
        return acts.aimed(Goal("in", thing, *places[index]))

    for own in found:
        acts.share(own, clause, goal_for)
    return None


def _raise(error: Exception) -> None:
    raise error


def _method(acts: Acts, clause: Clause) -> None:
    """A verb whose goals the memory works out."""
    method, phrase = acts.scene.repertoire.methods.get(clause.act), clause.thing
    if not method:
        raise refusal("it has no skill for laying out a row")
    number, count, link = None, 0, clause.to
    if clause.act != "row" and phrase and phrase.words and _is_abstract(acts, phrase):
        digits = [
            w
            for own in (phrase, phrase.whole or phrase)
            for w in own.words
            if w.isdigit() or (w in english.NUMBERS and w in own.text.split())
        ]
        number = (
            int(english.NUMBERS.get(digits[-1], digits[-1])) if digits else phrase.number or None
        )
        links = phrase.links + (phrase.whole.links if phrase.whole else ())
        loads = [own.marks[0] for own in links if own.relation in ("with", "from")]
        if len(links) - len(loads) > (not link):
            raise acts.where(clause)
        link = link or next((own for own in links if own.relation not in ("with", "from")), None)
        load = clause.load or (clause.source.marks[0] if clause.source else next(iter(loads), None))
        things = []
        if load:
            count = load.number
            pool = load._replace(article="all", number=0) if not load.members else load
            things = [ref.thing for ref in acts.referents.candidates(pool, True) if ref.thing]
    elif clause.act != "row" or clause.load:
        raise refusal(f"it has no skill to {clause.text}")
    else:
        things = _things(acts, clause)
        if len(things) == 1 and link and not clause.in_row:
            return acts.carry(clause._replace(act="put"), link)
    if link and (link.relation not in ("on", "in", "to", "top") or not link.marks):
        raise acts.where(clause)
    place = acts.referents.one(link.marks[0], "place") if link else TABLE
    if clause.act == "row" and not place.thing:
        raise acts.where(clause)
    if number is not None and "sum" in acts.scene.repertoire.methods:
        method = acts.scene.repertoire.methods["sum"]
    elif method.meaning == "sum":
        method = acts.scene.repertoire.methods.get("equation", method)
    for goal in method.goals(Request(things, place.thing, place.part, number, count)):
        acts.add(goal, clause)
    return None


def _is_abstract(acts: Acts, phrase: Phrase) -> bool:
    """As "the equation" is, and "7" after "make"."""
    word = phrase.words[-1]
    is_number = len(phrase.words) <= 2 and (word.isdigit() or word in english.NUMBERS)
    return acts.scene.lexicon.said["any"].get(word) == "task" or is_number


def _turned(acts: Acts, clause: Clause) -> None:
    side = clause.to.relation if clause.to and not clause.to.marks else ""
    if clause.to and side not in ("left", "right", "clockwise", "anticlockwise"):
        raise acts.where(clause)
    if clause.thing and all(
        r.part == "knob" for r in acts.referents.candidates(clause.thing) or [TABLE]
    ):
        options = [
            (f"turn it {word}", Clause(state, thing=clause.thing, text=clause.text))
            for word, state in (("on", "running"), ("off", "stopped"))
        ]
        raise Doubt(
            "verb", clause.text, f"Should {clause.thing.text} be turned on or off?", options
        )
    angle = (clause.angle or 1.5708) * (-1 if side in ("right", "clockwise") else 1)
    for thing in _things(acts, clause):
        acts.add(acts.aimed(Goal("turned", thing, amount=angle)), clause)


def _handed(acts: Acts, clause: Clause) -> None:
    if clause.to and clause.to.marks:
        return acts.carry(clause._replace(act="put"), clause.to)
    if " me " in f" {clause.text} " or " us " in f" {clause.text} ":
        raise refusal("it does not hand things to people")
    side = clause._replace(arm=clause.arm or (clause.to.relation if clause.to else ""))
    for thing in _things(acts, clause):
        acts.add(acts.aimed(Goal("handed", thing, arm=acts.arm(side))), clause)
    return None


def _plain(acts: Acts, clause: Clause) -> None:
    """The verb's meaning is a relation of the memory's."""
    act, lexicon = clause.act, acts.scene.lexicon
    if not acts.scene.repertoire.can_check(act):
        raise refusal(f"it has no skill to '{clause.verb}'")
    phrase = clause.thing
    if (
        not phrase
        or lexicon.said["any"].get("".join(phrase.words[-1:])) == act
        or (act == "clean" and acts.referents.candidates(phrase) == [TABLE])
    ):
        return acts.add(acts.aimed(Goal(act)), clause)
    if act == "clean" or clause.load:
        raise refusal(f"it has no skill to {clause.text}")
    place = (
        acts.referents.one(clause.to.marks[0], "place") if clause.to and clause.to.marks else TABLE
    )
    if clause.to and not place.thing:
        raise acts.where(clause)
    for ref in acts.referents.all(phrase, "thing"):
        amount = clause.distance or clause.angle
        goal = Goal(act, ref.thing, *place, amount=amount, arm=acts.arm(clause))
        acts.add(acts.aimed(goal), clause)
        acts.said.mention([ref], "thing")
    return None


_OTHERS = {
    "clear": _clear,
    "fill": _fill,
    "swap": _swap,
    "sort": _sort,
    "turned": _turned,
    "handed": _handed,
}
