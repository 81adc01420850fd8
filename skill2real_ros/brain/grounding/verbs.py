"""What each kind of verb asks for, in terms of plain goals."""

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.arranging import (
    by_method,
    by_relation,
    hand_over,
    pose_things,
    sort_things,
    turn_things,
)
from skill2real_ros.brain.grounding.contrasts import narrows_a_choice, with_noun
from skill2real_ros.brain.grounding.discourse import Entry
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref, refusal
from skill2real_ros.brain.grounding.ellipsis import OPPOSITES, completed
from skill2real_ros.brain.grounding.kits import make_kits, replace_thing
from skill2real_ros.brain.grounding.moving import clear, fill, move_things, set_down, swap
from skill2real_ros.brain.grounding.working import by_control, by_errand
from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.frames import MOVES
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.terms import Goal
from skill2real_ros.core.errors import ErrorCode, Skill2RealError


def enact(acts: Acts, clause: Clause) -> None:
    """Adds a clause to the discourse."""
    said, scene = acts.said, acts.scene
    if clause.act == "again":
        return None
    if clause.act == "remark":
        return _remark(acts, clause)
    if (clause.is_instead and not said.is_conditional) or narrows_a_choice(acts, clause):
        return _correct(acts, clause._replace(is_instead=False))
    if clause.is_given:
        return _presume(acts, clause._replace(is_given=False))
    if clause.verb == "hold" and clause.particle == "off":
        raise refusal(f"it was told '{clause.text}'")
    is_bare = not clause.act
    clause = completed(acts, clause)
    act = clause.act
    if by_errand(acts, clause) or by_control(acts, clause):
        said.last = None if act == "errand" else clause
        return None
    if act in ("move", "turned", "take", "get") and _is_means(acts, clause):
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
    is_purpose = clause.to and clause.to.marks and clause.to.marks[0].pronoun and said.entries
    if act == "be" and is_purpose and "for" in clause.text.split():
        raise acts.where(clause)  # "it is for the soup" puts no soup on it
    is_back = not clause.thing or clause.thing.pronoun
    if (
        act in ("move", "sort")
        and is_back
        and said.entries
        and not (
            clause.to
            or clause.particle
            or clause.distance
            or clause.negated
            or said.taken
            or said.timing
            or clause.source
        )
        and clause.verb in ("move", "sort")
    ):
        return None  # "it belongs there, so move it"
    if (
        scene.lexicon.said["verb"].get(f"{clause.verb} at") == "unable"
        and clause.to
        and clause.to.relation == "on"
        and " at " in clause.text
    ):
        raise refusal(f"it has no skill to '{clause.verb} at'")
    is_into = clause.to and clause.to.relation in ("in", "to") and clause.act in MOVES
    if (
        clause.in_row
        and is_into
        and clause.thing
        and clause.thing.members
        and "row" not in clause.text
        and "line" not in clause.text
        and "right" not in clause.text.split()[-1:]
    ):
        clause = clause._replace(in_row=False, thing=clause.thing._replace(is_sequence=True))
    if act == "unable":
        if not clause.negated:
            raise refusal(f"it has no skill to '{clause.verb}'")
        return None
    if act == "unknown":
        option = (f"put {clause.text.partition(' ')[2]}", clause._replace(act="put"))
        enact(acts, option[1])  # which may have a better question
        message = f"I do not know the verb '{clause.verb}'. Do you mean '{option[0]}'?"
        raise Doubt("verb", clause.text, message, [option])
    if act in OPPOSITES or act in scene.lexicon.said["state"].values():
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
        if clause.thing and clause.thing.has_numeral and not clause.text.startswith("there "):
            is_named = clause.thing.words != ("one",)
            said.counted.append((clause, acts.referents.candidates(clause.thing) * is_named))
        found = acts.referents.each(
            clause.thing or IT,
            "topic",
            lambda ref: (
                bool(ref.thing and scene.is_loose(ref.thing)) or not _is_vague(acts, clause)
            ),
        )
        acts.mention_marks(clause.thing or IT)
        said.raised += [(clause, own.refs) for own in found if is_bare]
        said.mention([ref for own in found for ref in own.refs], "topic", head=found[-1].head)
        return None
    elif act == "touch" or (act == "leave" and not clause.to) or clause.particle == "alone":
        if clause.negated != (act == "touch"):
            raise refusal(f"'{clause.text}' does not say what to do")
        return _spare(acts, clause)
    elif clause.negated and not (clause.to and clause.to.marks):
        return _spare(acts, clause)
    elif act in scene.repertoire.methods or clause.in_row:
        by_method(acts, clause._replace(act="row") if clause.in_row else clause)
    elif act in MOVES:
        move_things(acts, clause)
    else:
        _OTHERS.get(act, by_relation)(acts, clause)
    said.last = said.last if act == "fill" else clause
    return None


