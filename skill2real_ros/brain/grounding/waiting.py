"""Steps that cannot be grounded until the goals before them are done."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skill2real_ros.brain.grounding.acts import Acts
from skill2real_ros.brain.grounding.discourse import Discourse
from skill2real_ros.brain.grounding.doubts import refusal
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.language.meaning import Clause, Phrase, Step


@dataclass
class Progress:
    """How far the steps have been grounded."""

    said: Discourse = field(default_factory=Discourse)
    steps: list[Step] = field(default_factory=list)
    done: int = 0  # the rest are waiting
    was_met: bool | None = None  # the latest condition


def may_show(scene: Scene, settled: dict[str, object], progress: Progress) -> bool:
    """Whether something is to be opened first, other than to be filled."""
    opened = [
        g
        for g in progress.said.goals
        if g.relation == "open" and not scene.repertoire.test(g).holds
    ]
    marks = [
        m for s in progress.steps[progress.done :] if (to := s.readings[0][1].to) for m in to.marks
    ]
    referents = Acts(scene, progress.said, settled).referents
    for mark in marks if opened else []:
        if mark.pronoun or any(ref.thing is opened[-1].place for ref in referents.candidates(mark)):
            return False
    return bool(opened)


def check_words(scene: Scene, settled: dict[str, object], progress: Progress) -> None:
    """Those of the waiting steps, so that nothing is opened for an errand that must fail."""
    referents = Acts(scene, progress.said.fork(), settled).referents
    for step in progress.steps[progress.done :]:
        clause = step.readings[0][1]
        if clause.act in ("unable", "unknown") and not clause.negated:
            raise refusal(f"it has no skill to '{clause.verb}'")
        places = clause.to.marks if clause.to else ()
        for phrase in _phrases(clause) if clause.act != "remark" else ():
            if phrase.words and phrase.text not in settled and not phrase.whole:
                named = referents.naming.named(phrase.words, phrase.text, False)
                if (
                    not named.refs
                    and not named.is_general
                    and not referents.naming.is_taught(named.head)
                ):
                    raise referents.missing(phrase)
                if (
                    phrase in places
                    and phrase.article == "the"
                    and not named.is_plural
                    and not phrase.is_other
                    and named.head != "one"
                ):
                    referents.one(phrase, "place")


def _phrases(clause: Clause) -> Iterator[Phrase]:
    links = [link for link in (clause.to, clause.source) if link]
    fresh = [clause.thing, clause.load, *clause.but, *(m for link in links for m in link.marks)]
    while fresh:
        if phrase := fresh.pop(0):
            yield phrase
            fresh += [
                *phrase.members,
                phrase.whole,
                *(m for own in phrase.links for m in own.marks),
            ]
