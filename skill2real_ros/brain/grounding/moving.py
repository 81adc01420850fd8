"""Verbs of taking, putting, stacking, clearing and swapping."""

from itertools import pairwise

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.discourse import NAMED, Entry
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref, refusal
from skill2real_ros.brain.grounding.piles import has_heap
from skill2real_ros.brain.grounding.scene import hollows
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.terms import Goal, Thing

_EVERYTHING = Phrase(("thing",), "all", text="everything")
_CONTROLS = ("handle", "knob", "door", "drawer")


def move_things(acts: Acts, clause: Clause) -> None:
    said, act = acts.said, clause.act
    if (not clause.to or not clause.to.marks or clause.to.marks[0].pronoun) and (
        state := _pulled(acts, clause)
    ):
        return acts.work(clause._replace(act=state))
    if act == "remove" and clause.thing and not clause.to and (own := _apart(acts, clause.thing)):
        clause = clause._replace(thing=own)
    if act == "stack" and (ordered := _with_an_end(clause)):
        return _stack(acts, *ordered)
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
        if clause.distance and not (act == "take" and acts.scene.repertoire.can_check("lifted")):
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
                distance=clause.distance,
                arm=clause.arm or earlier[0][0].arm,
            )
            if earlier
            else clause
        )
        said.taken.append((kept, things, said.step))
        sources = acts.sources(Phrase(links=(clause.source,))) if clause.source else []
        said.mention(sources, "emptied")
        said.mention(sources, "state")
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
        return move_things(
            acts, clause._replace(act="take", particle="")
        )  # "bring it over and put it"
    if clause.particle in ("down", "aside") or act == "release" or clause.source:
        return set_down(acts, clause)
    acts.things(clause)
    raise acts.where(clause)


def _apart(acts: Acts, phrase: Phrase) -> Phrase | None:
    """To take "the stack" apart is to take all that are stacked."""
    if len(phrase.words) != 1 or phrase.whole or not (word := acts.scene.among(phrase)):
        return None
    return phrase._replace(words=(word, "things"), article="the")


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


def set_down(acts: Acts, clause: Clause) -> None:
    found = acts.things(clause)
    refs = [ref for own in found for ref in own.refs]
    sources = acts.sources(clause.thing or IT, ("from",))
    sources += acts.sources(Phrase(links=(clause.source,))) if clause.source else []
    if TABLE in sources and clause.particle not in ("aside", "down"):
        raise acts.where(clause)  # to stay on the table is not to be off it
    acts.let_go(refs, clause.particle != "aside")
    relation = (
        "aside"
        if clause.particle in ("aside", "away") and acts.scene.repertoire.can_check("aside")
        else "down"
    )
    for own in found:
        acts.share(own, clause, lambda thing: acts.aimed(Goal(relation, thing)), Goal(relation))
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
                said.unmention(things)
                set_down(acts, clause)
            else:
                said.entries += [
                    Entry(acts.aimed(Goal("down", t)), step, is_sequel=True) for t in things
                ]
        elif len(said.in_hand) != 1 or any(e.goal.thing and e.step > step for e in said.entries):
            raise acts.where(clause)
        else:
            relation = "lifted" if clause.distance else "held"
            goal = acts.aimed(
                Goal(relation, things[0], amount=clause.distance, arm=acts.arm(clause))
            )
            said.entries.append(Entry(goal, step, is_sequel=True))
    said.taken = []
    busy = {role for goal in said.goals for role in (goal.thing, goal.place, goal.other)}
    for clause, refs in said.raised if said.goals else []:
        if not any(ref.thing in busy for ref in refs):
            raise acts.where(clause)  # it was named, and nothing came of it
    for clause, refs in said.counted if said.goals else []:
        if not _is_met(acts, (clause.thing or IT).number, refs):
            message = f"I cannot tell what '{clause.text}' changes. What should I do?"
            raise Doubt("verb", clause.text, message)


def _is_met(acts: Acts, count: int, refs: list[Ref]) -> bool:
    """Whether just so many of these, or of anything, are moved or used. A set may yet grow."""
    fitting = {ref.thing for ref in refs if ref.thing}
    entries = [entry for entry in acts.said.entries if entry.goal.thing in fitting or not refs]
    used = {entry.goal.thing for entry in entries} or fitting & {g.place for g in acts.said.goals}
    return len(used) == count and all(entry.breadth == NAMED for entry in entries)


