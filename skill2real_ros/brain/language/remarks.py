"""Talk around a request. It is passed over only if nothing in it could change what is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.chart import Match
from skill2real_ros.brain.language.lexicon import Forms, Lexicon
from skill2real_ros.brain.language.meaning import Clause, Phrase

_COST = 6.0  # so that words are a remark only if they are nothing else
_LONGEST = 30
_LEADS = Forms((form, True) for form in english.LEADS)
_set = english.word_set

_REASONS = _set("because since so as cause")
_ENDS = _set(", : so and but because then by since")
# These may withdraw, correct, delay or restrict a request.
_BINDING = _set("if unless until instead except otherwise whether tomorrow upside sideways facing")
_WEIGHTY = _BINDING | _set(
    """rather only cancel stop kidding joke joking mistake meant mean scratch ignore disregard
    nevermind mind opposite reverse yesterday twice times pretend imagine suppose said says say told
    asked hypothetically or yet upright exactly same too also allowed forbidden limits wait forget
    later tonight when whenever after once example sentence wrote thinking considering wondering
    dreamt dreamed thought might o'clock pm noon midnight changed"""
)
_WISHES = _set(
    "should must need needs want wants like prefer go goes belong belongs stay stays ought supposed"
)
_POINTERS = _set("it that them this those these one ones")
_QUESTIONS = _set("which where who why when how what is are did does do was were should has")
_PLEASANT = _set(
    """time great good nice perfect awesome lovely brilliant excellent wonderful cool yum easy
    simple thanks thank appreciated ta bye done job star legend favor favour request question"""
)
_ARTICLES = {"the", "that", "those", "this", "these", *english.POSSESSIVES}


def remarks(words: Sequence[str], start: int, lexicon: Lexicon, is_early: bool) -> Iterator[Match]:
    """`is_early` if nothing has been asked for before this sentence."""
    first, before = words[start], words[start - 1] if start else ","
    if before == "then" or not (before in _ENDS or first in (*_REASONS, *_Talk.OPENERS)):
        return
    for end in range(start + 1, min(len(words), start + _LONGEST) + 1):
        after = words[end] if end < len(words) else ""
        if after and after not in _ENDS:
            continue
        talk = _Talk(list(words[start:end]), lexicon, is_early and before in (",", ":"))
        cost = _COST + 0.3 * (end - start)
        if talk.is_aim(after, start == 0):
            cost = -0.5
        elif not talk.is_idle():
            cost = 0.0
        if cost:
            things = tuple(talk.mentions()) if first not in _REASONS or start == 0 else ()
            thing = Phrase(members=things) if things else None
            yield end, cost, Clause("remark", thing=thing, text=" ".join(talk.words))
        if after in ("", ",", ":", "but", "then"):
            return


def is_question(words: Sequence[str]) -> bool:
    return words[0] in _QUESTIONS and list(words[:2]) not in (["do", "not"], ["what", "a"])


