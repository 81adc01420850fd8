"""Whether a stretch of words could bear on a request."""

import itertools
from collections.abc import Sequence
from functools import cached_property

from skill2real_ros.brain.language import courtesy, english
from skill2real_ros.brain.language.english import AUXILIARIES, NEGATIONS, SUBJECTS, word_set
from skill2real_ros.brain.language.lexicon import Forms, Lexicon

LEADS = Forms((form, True) for form in courtesy.LEADS)
MARKS = word_set(", :")
JOINTS = word_set("and but then by")
REASONS = word_set("because since so as cause or")
PURPOSES = word_set("to for before while where ready which like in")
ARTICLES = word_set("the that those this these a an some") | english.POSSESSIVES
POINTERS = word_set("it that them this those these")
_QUESTIONS = word_set("which where who why how what is are did does was were should has have")
_MODALS = word_set("should must shall ought supposed meant allowed forbidden permitted")
_WISHES = _MODALS | word_set(
    """need needs want wants wanting like prefer go goes belong belongs stay stays remain remains
    better rather may can could wish expect"""
)
_BINDING = word_set(
    "if unless until instead except otherwise whether provided upside sideways upright tomorrow"
)
_WITHDRAWING = Forms(
    (form, True)
    for form in english.listed(
        """never mind, nevermind, cancel, cancelled, canceled, scratch, scrap, belay, abort,
        kidding, wondering, curious, joke, joking, psych, sike, ignore, disregard, forget it,
        forget that, forget about, stand by, hold off, hold on, hang on, not now, not yet, not
        today, not sure, not know yet, changed my, change of, second thought, second thoughts, take
        that back, take it back, my mistake, i mean, i meant, opposite, reverse, pretend, imagine,
        suppose, supposing, hypothetically, in theory, theoretically, for example, for instance,
        would happen, no need, not bother, not necessary, wait, stop, the same, off limits, last
        thing, not an order, not a request, not asking, undo, next week, next time, some day,
        someday, one day, eventually, sarcasm, not really, nope, nah"""
    )
)
_REPORTING = word_set("say says said told tell asked asks reads wrote sentence phrase words quote")
_TIMES = word_set(
    """later tonight minutes minute seconds hour hours o'clock pm noon midnight twice times yet when
    whenever once after"""
)
_FINITE = word_set(
    """went came left made took gave fell broke said told kept found forgot lost put set ran spilt
    burnt bought brought can"""
)
_UNASKED = ("unable", "find", "sum", "equation", "clean")


def is_question(words: Sequence[str]) -> bool:
    return (
        (
            words[0] in _QUESTIONS
            and len(words) > 2
            and words[1] not in ("a", *SUBJECTS - ARTICLES - {"there"})
        )
        or (words[0] in ("did", "is", "should", "are") and len(words) > 2)
    ) or words[:2] == ["is", "it"]


