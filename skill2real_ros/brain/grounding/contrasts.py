"""Whether "the left one", said against a clause, is another thing or another place."""

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.doubts import Doubt
from skill2real_ros.brain.language.meaning import Clause, Phrase

_CONTRASTS = {"not", "rather", "instead"}
_FREE = ("a", "any")


def with_exception_placed(acts: Acts, clause: Clause) -> Clause:
    """ "Put the clips in the left bin, not the right one" leaves out no clip."""
    thing, mark = _roles(clause)
    if len(clause.but) != 1 or not clause.to or not _is_rival(acts, clause.but[0], mark):
        return clause
    is_contrast = _CONTRASTS & {*clause.text.rpartition(mark.text)[2].split()}
    is_free = mark.article in _FREE and mark.text not in acts.settled
    if _is_set(acts, thing) and is_free and _is_rival(acts, clause.but[0], thing):
        raise acts.referents.which(mark.text, acts.referents.candidates(mark))
    if (_is_set(acts, thing) or thing.article in _FREE) and not (is_contrast or is_free):
        return clause
    but = _like(acts, clause.but[0], mark)
    to = clause.to._replace(marks=(mark._replace(but=(*mark.but, but)),))
    is_either = thing.article in _FREE and is_free  # so both choices heed it
    return clause._replace(to=to, but=clause.but if is_either else ())


def with_noun(acts: Acts, phrase: Phrase, last: Clause) -> Phrase:
    """Of "no, the left one": as the left clip or the left bin, whichever would be a change."""
    if phrase.text in acts.settled:
        return phrase
    if len(phrase.words) == 1 and phrase.words[0] in acts.scene.lexicon.said["side"]:
        phrase = phrase._replace(words=(*phrase.words, "one"))  # as in "not the top"
    rivals = [own for own in _roles(last) if _is_rival(acts, phrase, own)]
    if len(rivals) > 1:
        refs = [
            ref for own in rivals for ref in acts.referents.candidates(_like(acts, phrase, own))
        ]
        raise acts.referents.which(phrase.text, refs)
    return _like(acts, phrase, rivals[0]) if rivals else phrase


def narrows_a_choice(acts: Acts, clause: Clause) -> bool:
    """As the last words of "open a drawer. The middle one" do."""
    last, phrase = acts.said.last, clause.thing or IT
    is_bare = clause.is_a_noun and not (clause.negated or clause.but or acts.said.timing)
    if not last or not is_bare or phrase.article != "the" or phrase.is_other:
        return False
    return any(own.article in _FREE and _is_rival(acts, phrase, own) for own in _roles(last))


def require_no_rebuke(acts: Acts, clause: Clause) -> None:
    """ "Not that cup", after the words that put something there, withdraws them."""
    is_a_noun = clause._replace(is_added=False).is_a_noun
    if is_a_noun and clause.negated and clause.thing and not clause.thing.pronoun:
        last = acts.said.last
        refs = acts.referents.candidates(with_noun(acts, clause.thing, last or Clause()))
        if any(
            ref.thing is goal.place and not ref.part for ref in refs for goal in acts.said.goals
        ):
            raise Doubt("verb", clause.text, f"After '{clause.text}', what should I do?")


def _roles(clause: Clause) -> tuple[Phrase, Phrase]:
    return clause.thing or IT, clause.to.marks[0] if clause.to and clause.to.marks else IT


def _like(acts: Acts, phrase: Phrase, other: Phrase) -> Phrase:
    return phrase._replace(words=(*phrase.words[:-1], _head(acts, other)[0]))


def _head(acts: Acts, phrase: Phrase) -> tuple[str, bool]:
    """Its noun in the singular, and whether that was plural."""
    if phrase.words == ("one",) and phrase.whole:
        phrase = phrase.whole
    word = " ".join(phrase.words).rpartition(" ")[2]
    return acts.scene.lexicon.noun(word) or (word, False)


def _is_set(acts: Acts, phrase: Phrase) -> bool:
    return phrase.article == "all" or phrase.pronoun == "them" or _head(acts, phrase)[1]


def _is_rival(acts: Acts, phrase: Phrase, other: Phrase) -> bool:
    """Whether it fits something of the other's kind, and not just what the other fits."""
    if phrase.words[-1:] != ("one",) or not other.words or phrase.has_numeral:
        return False
    try:
        own = acts.referents.candidates(_like(acts, phrase, other))
        return bool(own) and set(own) != set(acts.referents.candidates(other))
    except Doubt:
        return False
