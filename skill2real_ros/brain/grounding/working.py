"""Verbs that work a thing where it stands, by a relation that the memory names."""

from dataclasses import replace

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.doubts import Doubt, Ref
from skill2real_ros.brain.language.errands import gist
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.terms import Goal
from skill2real_ros.core.names import plain


def by_errand(acts: Acts, clause: Clause) -> bool:
    """Whether it is a wording that the memory has bound whole, or means the same as one."""
    errands, own = acts.scene.lexicon.errands, gist(clause)
    if clause.act == "errand":
        errand = errands[clause.copies]
        phrase = Phrase((errand.name,), "the", text=f"the {errand.name}")
        _work(acts, clause, errand.relation, Ref(acts.referents.one(phrase).thing))
        return True
    for errand in errands:
        if own and errand.gist == own:
            refs = [
                ref
                for ref in _candidates(acts, clause)
                if ref.thing
                and acts.scene.is_a(ref.thing, errand.name)
                and set(plain(ref.part).split()) <= {*errand.words, "handle"}
            ]
            if refs and (ref := acts.referents.one(clause.thing or IT, "state")) in refs:
                _work(acts, clause, errand.relation, Ref(ref.thing))
                return True
    return False


def by_control(acts: Acts, clause: Clause) -> bool:
    """Whether it is as "push the button" is, whose verb means something else of other things."""
    controls = acts.scene.lexicon.said["working"]
    relation = controls.get(f"{clause.verb} {clause.particle}".strip(), "")
    if not clause.thing and clause.to and clause.to.relation == "on" and clause.to.marks:
        clause = clause._replace(thing=clause.to.marks[0], to=None)  # as in "press on it"
    if not relation or clause.to or clause.distance or clause.source or clause.load:
        return False

    def suits(ref: Ref) -> bool:
        return bool(ref.thing) and acts.makes_sense(Goal(relation, None, *ref))

    if not any(map(suits, _candidates(acts, clause))):
        return False
    for ref in acts.referents.all(clause.thing or IT, "state", suits):
        _work(acts, clause, relation, ref)
    return True


def _candidates(acts: Acts, clause: Clause) -> list[Ref]:
    try:
        return acts.referents.candidates(clause.thing or IT)
    except Doubt:
        return []


def _work(acts: Acts, clause: Clause, relation: str, ref: Ref) -> None:
    """To be told again is to be told to do it once more, so each time is a goal of its own."""
    goal = acts.aimed(Goal(relation, None, *ref))
    times = sum((own.relation, own.place) == (relation, goal.place) for own in acts.said.goals)
    goal = goal if clause.negated else replace(goal, amount=goal.amount + times)
    acts.add(goal, clause._replace(thing=IT) if times else clause)
    acts.said.mention([ref], "state")