class Talk:
    def __init__(self, words: list[str], lexicon: Lexicon, is_first: bool, is_joined: bool) -> None:
        self.words, self._lexicon, self._said = words, lexicon, set(words)
        self._is_first, self._is_joined = is_first, is_joined

    @property
    def may_ask(self) -> bool:
        """Whether these words, of any number of clauses, could hold a request."""
        words = self.words
        starts = [
            at for at in range(len(words)) if not at or words[at - 1] in MARKS | JOINTS | REASONS
        ]
        talks = [Talk(words[at:], self._lexicon, False, False) for at in starts]
        return (
            self._is_placing
            or any(own._is_order and own._is_about for own in talks)
            or (self._is_about and not self.is_statement)
        )

    def is_aim(self, after: str, opens: bool) -> bool:
        """What the request is for, as in "tidy up by ..." and "I want to fry an egg, so ..."."""
        words, said, lexicon = self.words, self._said, self._lexicon
        if said & (NEGATIONS | _BINDING | _REPORTING) or self._is_withdrawal or self._is_placing:
            return False
        if after == ":" and len(words) < 7 and not (self._is_about or said & (_TIMES | {"step"})):
            is_order = self._is_order and bool(
                self._acts_at(self._verb_at) - {"find", "row", "take"}
            )
            return (
                not is_order
                and not said & {"destination", "location", "to", "where", "not"}
                and words[-1] not in ("place", "order", "state")
                and words != ["target"]
            )
        if words[0] == "to" and opens and after == ",":
            return len(words) > 1 and words[1] not in english.RESERVED
        if words[0] in ("i", "we", "time", "let") and "you" not in said and self._verb_at > 0:
            acts = self._acts_at(self._verb_at)
            is_sum = "sum" in acts and (self._is_about or any(map(str.isdigit, words)))
            if acts and acts <= {"unable", "sum"} and not is_sum:
                return True
        starts = {0, self._verb_at, LEADS.longest(words, 0)}
        return not self._is_about and any(
            words[at:] and any(lexicon.forms["aim"].at(words, at)) for at in starts
        )

    def is_preamble(self, after: Sequence[str]) -> bool:
        """It comes before any request and is about no thing, so it has nothing to change."""
        words, said = self.words, self._said
        is_lead = (
            words[0] in _BINDING | _TIMES | {"at", "in", "only", "before", "as", "provided"}
            or words[-1] in _REPORTING
        )
        is_step = bool(set(after) & {"and", "then"}) and self._is_order
        acts = self._acts_at(self._verb_at) if self._is_order else set()
        is_act = bool(acts - {"find"})
        has_noun = any(self._lexicon.noun(word) for word in words) and (
            (self._is_order and self._acts_at(self._verb_at) - {"find"})
            or (bool(said & english.PREPOSITIONS) and not self.is_statement)
        )
        is_weighty = (
            self._is_withdrawal
            or bool(said & (_BINDING - {"if"}))
            or self._is_delay
            or words[-1] in NEGATIONS
            or "not" in words[:2]
        )
        return self._is_first and not (
            self._is_about or is_lead or is_step or is_act or has_noun or is_weighty
        )

    def is_premise(self) -> bool:
        """Before "so", a speaker's own wish only leads up to the request."""
        is_own = self.words[0] in ("i", "we") and "you" not in self._said and self._is_first
        return is_own and (
            bool(self._said & {"able", "look", "see", "check", "peek"}) or not self._is_placing
        )

    def is_idle(self) -> bool:
        words, said, first = self.words, self._said, self.words[0]
        is_news = self._is_first and self.is_statement and not self._is_about and "you" not in said
        binding = _BINDING - {"tomorrow"} if is_news else _BINDING
        if (
            self._is_first
            and "if" in words[2:]
            and said & {"will", "would", "might", "see"}
            and "you" not in said
        ):
            binding -= {"if"}  # as in "it will roll off if we leave it"
        if words[-1] in ("the", "a", "and", "so") or said & binding or self._is_withdrawal:
            return False
        if first in REASONS and (len(words) > 2 or first != "so"):
            return self._is_reason()
        if (said & _REPORTING and self._is_first) or self._is_delay:
            return False
        if first in PURPOSES and not is_question(words):
            return self._is_purpose()
        if self._is_order or self._is_wish or self._has_errand:
            return False
        if not self.is_statement:
            return self._is_aside()
        is_pointing = "one" in said and bool(said & POINTERS) and words[0] in ("it", "that")
        is_denial = bool(said & NEGATIONS) and words[-1] in (*NEGATIONS, "to", "it", "that", "so")
        is_excuse = words[:3] in (["i", "can", "not"], ["we", "can", "not"])
        return not is_pointing and (self._is_first or is_excuse or not is_denial)

    @cached_property
    def is_statement(self) -> bool:
        """Or a question. It has a subject and a verb."""
        words, lexicon = self.words, self._lexicon
        if len(words) < 2:
            return False
        if (
            words[0] in SUBJECTS - ARTICLES
            or is_question(words)
            or ("'s" in self._said and not self._is_about)
        ):
            return True
        for at, word in enumerate(words):
            if word in ("that", "which", "i", "you", "we", "before", "while", "it") and at:
                return False  # the verb of a relative clause is not that of the whole
            is_inflected = (
                word.endswith(("ed", "s"))
                and not lexicon.noun(word)
                and word not in english.RESERVED
                and word not in lexicon.adjectives
                and word not in english.ANGLES
                and word not in english.LENGTHS
            )
            is_finite = (
                word in _FINITE and word not in lexicon.said["side"] and not lexicon.noun(word)
            )
            if word in AUXILIARIES or (
                at
                and words[at - 1] not in ARTICLES
                and (is_inflected or is_finite)
                and words[at + 1 :]
            ):
                return True
        return False

    @cached_property
    def _verb_at(self) -> int:
        at = 0
        while at < len(self.words) and (end := LEADS.longest(self.words, at)) > at:
            at = end
        return at

    def _acts_at(self, at: int) -> set[str]:
        lexicon = self._lexicon
        lemmas = lexicon.forms["verb"].at(self.words, at) if self.words[at:] else ()
        return {lexicon.said["verb"].get(lemma, "put") for _, lemma in lemmas}

    def _names_a_thing(self, words: Sequence[str]) -> bool:
        lexicon = self._lexicon
        nouns = {
            noun[0]
            for before, word in zip(["", *words], words, strict=False)
            if (noun := lexicon.noun(word))
            and (
                word in lexicon.names
                or before in ARTICLES
                or (word not in lexicon.verb_words and word != "can")
            )
        }
        nouns |= {" ".join(words[at : at + 2]) for at in range(len(words))}
        return bool(nouns & lexicon.handled)

    @cached_property
    def _is_about(self) -> bool:
        """It names something that the robot might handle."""
        return self._names_a_thing(self.words)

    @cached_property
    def _is_placing(self) -> bool:
        """It has a relation to such a thing."""
        said, words = self._lexicon.said, self.words
        for at, word in enumerate(words[:-1]):
            is_side = word == "of" and words[at - 1] in said["side"]
            is_relation = word in said["relation"] or word in said["motion"] or word == "between"
            is_infinitive = word == "to" and words[at + 1] in self._lexicon.verb_words
            if (
                (is_side or is_relation)
                and not is_infinitive
                and (
                    words[at + 1] == "there"
                    or "one" in words[at + 2 : at + 6]
                    or self._names_a_thing(words[at + 1 : at + 5])
                )
            ):
                return True
        return False

    @property
    def _is_withdrawal(self) -> bool:
        words = self.words
        if (
            self._is_first
            and self.is_statement
            and words[0] != "this"
            and not self._said
            & {
                "next",
                "following",
                "kidding",
                "joke",
                "joking",
                "not",
                "hypothetically",
                "imagine",
                "suppose",
                "pretend",
            }
        ):
            return False  # there is nothing yet to withdraw
        return any(
            any(_WITHDRAWING.at(words, at))
            for at in range(len(words))
            if not at or words[at - 1] != "not"
        )

    @property
    def _is_delay(self) -> bool:
        """But "guests come in an hour" only gives a reason."""
        words, said = self.words, self._said
        if words[0] in ("when", "whenever", "once", "after", "at", "only") or "then" in said:
            return words[:2] not in (["after", "all"], ["at", "last"])
        is_timed = bool(said & _TIMES)
        is_about_it = bool(said & {"you", "it", "that"}) and not self._is_first
        return is_timed and (not self.is_statement or is_about_it or words[0] in PURPOSES)

    @property
    def _is_order(self) -> bool:
        words, at = self.words, self._verb_at
        if words[0] in ("do", "never") and words[1:2] != ["you"] and "think" not in words:
            return True
        rest = words[at:]
        if not rest:
            return False
        is_own = words[0] in ("i", "we") and "you" not in self._said and at
        if acts := self._acts_at(at):
            is_subject = (self._lexicon.noun(rest[0]) and acts <= {"unable"}) or (
                rest[0].endswith("ing") and not at
            )
            is_object = rest[1:2] and (
                rest[1] in english.RESERVED - AUXILIARIES or rest[1].isdigit()
            )
            if is_subject and not at and rest[1:2] and not is_object and not self._is_joined:
                return False
            return not is_own or (
                (self._is_about or bool(self._said & POINTERS)) and not acts <= set(_UNASKED)
            )
        is_verb = (
            rest[0] not in english.RESERVED
            and not rest[0].endswith(("ing", "ed"))
            and rest[0] not in _FINITE
        )
        has_object = rest[1:2] != [] and rest[1] in (
            *ARTICLES,
            *POINTERS,
            "me",
            "us",
            "up",
            "down",
            "off",
        )
        if at and not is_own and "you" in words[:at] and len(words[:at]) > 1:
            return True
        return is_verb and has_object and not is_own and not (self._said & AUXILIARIES and not at)

    @property
    def _has_errand(self) -> bool:
        """It tells nobody in particular to do something to a thing, as "best put it there" does."""
        words = self.words
        if words[0] in ("having", "on") and self._is_about:
            return True
        if (
            self._is_about
            and self._said & {"need", "needs", "want", "wants"}
            and (words[-1] in english.PARTICLES or words[-1].endswith(("ing", "ed")))
        ):
            return True
        for at in range(1, len(words) - 1):
            is_done_by = (
                words[at - 1]
                in (SUBJECTS - ARTICLES - {"you", "it"}) | {"to"} | AUXILIARIES | NEGATIONS
            )
            is_done_by |= words[0] in ("i", "we", "he", "she", "they", "who", "someone", "somebody")
            is_verb = words[at] in self._lexicon.said["verb"] and self._acts_at(at) - set(_UNASKED)
            is_aimed = words[at + 1] in POINTERS or (
                words[at + 1] in ARTICLES and self._names_a_thing(words[at + 2 : at + 5])
            )
            if is_verb and is_aimed and not is_done_by:
                return True
        return (
            self._is_placing
            and bool(self._said & {"would", "will"})
            and words[0] not in ("i", "we")
        )

    @property
    def _is_wish(self) -> bool:
        """About a thing, and where it is to be or what is to become of it."""
        said, words, lexicon = self._said, self.words, self._lexicon
        has_noun = any(lexicon.noun(word) for word in words)
        is_pointed = bool(said & {"it", "them", "they", "that"}) and not self._is_first
        is_due = any(
            a in ("is", "are", "has", "have") and b == "to" for a, b in itertools.pairwise(words)
        )
        is_own = said & {"myself", "ourselves"} or (
            words[1:2] == ["shall"] and not self._is_placing
        )
        if is_own and words[0] in ("i", "we"):
            return False
        if (said & _MODALS or is_due) and (
            self._is_about or is_pointed or (has_noun and words[0] not in SUBJECTS)
        ):
            return True
        if (
            "you" in said
            and self._is_about
            and any(self._acts_at(at) - set(_UNASKED) for at in range(len(words)))
        ):
            return not is_question(words) or words[0] not in ("who", "why", "did")
        wishes = {
            w
            for at, w in enumerate(words)
            if w in _WISHES
            and not (
                w == "can"
                and words[at - 1] not in ("it", "they")
                and (words[at + 1 : at + 2] != ["go"])
            )
        }
        if not wishes:
            return False
        is_state = any(
            word in lexicon.said["state"] or word in lexicon.done_words for word in words[2:]
        )
        if said & NEGATIONS:
            is_spent = (
                " ".join(words).endswith(("anymore", "any more", "any longer", "here", "there"))
                or "longer" in said
            )
            is_misplaced = bool(wishes & {"belong", "belongs"}) and self._is_first
            is_fear = (
                "to" in said
                and not self._is_placing
                and not any(map(self._acts_at, range(4, len(words))))
            )
            return (self._is_about or is_pointed) and not (is_spent or is_misplaced or is_fear)
        if words[0] in ("i", "we", "he", "she", "they"):
            return self._is_placing or (
                self._is_about and (is_state or bool(said & {"too", "also", "well"}))
            )
        return self._is_placing or (
            (self._is_about or is_pointed or has_noun)
            and not wishes <= {"like", "could"}
            and (
                is_state
                or not wishes <= {"need", "needs", "go", "goes"}
                or bool(said & {"too", "also", "in", "on"})
            )
        )

    def _is_aside(self) -> bool:
        """A scrap with no verb, such as a form of address."""
        words, said, lexicon = self.words, self._said, self._lexicon
        if any(
            lexicon.noun(a) and b in lexicon.said["state"] for a, b in itertools.pairwise(words)
        ):
            return False  # as in "heat off"
        if self._is_first and (
            words[0].endswith(("ing", "ed")) or words[0] in ("done", "so", "sorry", "time")
        ):
            return not self._is_placing
        if "time" in said and not self._is_placing and words[0] not in english.RESERVED:
            return True
        if (
            self._is_joined
            or self._is_about
            or said & {*POINTERS, "one", "ones", "too", "also", "only", "half", "exactly"}
        ):
            return False
        if said & NEGATIONS and (len(words) == 1 or (words[0] == "not" and not self._is_first)):
            return False
        is_placed = any(
            word in lexicon.said["relation"] or word in lexicon.said["motion"] for word in words
        )
        has_noun = any(lexicon.noun(word) for word in words)
        is_measure = bool(said & {*english.LENGTHS, *english.ANGLES}) or (
            words[0].isdigit() and not self._is_first
        )
        is_modifier = any(
            word.endswith(("ly", "ward", "wards", "wise"))
            or word in lexicon.said["side"]
            or (word in lexicon.said["attribute"] and len(words) == 1)
            for word in words
        ) and not (self._is_first and words[0] not in lexicon.said["side"])
        is_tail = words[0] in english.RESERVED - NEGATIONS - {
            "well",
            "what",
            "any",
            "all",
            "here",
            "my",
        } and not (self._is_first and words[0] in ARTICLES)
        return not (
            is_measure
            or is_modifier
            or is_tail
            or (has_noun and (is_placed or len(words) == 1 or not self._is_first))
            or (words[-1] in english.PARTICLES and not self._is_first)
        )

    def _is_reason(self) -> bool:
        """But "so that it faces left" is a goal, and "so put it there" a request."""
        words, said, lexicon = self.words, self._said, self._lexicon
        rest = Talk(
            words[1 + (words[1:2] in (["that"], ["else"])) :], lexicon, self._is_first, False
        )
        if (
            len(rest.words) < 2
            or rest._is_order
            or (words[0] in ("as", "or") and rest.words[0] not in SUBJECTS | ARTICLES)
        ):
            return False
        if words[0] == "or":
            return (
                rest.is_statement
                and bool(said & {"will", "might", "could", "may"})
                and "you" not in said
            )
        if words[0] != "so":
            return rest.is_statement or words[1] == "of"
        if self._is_first:
            return rest.is_aim("", False) or rest.is_idle()
        is_pose = bool(
            said & {*lexicon.said["side"], "faces", "points", "stands", "lies", "touches", "facing"}
        )
        is_goal = (rest._is_placing and not said & {"i", "we", "not", "room", "space"}) or (
            rest._is_about and bool(said & (_MODALS | {"goes", "go", "want"}))
        )
        return (rest.is_statement or bool(said & (SUBJECTS | ARTICLES | NEGATIONS))) and not (
            is_pose or is_goal
        )

    def _is_purpose(self) -> bool:
        words, said, lexicon = self.words, self._said, self._lexicon
        if len(words) < 2 or (said & NEGATIONS and words[0] not in ("before", "which", "where")):
            return False
        match words[0]:
            case "to":
                is_name = lexicon.noun(words[1]) and words[1] not in lexicon.verb_words
                is_word = (
                    words[1] in english.RESERVED
                    or words[1] in lexicon.said["side"]
                    or words[1] in lexicon.said["attribute"]
                )
                is_verb = words[1] in lexicon.verb_words or len(words) > 2
                return is_verb and not (is_name or is_word or self._is_placing)
            case "before" | "while":
                is_own = (
                    words[1] in SUBJECTS - {"you", "that", "this"}
                    or words[1] in english.POSSESSIVES
                )
                return is_own or not (self._is_about or said & {"you", *POINTERS})
            case "where":
                is_reason = words[1] in SUBJECTS and bool(said & {"can", "will", "shall"})
                return is_reason or words[-1] in ("belongs", "belong", "goes", "go", "lives", "be")
            case "in":
                return words[1] in ("preparation", "readiness", "case") and len(words) > 2
            case "like":
                return words[-1] in ("before", "usual", "always")
            case "which":
                return words[1] in ("will", "would", "should", "makes") and not self._is_about
        return not self._is_about and not said & POINTERS