@dataclass
class _Talk:
    words: list[str]
    lexicon: Lexicon
    is_preamble: bool

    OPENERS = ("to", "for", "before", "while", "where", "ready", "which", "like", "in")

    def mentions(self) -> Iterator[Phrase]:
        """The known nouns that follow "the", "my" or the like, with their attributes."""
        words, lexicon = self.words, self.lexicon
        general = {*lexicon.said["any"], *lexicon.said["surface"]} - set(lexicon.about["kind"])
        for at, word in enumerate(words):
            own: list[str] = []
            for other in words[at + 1 :] if word in _ARTICLES else ():
                is_name = lexicon.is_noun_word(other.split()[-1]) or other in lexicon.adjectives
                if other in english.RESERVED or not is_name:
                    break
                own.append(other)
            while own and not lexicon.noun(own[-1]):
                own.pop()
            if own and (lexicon.noun(own[-1]) or ("",))[0] not in general:
                yield Phrase(tuple(own), "the", text=" ".join(["the", *own]))

    def is_aim(self, after: str, is_first: bool) -> bool:
        """What the request is for, as in "tidy up by ..." and "to make room, ..."."""
        words, said = self.words, set(self.words)
        if said & (_WEIGHTY | english.NEGATIONS):
            return False
        if words[0] == "to" and is_first and after == ",":
            return len(words) > 1 and words[1] not in english.RESERVED and not self._is_errand
        if after == ":" and is_first and not (self._is_about or self._is_placing or "step" in said):
            return words[0] in english.POSSESSIVES or words[-1] in (
                "task",
                "job",
                "request",
                "instruction",
                "instructions",
                "goal",
                "command",
                "note",
                "plan",
                "steps",
            )
        if (
            words[0] in ("i", "we", "time", "let")
            and (at := _LEADS.longest(words, 0))
            and words[at:]
            and "you" not in said
        ):
            meanings = {
                self.lexicon.said["verb"].get(lemma)
                for _, lemma in self.lexicon.forms["verb"].at(words, at)
            }
            if meanings == {"unable"} or (
                meanings == {"sum"} and not self._is_about and not any(map(str.isdigit, words))
            ):
                return True  # as in "I want to fry an egg"
        starts = {0}
        for _ in range(3):
            starts |= {end for at in starts if words[at:] for end, _ in _LEADS.at(words, at)}
        is_known = any(
            words[at:] and list(self.lexicon.forms["aim"].at(words, at)) for at in starts
        )
        return is_known and not self._is_about and not (self._is_placing and said & _POINTERS)

    def is_idle(self) -> bool:
        words, first = self.words, self.words[0]
        if words[-1] in ("the", "a", "and", "so"):
            return False
        if first in _REASONS:
            return self._is_reason()
        if self._is_weighty():
            return False
        if first in self.OPENERS:
            return self._is_purpose()
        said = set(words)
        is_pointed = self._is_about or bool(said & _POINTERS)
        if said & english.NEGATIONS and (is_pointed or len(words) < 4 or "you" in said):
            return self._is_complaint()
        if self._is_about and said & _WISHES and (self._is_placing or first not in ("i", "we")):
            return False
        if first in english.SUBJECTS or first in _ARTICLES:
            is_order = "you" in said and (self._is_about or (first == "you" and self._is_acting))
            has_verb = bool(said & english.AUXILIARIES) or first in english.SUBJECTS
            has_verb |= any(w.endswith(("s", "ed")) and not self.lexicon.noun(w) for w in words[2:])
            return has_verb and len(words) > 1 and not is_order and not self._is_errand
        is_verb = any(self.lexicon.forms["verb"].at(words, 0)) and not self.lexicon.noun(first)
        if is_verb or is_question(words):
            return first.endswith("ing") and not is_pointed and not self._is_placing
        if first in english.RESERVED - {"what", "here", "well", "all"} or self._is_errand:
            return False
        if said & english.AUXILIARIES or words[1:2] == ["'s"]:
            return True
        is_order = len(words) > 1 and words[1] in (*_ARTICLES, *_POINTERS, "a", "an", "me", "some")
        is_modifier = first.endswith("ly") or first in self.lexicon.said["side"]
        if (
            (is_order and not first.endswith(("ing", "ed")))
            or is_modifier
            or (self._is_placing and is_pointed)
        ):
            return False
        return "time" in said or (
            not self._is_about and (self.is_preamble or bool(said & _PLEASANT))
        )

    @property
    def _is_about(self) -> bool:
        """It names something that the robot might handle."""
        lexicon = self.lexicon
        nouns = [noun[0] for word in self.words if (noun := lexicon.noun(word))]
        words = {word for name in lexicon.names for word in name.split()[-1:]}
        return any(
            noun in lexicon.names or noun in words or noun in ("drawer", "door") for noun in nouns
        ) or (not lexicon.names and any(self.mentions()))

    @property
    def _is_placing(self) -> bool:
        """It has a relation to something that the robot might handle."""
        said, words = self.lexicon.said, self.words
        for at, word in enumerate(words[:-1]):
            rest = _Talk(words[at + 1 : at + 5], self.lexicon, False)
            is_relation = (
                word in said["relation"] or word in said["motion"] or word in ("of", "between")
            )
            if word == "to" and words[at + 1] not in _ARTICLES:
                continue
            if word == "of" and (not at or words[at - 1] not in said["side"]):
                continue
            if is_relation and (rest._is_about or rest.words[0] in ("it", "there")):
                return True
        return False

    @property
    def _is_acting(self) -> bool:
        """It has a verb for something that the robot can do."""
        words, lexicon = self.words, self.lexicon
        return any(
            lexicon.said["verb"].get(lemma, "put") not in ("unable", "find", "sum", "equation")
            for at in range(len(words))
            for _, lemma in lexicon.forms["verb"].at(words, at)
            if not at or words[at - 1] not in (*_ARTICLES, "a", "some")
            if not words[at].endswith("ing") or not set(words[:at]) & {"is", "are", "been", "am"}
        )

    @property
    def _is_errand(self) -> bool:
        return self._is_acting and (self._is_placing or (self._is_about and "you" in self.words))

    def _is_weighty(self) -> bool:
        words = self.words
        for word, after in zip(words, [*words[1:], ""], strict=True):
            is_degree = word == "too" and after and after not in english.RESERVED
            is_timed = word in ("minutes", "minute", "seconds", "hour", "hours", "later", "tonight")
            if is_timed or word[0].isdigit():  # as in "guests come in an hour"
                if (
                    words[0] in (*self.OPENERS, word)
                    or set(words) & _POINTERS
                    or self._is_about
                    or len(words) < 4
                ):
                    return True
            elif word in _WEIGHTY and not is_degree:
                return True
        return False

    def _is_reason(self) -> bool:
        """But "so that it faces left" is a goal, and "so put it there" a request."""
        words, said = self.words, set(self.words)
        if said & _BINDING or len(words) < 3 or words[1] in self.lexicon.verb_words:
            return False
        has_subject = bool(
            said & (english.SUBJECTS | english.AUXILIARIES | _ARTICLES | {"nothing", "nobody"})
        )
        if words[0] == "as" and words[1] not in english.SUBJECTS | _ARTICLES:
            return False
        if words[0] != "so":
            return has_subject
        is_result = bool(said & set(self.lexicon.said["side"])) or bool(
            said & {"faces", "points", "stands", "lies", "touches"}
        )
        is_request = _LEADS.longest(words, 1) > 1 and self._is_about and "you" in said
        is_wish = (self._is_about and bool(said & _WISHES)) or (
            self._is_placing and not said & {"i", "we", "not"}
        )
        return has_subject and not (is_result or is_request or is_wish)

    def _is_purpose(self) -> bool:
        words, said, lexicon = self.words, set(self.words), self.lexicon
        if len(words) < 2 or (said & english.NEGATIONS and words[0] not in ("before", "which")):
            return False
        match words[0]:
            case "to":
                is_name = lexicon.noun(words[1]) and words[1] not in lexicon.verb_words
                is_verb = not (
                    is_name or words[1] in english.RESERVED or words[1] in lexicon.said["side"]
                )
                return is_verb and not self._is_placing
            case "before" | "while":
                return words[1] in (
                    "i",
                    "we",
                    "it",
                    "they",
                    "someone",
                    "somebody",
                    "anyone",
                ) or not (self._is_about or self._is_acting or "you" in said)
            case "where":
                return words[-1] in ("belongs", "belong", "goes", "go", "lives")
            case "in":
                return words[1] in ("preparation", "readiness", "case") and len(words) > 2
            case "like":
                return words[-1] in ("before", "usual", "always")
            case "which":
                return words[1] in ("will", "would", "should", "makes") and not self._is_about
        return not self._is_about and not said & _POINTERS

    def _is_complaint(self) -> bool:
        """As in "I can't reach it" and "I don't need the milk any more"."""
        text = " ".join(self.words)
        is_spent = text.endswith(("anymore", "any more", "any longer")) or "no longer" in text
        is_unable = text.startswith(
            ("i can not ", "we can not ", "i am not using ", "nobody is ", "no one is ")
        )
        is_fear = text.startswith(("i do not want ", "we do not want ")) and " to " in text
        if is_fear:
            return not self._is_placing and not self._is_acting and "you" not in self.words
        return not set(self.words) & {"that", "this", "you", "want"} and (is_spent or is_unable)
