"""Talk around a request. It is passed over only if nothing in it could change what is asked for."""

from collections.abc import Iterator, Sequence

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.chart import Match
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Phrase

COST = 6.0  # so that words are a remark only if they are nothing else

_REASONS = {"because", "since", "so", "as", "cause"}
_PURPOSES = {"to", "for", "before", "while", "where", "ready"}
_ENDS = {",", ":", "so", "and", "but", "because", "then", "by"}
# These may withdraw, correct, delay or restrict a request, wherever they stand.
_WEIGHTY = frozenset(
    """if unless until instead rather except only cancel stop wait hold kidding joke joking wrong
    mistake meant mean scratch forget ignore disregard nevermind mind opposite reverse tomorrow
    yesterday minutes minute seconds hour hours twice times pretend imagine suppose said says say
    told asked hypothetically otherwise whether or yet upside sideways upright facing exactly same
    too also allowed forbidden limits first""".split()
)
_HARMLESS = (("too", "much"), ("a", "minute"), ("the", "wrong"))
_WISHES = frozenset(
    """should must need needs want wants like prefer go goes belong belongs stay stays remain
    ought supposed better has have""".split()
)
_POINTERS = frozenset("it that them this those these one ones so".split())
_QUESTIONS = frozenset("which where who why when how what is are did does do was were".split())


def remarks(words: Sequence[str], start: int, lexicon: Lexicon) -> Iterator[Match]:
    first, before = words[start], words[start - 1] if start else ","
    is_reason = first in _REASONS
    if not (is_reason or first in _PURPOSES or before in _ENDS):
        return
    for end in range(start + 1, min(len(words), start + 25) + 1):
        if end == len(words) or words[end] in _ENDS:
            own = list(words[start:end])
            if _is_idle(own, lexicon):
                things = tuple(_mentions(own, lexicon)) if not is_reason else ()
                thing = Phrase(members=things) if things else None
                cost = COST + 0.5 * len(own)
                yield end, cost, Clause("remark", thing=thing, text=" ".join(own))
            if end == len(words) or words[end] in (",", ":", "but", "then"):
                return


def is_question(words: Sequence[str]) -> bool:
    return words[0] in _QUESTIONS and list(words[:2]) != ["do", "not"]


def _mentions(words: list[str], lexicon: Lexicon) -> Iterator[Phrase]:
    """The known nouns that follow "the", "my" or the like, with their attributes."""
    for at, word in enumerate(words):
        if word in ("the", "that", "those", "this", "these", *english.POSSESSIVES):
            end = at + 1
            while (
                words[end:]
                and words[end] not in english.RESERVED
                and (
                    lexicon.is_noun_word(words[end].split()[-1]) or words[end] in lexicon.adjectives
                )
            ):
                end += 1
            while end > at + 1 and not lexicon.noun(words[end - 1]):
                end -= 1
            if own := words[at + 1 : end]:
                yield Phrase(tuple(own), "the", text=" ".join(["the", *own]))


def _is_idle(words: list[str], lexicon: Lexicon) -> bool:
    first, said = words[0], set(words)
    verbs = lexicon.said["verb"]
    weighty = [
        word
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        if word in _WEIGHTY
        and (before, word) not in _HARMLESS
        and not (word == "too" and after and after not in english.RESERVED)
    ]
    if (
        weighty
        or words[-1] in ("the", "a", "to", "and", "so")
        or any(w[0].isdigit() for w in words)
    ):
        return False
    nouns = [noun[0] for word in words if (noun := lexicon.noun(word))]
    general = {*lexicon.said["any"], *lexicon.said["surface"]}
    is_about = any(word in lexicon.names or word in lexicon.said["part"] for word in nouns) or any(
        phrase.words[-1] not in general for phrase in _mentions(words, lexicon)
    )
    acts = {
        verbs.get(lemma, "put")
        for at in range(len(words))
        for kind in ("verb", "done")
        for _, lemma in lexicon.forms[kind].at(words, at)
        if at == 0 or words[at - 1] not in ("the", "a", "my", "some", "this")
    }
    is_placing = bool(
        said & {*lexicon.said["relation"], *lexicon.said["motion"], "between"} - {"to"}
    )
    is_denial = bool(said & english.NEGATIONS)
    if first in _REASONS:  # "so that it is on the plate" would be a goal
        is_result = first == "so" and bool(said & (lexicon.adjectives & set(lexicon.said["side"])))
        is_result |= first == "so" and is_about and is_placing
        is_command = words[1:2] != [] and words[1] in lexicon.verb_words
        has_subject = bool(said & (english.SUBJECTS | english.AUXILIARIES)) or "the" in said
        return has_subject and not is_result and not is_command and not (is_about and "you" in said)
    if first in _PURPOSES:
        if first == "to":
            is_verb = words[1] not in english.RESERVED and not lexicon.noun(words[1])
            is_verb = is_verb or words[1] in lexicon.verb_words
            is_side = words[1] in lexicon.said["side"]
            return is_verb and not is_side and not is_denial and not (is_about and is_placing)
        if first == "before":
            return len(words) > 1 and "you" not in said and not (is_about and acts - {"unable"})
        if first == "where":
            return words[-1] in ("belongs", "belong", "goes", "go", "lives")
        return len(words) > 1 and not is_denial and not is_about
    if is_denial and (said & _POINTERS or is_about or len(words) < 4 or "you" in said):
        return _is_complaint(words)
    if is_about and (said & _WISHES - {"has", "have"}) and (is_placing or first not in ("i", "we")):
        return False
    if first in english.SUBJECTS or first in english.POSSESSIVES or first == "the":
        has_verb = bool(said & english.AUXILIARIES) or first in ("i", "we") or not is_about
        is_errand = is_about and ("you" in said or (bool(acts - {"unable", "find"}) and is_placing))
        return has_verb and not is_errand and len(words) > 1 and not (first == "you" and acts)
    if is_about or said & _POINTERS - {"this", "so"}:
        return (
            first not in lexicon.verb_words
            and bool(said & english.AUXILIARIES)
            and not acts
            and not is_question(words)
        )
    if first in english.RESERVED - {"what", "here", "well"} or first in lexicon.said["relation"]:
        return False
    if first in lexicon.verb_words:  # "help me out" and "tidy up" are explained by what follows
        return not nouns or set(nouns) <= general
    is_sentence = bool(said & (english.AUXILIARIES | english.SUBJECTS | {"me", "us", "time"}))
    return is_sentence or not (nouns or said & lexicon.adjectives or first.endswith("ly"))


def _is_complaint(words: list[str]) -> bool:
    """As in "I can't reach it" and "I don't need the milk any more"."""
    text = " ".join(words)
    is_spent = text.endswith(("anymore", "any more", "any longer")) or "no longer" in text
    is_unable = text.startswith(
        ("i can not ", "we can not ", "i am not using ", "nobody is using ")
    )
    is_thing = not set(words) & {"that", "this", "you", "want"}
    return is_thing and (is_spent or is_unable)
