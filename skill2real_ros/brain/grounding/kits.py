"""Verbs of making up kits, and of putting one thing in another's place."""

from skill2real_ros.brain.grounding.acts import Acts
from skill2real_ros.brain.grounding.doubts import Doubt, Ref, refusal
from skill2real_ros.brain.grounding.moving import set_down
from skill2real_ros.brain.grounding.scene import hollows
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase


def make_kits(acts: Acts, clause: Clause) -> None:
    """One in each place. What lies there already counts toward it."""
    recipe = clause.thing or acts.settled.get(clause.text)
    if not isinstance(recipe, Phrase):
        message = f"'{clause.text}' does not say of what. Which parts go in each, and how many?"
        raise Doubt("what", clause.text, message)
    places = _holders(acts, clause)
    members = acts.referents.members(recipe) if recipe.members else [recipe]
    for index, place in enumerate(places):
        acts.settled[key := f"{clause.text} ({index + 1})"] = [place]
        link = Link("to", (Phrase(("one",), "the", text=key),))
        for member in members:
            every = acts.referents.candidates(member._replace(number=0), True)
            there = [r for r in every if r.thing and acts.scene.lies_in(r.thing, place)]
            if len(there) > (count := member.number or 1):
                label = acts.scene.label(place)
                raise refusal(f"{label} already has more than '{member.text}'")
            kept = [r.thing for r in every for p in places if r.thing and _is_in(acts, r, p)]
            acts.said.excepted += kept
            if there:
                acts.settled[own := f"{key} {member.text}"] = there
                acts.carry(Clause("put", thing=member._replace(text=own), text=clause.text), link)
            if count > len(there):
                rest = member._replace(article="a", number=count - len(there))
                acts.carry(Clause("put", thing=rest, text=clause.text), link)


def _is_in(acts: Acts, ref: Ref, place: Ref) -> bool:
    return bool(ref.thing and acts.scene.lies_in(ref.thing, place))


def _holders(acts: Acts, clause: Clause) -> list[Ref]:
    scene = acts.scene
    if clause.to:
        places = acts.referents.all(clause.to.marks[0], "mark")
        if clause.copies <= 1:
            return places
    else:
        kinds = scene.lexicon.said["batch"]
        fixed = [thing for thing in scene.things if not scene.is_loose(thing)]
        named = ([Ref(t) for t in fixed if scene.is_a(t, n)] for n in (*kinds, *kinds.values()))
        places = next(filter(None, named), [])
    if len(places) < clause.copies:
        raise refusal(f"'{clause.text}' needs a place for each, and it sees {len(places)}")
    if len(places) > clause.copies:
        loose = [Ref(thing) for thing in scene.things if scene.is_loose(thing)]
        empty = [place for place in places if not any(_is_in(acts, r, place) for r in loose)]
        if len(empty) < clause.copies:
            raise refusal(f"'{clause.text}' does not say where, and too few places are empty")
        places = empty[: clause.copies]
    return places


def replace_thing(acts: Acts, clause: Clause) -> None:
    """The old one goes on the table, and the new one where that was."""
    if not clause.load or not clause.thing:
        raise Doubt(
            "verb", clause.text, f"'{clause.text}' does not say with what. What should I do?"
        )
    old = [ref for found in acts.things(clause) for ref in found.refs]
    fixed = [thing for thing in acts.scene.things if not acts.scene.is_loose(thing)]
    places = [ref for thing in fixed for ref in hollows(thing) or [Ref(thing)]]
    places = [place for place in places if all(_is_in(acts, ref, place) for ref in old)]
    if len(places) != 1:
        raise refusal(f"{clause.thing.text} is in no place where another could go")
    set_down(acts, clause._replace(load=None))
    acts.settled[key := f"the place of {clause.thing.text}"] = places
    link = Link("to", (Phrase(("one",), "the", text=key),))
    count = len(acts.said.entries)
    acts.carry(Clause("put", thing=clause.load, text=clause.text), link)
    acts.said.entries[count:] = [entry._replace(turn=1) for entry in acts.said.entries[count:]]
