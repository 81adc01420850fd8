"""Whether what follows "if" is so."""

from skill2real_ros.brain.grounding.acts import Acts
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt
from skill2real_ros.brain.grounding.scene import is_ajar
from skill2real_ros.brain.language.meaning import Condition, Phrase
from skill2real_ros.core.errors import ErrorCode


def holds(acts: Acts, condition: Condition, may_look: bool) -> bool:
    answer = acts.settled.get(f"if {condition.text}")
    return (
        answer
        if isinstance(answer, bool)
        else _is_so(acts, condition, may_look) != condition.negated
    )


def _is_so(acts: Acts, condition: Condition, may_look: bool) -> bool:
    referents, scene, subject = acts.referents, acts.scene, condition.subject
    if not condition.state and not condition.link:
        refs = referents.candidates(subject)
        is_enough = len(refs) >= (
            len(subject.members) * (not subject.is_choice) or subject.number or 1
        )
        if not is_enough and not subject.members:
            doubt = referents.missing(subject)
            if may_look and doubt.code == ErrorCode.NOT_FOUND and not subject.links:
                raise doubt
            if doubt.code != ErrorCode.NOT_FOUND and not all(t.seen.name for t in scene.things):
                raise doubt  # what it does not recognise may be one
        acts.said.mention(refs[:1] if subject.article == "a" else refs, "topic")
        return is_enough
    state = scene.lexicon.said["state"].get(condition.state, condition.state)
    is_jointed = state not in ("", "empty")
    if is_jointed and subject.article in ("a", "any"):  # as in "if a drawer is open"
        refs = referents.candidates(subject.whole or subject)
        refs = [ref for ref in refs if is_ajar(ref) == (state in ("open", "running"))]
        acts.said.mention(refs, "topic")
        return bool(refs)
    refs = referents.all(
        subject, "state" if state else "mark", lambda r: not is_jointed or is_ajar(r) is not None
    )
    acts.said.mention([ref for ref in refs if ref != TABLE], "topic")
    if state == "empty":
        if any(
            is_ajar(ref) is False
            and ref.part != "top"
            and "knob" not in str(ref.thing and ref.thing.parts)
            for ref in refs
        ):
            raise _unsure(condition)
        loose = [thing for thing in scene.things if scene.is_loose(thing)]
        return not any(scene.lies_in(thing, ref) for thing in loose for ref in refs)
    if state:
        if None in (states := [is_ajar(ref) for ref in refs]):
            raise _unsure(condition)
        return all(own == (state in ("open", "running")) for own in states)
    assert condition.link
    try:
        fitting = referents.candidates(
            Phrase(("thing",), "the", links=(condition.link,), text=condition.text)
        )
    except Doubt as doubt:
        raise _unsure(condition) if doubt.words == condition.text else doubt from None
    return all(ref in fitting for ref in refs)


def _unsure(condition: Condition) -> Doubt:
    doubt = Doubt(
        "whether", f"if {condition.text}", f"I cannot tell whether {condition.text}. Is that so?"
    )
    doubt.candidates = ["yes", "no"]
    return doubt