def _is_vague(acts: Acts, clause: Clause) -> bool:
    head = clause.thing.words[-1:] if clause.thing else ()
    return any(word in ("one", "ones") or word in acts.scene.lexicon.said["any"] for word in head)


def _correct(acts: Acts, clause: Clause) -> None:
    """It takes the place of the last clause or, if it only forbids, of what it forbids."""
    said, last = acts.said, acts.said.last
    step = max((entry.step for entry in said.entries), default=-1)
    withdrawn = [entry for entry in said.entries if entry.step == step]
    if last and last.negated:
        withdrawn = []
    if clause.thing and last:
        clause = clause._replace(thing=with_noun(acts, clause.thing, last))
    replaced = {ref.thing for own in clause.but for ref in acts.referents.candidates(own)}
    if some := [entry for entry in withdrawn if entry.goal.thing in replaced]:
        withdrawn = some
    elif _names_only_some(acts, clause, withdrawn):
        message = f"Does '{clause.text}' leave the rest as it was? What should I do?"
        raise Doubt("verb", clause.text, message)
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
    enact(acts, clause._replace(is_added=True))
    kept = [e for e in withdrawn if e.goal.thing not in said.spared and e.goal not in said.barred]
    if len(said.entries) == count and not said.taken and len(kept) < len(withdrawn):
        said.entries += kept


def _names_only_some(acts: Acts, clause: Clause, entries: list[Entry]) -> bool:
    """As "actually, the nut goes in the cup" does, if a clip was to go with it."""
    if not clause.thing or not clause.to or clause.negated or clause.thing.pronoun:
        return False
    named = {ref.thing for ref in acts.referents.candidates(clause.thing, True)}
    return set() < named < {entry.goal.thing for entry in entries}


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
    if acts.said.next_act not in OPPOSITES or not clause.thing or (clause.to and clause.to.marks):
        return False
    refs = acts.referents.candidates(clause.thing)
    if not refs or not all(
        ref.part.endswith(("handle", "knob", *["door"] * (clause.act in ("take", "get"))))
        for ref in refs
    ):
        return False
    acts.said.mention(acts.referents.all(clause.thing, "mark"), "state")
    return True


def _remark(acts: Acts, clause: Clause) -> None:
    acts.said.notes.append(f"took '{clause.text}' as a remark")
    for phrase in reversed(clause.thing.members if clause.thing else ()):
        try:
            every = acts.referents.each(
                phrase, "topic", lambda ref: bool(ref.thing and acts.scene.is_loose(ref.thing))
            )
        except Skill2RealError:
            # A later "it" may stand for this, and must then be asked about.
            if not phrase.words or phrase.words[-1] in acts.scene.lexicon.handled:
                acts.said.mentions = []
            continue
        if TABLE not in (refs := [ref for found in every for ref in found.refs]):
            acts.said.mention(refs, "topic", head=every[-1].head)


def _spare(acts: Acts, clause: Clause) -> None:
    said, phrase = acts.said, clause.thing or IT
    for own in acts.referents.members(phrase) if phrase.members else [phrase]:
        is_rest = own.is_other or (own.words == ("thing",) and not own.links)
        is_caution = (
            clause.act in ("release", "touch")
            or clause.verb == "drop"
            or (clause.negated and clause.particle == "down")
        )
        to = said.last.to if said.last else None
        if clause.act == "touch" and own.pronoun and to and to.relation in ("in", "on", "top"):
            raise refusal(f"it cannot do that '{clause.text}'")
        if is_rest or (own.pronoun and is_caution and (said.entries or said.taken)):
            continue  # which is watched for in any case
        refs = _to_spare(acts, own)
        if not refs and own.article == "a" and not clause.negated:
            raise acts.referents.missing(own)
        if (
            clause.act == "leave"
            and clause.particle in ("", "down")
            and any(r.thing in said.in_hand for r in refs)
        ):
            return set_down(acts, clause)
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


def _to_spare(acts: Acts, phrase: Phrase) -> list[Ref]:
    if phrase.pronoun:
        return acts.referents.all(phrase, "thing")
    phrase = with_noun(acts, phrase, acts.said.last or Clause())
    if not phrase.has_numeral:
        return acts.referents.candidates(phrase)
    heads = [own.head for own in acts.said.mentions if own.role == "thing"]
    return acts.referents.excepted(phrase, "".join(heads[-1:]))


_OTHERS = {
    "clear": clear,
    "fill": fill,
    "swap": swap,
    "kit": make_kits,
    "replace": replace_thing,
    "posed": pose_things,
    "sort": sort_things,
    "turned": turn_things,
    "handed": hand_over,
}
