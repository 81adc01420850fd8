"""Whether a stretch of words orders, wishes, withdraws or delays something."""

import itertools

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.cues import (
    ARTICLES,
    FINITE,
    MODALS,
    POINTERS,
    PURPOSES,
    TIMES,
    UNASKED,
    WISHES,
    WITHDRAWING,
)
from skill2real_ros.brain.language.english import AUXILIARIES, NEGATIONS, SUBJECTS
from skill2real_ros.brain.language.stretch import Stretch, is_question


class Intent(Stretch):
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
            any(WITHDRAWING.at(words, at))
            for at in range(len(words))
            if not at or words[at - 1] != "not"
        )

    @property
    def _is_delay(self) -> bool:
        """But "guests come in an hour" only gives a reason."""
        words, said = self.words, self._said
        if words[0] in ("when", "whenever", "once", "after", "at", "only") or "then" in said:
            return words[:2] not in (["after", "all"], ["at", "last"])
        is_timed = bool(said & TIMES)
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
                (self._is_about or bool(self._said & POINTERS)) and not acts <= set(UNASKED)
            )
        is_verb = (
            rest[0] not in english.RESERVED
            and not rest[0].endswith(("ing", "ed"))
            and rest[0] not in FINITE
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
            is_verb = words[at] in self._lexicon.said["verb"] and self._acts_at(at) - set(UNASKED)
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
        if (said & MODALS or is_due) and (
            self._is_about or is_pointed or (has_noun and words[0] not in SUBJECTS)
        ):
            return True
        if (
            "you" in said
            and self._is_about
            and any(self._acts_at(at) - set(UNASKED) for at in range(len(words)))
        ):
            return not is_question(words) or words[0] not in ("who", "why", "did")
        wishes = {
            w
            for at, w in enumerate(words)
            if w in WISHES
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