def handled(acts: Acts, clause: Clause) -> list[Thing]:
    things = [ref.thing for own in acts.things(clause) for ref in own.refs if ref.thing]
    acts.said.taken = [own for own in acts.said.taken if not set(own[1]) & set(things)]
    acts.said.mention([Ref(thing) for thing in things], "thing")
    return things


def _with_an_end(clause: Clause) -> tuple[Clause, Phrase, str] | None:
    """Of "stack them with the red one on top": the rest of the clause, that thing, and its end."""
    phrase, to = clause.thing, clause.to
    if not phrase or " with " not in clause.text:
        return None
    loads = [link for link in phrase.links if link.relation == "with"]
    named = loads[0].marks[0] if loads else phrase
    ends = list(filter(_end, (*named.links, *phrase.links, *filter(None, [to]))))
    if not ends:
        return None

    def bare(own: Phrase) -> Phrase:
        return own._replace(links=tuple(k for k in own.links if k not in (*ends, *loads)))

    every = bare(phrase) if loads else Phrase(named.words[-1:], "all", text=named.text)
    return (
        clause._replace(thing=every, to=None if to in ends else to),
        bare(named),
        _end(ends[0]),
    )


def _end(link: Link) -> str:
    """ "At the bottom" may have been read as "on the bottom one", and "on top" as on something."""
    words = link.marks[0].words if link.marks else (link.relation, "one")
    if link.relation == "top" and link.marks and link.marks[0].pronoun == "there":
        return "top"
    return words[0] if words in (("top", "one"), ("bottom", "one")) else ""


def _stack(acts: Acts, clause: Clause, named: Phrase | None = None, end: str = "") -> None:
    """The widest goes at the bottom. One by itself goes on the highest of its kind."""
    things = sorted(handled(acts, clause), key=lambda thing: -round(thing.size.width, 2))
    if named:
        own = [ref.thing for ref in acts.referents.candidates(named) if ref.thing in things]
        if len(own) != 1:
            raise refusal(f"it cannot tell which is to be at the {end}, from '{named.text}'")
        things.sort(key=lambda thing: (thing in own) == (end == "top"))
    if len(things) == 1 and not clause.to and (kind := things[0].seen.name.split()[-1:]):
        others = [t for t in acts.scene.things if t not in things and acts.scene.is_a(t, *kind)]
        things = [*sorted(others, key=lambda thing: thing.seen.box.top)[-1:], *things]
    if len(things) < 2:
        raise acts.where(clause)
    if clause.to:
        goal, _ = acts.destination(clause, clause.to, things[0], things)
        acts.add(acts.aimed(Goal(goal.relation, things[0], goal.place, goal.part)), clause)
    for lower, upper in pairwise(things):
        acts.add(acts.aimed(Goal("on", upper, lower)), clause)
    acts.said.mention([Ref(things[0])] * 2, "thing")


def clear(acts: Acts, clause: Clause) -> None:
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
        if not any(own.refs for own in acts.things(clause)) and not has_heap(acts.scene):
            raise refusal(
                f"it sees nothing in {phrase.text} that it could pick out, and cannot pour"
            )
    else:
        clause = clause._replace(thing=phrase)
    if clause.source:  # where "load another" then goes
        acts.said.mention(acts.sources(Phrase(links=(clause.source,))), "emptied")
    if clause.to:
        return acts.carry(clause._replace(act="put"), clause.to)
    if clause.source and acts.said.next_act in ("put", "move") and clause.thing == phrase:
        return move_things(acts, clause._replace(act="remove"))  # "unload it and put it there"
    if not clause.source or refs == [TABLE]:
        raise acts.where(clause)
    return set_down(acts, clause._replace(load=None))


def fill(acts: Acts, clause: Clause) -> None:
    if not clause.load or not clause.thing:
        raise Doubt(
            "verb", clause.text, f"'{clause.text}' does not say with what. What should I do?"
        )
    link = Link("top" if clause.verb in ("top", "cover", "crown") else "to", (clause.thing,))
    acts.said.last = clause._replace(act="put", thing=clause.load, load=None, to=link)
    acts.carry(acts.said.last, link)


def swap(acts: Acts, clause: Clause) -> None:
    things = handled(acts, clause) + (
        handled(acts, clause._replace(thing=clause.load)) if clause.load else []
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
