"""Verbs of sorting, turning and handing over, and those whose goals are the memory's own."""

import math

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, refusal
from skill2real_ros.brain.grounding.moving import handled
from skill2real_ros.brain.grounding.scene import widest_gap
from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.terms import Goal, Request, Thing
from skill2real_ros.core.errors import ErrorCode

_USUAL_TURN, _SLIGHT_TURN = math.radians(90), math.radians(15)


def sort_things(acts: Acts, clause: Clause) -> None:
    """Kinds and colours take the places in alphabetical order, and sizes from the smallest up."""
    scene = acts.scene
    if not clause.to or not clause.to.marks:
        if acts.said.next_act in ("", "put", "be", "move", "route"):
            return None  # what follows says where things go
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


def by_method(acts: Acts, clause: Clause) -> None:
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
        if phrase and phrase.members:  # in "1, 5, 1", alike things are a free choice
            members = [
                m._replace(article="a", number=1)
                if m.words and not m.article and not english.singulars(m.words[-1])
                else m
                for m in acts.referents.members(phrase)
            ]
            clause = clause._replace(thing=phrase._replace(members=tuple(members)))
        things = handled(acts, clause)
        if len(set(things)) < len(things):
            raise Doubt(
                "verb",
                clause.text,
                f"I see too few for '{clause.text}'. What should I do?",
                code=ErrorCode.NOT_FOUND,
            )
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


def turn_things(acts: Acts, clause: Clause) -> None:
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
    angle = clause.angle or (_SLIGHT_TURN if clause.is_slight else _USUAL_TURN)
    angle *= -1 if side in ("right", "clockwise") else 1
    if not acts.scene.repertoire.can_check("turned"):
        raise refusal(f"it has no skill to '{clause.verb}'")
    acts.await_earlier(clause)
    for thing in handled(acts, clause):
        acts.add(acts.aimed(Goal("turned", thing, amount=angle)), clause._replace(thing=IT))


def pose_things(acts: Acts, clause: Clause) -> None:
    """Where they are."""
    if not acts.scene.repertoire.can_check("posed"):
        raise refusal(f"it has no skill to {clause.text}")
    acts.await_earlier(clause)
    for thing in handled(acts, clause):
        acts.add(acts.aimed(Goal("posed", thing, pose=clause.pose)), clause._replace(thing=IT))


def hand_over(acts: Acts, clause: Clause) -> None:
    if clause.to and clause.to.marks:
        return acts.carry(clause._replace(act="put"), clause.to)
    if " me " in f" {clause.text} " or " us " in f" {clause.text} ":
        raise refusal("it does not hand things to people")
    side = clause._replace(arm=clause.arm or (clause.to.relation if clause.to else ""))
    for thing in handled(acts, clause):
        acts.add(acts.aimed(Goal("handed", thing, arm=acts.arm(side))), clause)
    return None


def by_relation(acts: Acts, clause: Clause) -> None:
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
