"""Talk around a request. It is passed over only if nothing in it could change what is asked for.

So a remark is no order, does not withdraw, delay or restrict one, wishes nothing of a thing, and is
no scrap that might belong to the request. It may still say what a later "it" stands for.
"""

from collections.abc import Callable, Iterator, Sequence

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.chart import Match
from skill2real_ros.brain.language.cues import (
    ARTICLES,
    JOINTS,
    LEADS,
    MARKS,
    POINTERS,
    PURPOSES,
    REASONS,
)
from skill2real_ros.brain.language.english import AUXILIARIES, SUBJECTS, word_set
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Phrase
from skill2real_ros.brain.language.talk import Talk

_LONGEST = 30
_OPENS_A_QUESTION = word_set("would will could can should might may is does did do why who how")


def remarks(
    words: Sequence[str],
    start: int,
    lexicon: Lexicon,
    is_early: bool,
    phrases: Callable[[int], list[Match]],
) -> Iterator[Match]:
    """`is_early` if nothing was asked for before this sentence."""
    first, before = words[start], words[start - 1] if start else ","
    is_apart = before in MARKS or before in REASONS or before in ("and", "but")
    is_subject = first in ("i", "we", "they", "he", "she", "my", "who") or (
        first in ("it", "there") and "is" in words[start + 1 : start + 2]
    )
    if (
        first in MARKS
        or first in JOINTS
        or not (is_apart or is_subject or first in REASONS or first in PURPOSES)
    ):
        return
    lead, verb = (
        (before, first) if first in AUXILIARIES else (first, "".join(words[start + 1 :][:1]))
    )
    if lead in ("so", "as") and verb in AUXILIARIES:
        return  # "so does the nut" adds to the request
    if before in ("after", "once", "when", "until"):
        return  # it says what to wait for
    is_first = is_early and not Talk(list(words[:start]), lexicon, True, False).may_ask
    for end in range(start + 1, min(len(words), start + _LONGEST) + 1):
        after = words[end] if end < len(words) else ""
        is_ended = not after or after in MARKS or after in JOINTS or after in REASONS
        is_cut = (
            end > start + 1
            and words[end - 1] not in english.RESERVED - POINTERS
            and (
                LEADS.longest(words, end) > end + 1
                or (after in lexicon.verb_words and words[end - 1] not in SUBJECTS - POINTERS)
            )
            if after
            else False
        )
        if is_ended or (is_cut and is_apart):
            talk = Talk(list(words[start:end]), lexicon, is_first, before in ("and", "but"))
            is_aim = talk.is_aim(after, start == 0)
            is_premise = "so" in words[end : end + 2] and talk.is_premise()
            is_premise |= is_ended and is_apart and talk.is_preamble(words[end : end + 2])
            is_label = after == ":" and end == start + 2  # as in "order 12:"
            may_run_on = talk.is_statement and first not in _OPENS_A_QUESTION
            is_whole = is_ended or may_run_on or after in ("i", "we")
            if (is_label or not talk.has_an_amount) and (
                is_aim or is_premise or (is_whole and talk.is_idle())
            ):
                cost = (
                    -0.5
                    if is_aim
                    else 2
                    + 0.05 * (end - start)
                    + 1.5 * (not is_ended)
                    + is_subject * (not is_apart)
                )
                things = tuple(_mentions(words, start, end, phrases, lexicon))
                is_topic = things and (first not in REASONS | PURPOSES or start == 0)
                thing = Phrase(members=things) if is_topic else None
                yield end, cost, Clause("remark", thing=thing, text=" ".join(talk.words))
        if after in MARKS or after in ("but", "then"):
            return


def _mentions(
    words: Sequence[str],
    start: int,
    end: int,
    phrases: Callable[[int], list[Match]],
    lexicon: Lexicon,
) -> Iterator[Phrase]:
    """The longest noun phrases, which say where a thing is only if they are the subject."""
    at = start
    while at < end:
        found = [
            (stop, -cost, phrase)
            for stop, cost, phrase in (
                phrases(at)
                if at == start or words[at] in ARTICLES or words[at] in lexicon.names
                else ()
            )
            if stop <= end
            and cost < 3.5
            and all(_is_named(own, lexicon) for own in phrase.members or [phrase])
            if not phrase.links or (at == start and stop < end and words[stop] in AUXILIARIES)
        ]
        at, _, phrase = max(found, key=lambda own: own[:2]) if found else (at + 1, 0, None)
        if phrase:
            yield phrase._replace(article="the", number=0) if phrase.number == 1 else phrase


def _is_named(phrase: Phrase, lexicon: Lexicon) -> bool:
    head = phrase.words[-1] if phrase.words else ""
    if not head or (head == "one" and "one" not in phrase.text.split() and not phrase.whole):
        return False
    is_vague = head in lexicon.said["any"] or head in lexicon.said["surface"]
    is_late = head in lexicon.adjectives and len(phrase.words) > 1 and head not in lexicon.handled
    return not is_late and (
        len(phrase.words) > 1
        or not is_vague
        or head in lexicon.about["kind"]
        or head in lexicon.handled
    )
