"""Whether a stretch of words could bear on a request."""

from collections.abc import Sequence
from itertools import pairwise

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.cues import (
    AMOUNTS,
    ARTICLES,
    BINDING,
    JOINTS,
    LEADS,
    MARKS,
    MODALS,
    NEEDS,
    POINTERS,
    PURPOSES,
    REASONS,
    REPORTING,
    TIMES,
)
from skill2real_ros.brain.language.english import NEGATIONS, SUBJECTS
from skill2real_ros.brain.language.intent import Intent
from skill2real_ros.brain.language.stretch import is_question


class Talk(Intent):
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
        if said & (NEGATIONS | BINDING | REPORTING) or self._is_withdrawal or self._is_placing:
            return False
        if after == ":" and len(words) < 7 and not (self._is_about or said & (TIMES | {"step"})):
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
            words[0] in BINDING | TIMES | {"at", "in", "only", "before", "as", "provided"}
            or words[-1] in REPORTING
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
            or bool(said & (BINDING - {"if"}))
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
        binding = BINDING - {"tomorrow"} if is_news else BINDING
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
        if (said & REPORTING and self._is_first) or self._is_delay:
            return False
        if first in PURPOSES and not is_question(words):
            return self._is_purpose()
        if self._is_order or self._is_wish or self._has_errand:
            return False
        if self._is_an_afterthought:
            return False
        if not self.is_statement:
            return self._is_aside()
        is_pointing = "one" in said and bool(said & POINTERS) and words[0] in ("it", "that")
        is_denial = bool(said & NEGATIONS) and (
            words[-1] in (*NEGATIONS, "to", "it", "that", "so", "you") or first in ("that", "this")
        )
        is_excuse = words[:3] in (["i", "can", "not"], ["we", "can", "not"])
        return not is_pointing and (self._is_first or is_excuse or not is_denial)

    @property
    def _is_an_afterthought(self) -> bool:
        """After a request, only plain news or a form of address is known to change nothing."""
        words = self.words
        if self._is_first:
            return False
        if not self.is_statement:
            return len(words) > 1 and "time" not in words
        has_a_sequel = "so" in words[1:-2]  # "I am so tired" has none
        is_tail = words[0] in ("how", "which", "assuming", *english.NUMBERS) or words[0].isdigit()
        return has_a_sequel or is_tail or "one" in words

    @property
    def has_an_amount(self) -> bool:
        """Of what is asked for, as in "two will do" and "I need a few". "At six" is none."""
        words = " ".join(self.words).replace("room for", "holds").split()
        padded = ["", *(word for word in words if word != "a"), ""]
        if "all" in self._said and self._said & NEGATIONS and self._said & NEEDS:
            return True
        return any(
            (word.isdigit() or word in english.NUMBERS or word in AMOUNTS)
            and (after in ("", "at") or after in english.AUXILIARIES | MODALS)
            and before not in {"at", "by", "to", "for", *english.PREPOSITIONS, *english.AUXILIARIES}
            # Elsewhere "one" is a pronoun, and a number before a request is a label.
            and (not before or before in NEEDS or not (word == "one" or self._is_first))
            for before, word, after in zip(padded, padded[1:], padded[2:], strict=False)
        )

    def _is_aside(self) -> bool:
        """A scrap with no verb, such as a form of address."""
        words, said, lexicon = self.words, self._said, self._lexicon
        if any(lexicon.noun(a) and b in lexicon.said["state"] for a, b in pairwise(words)):
            return False  # as in "heat off"
        is_name = words[0] in lexicon.adjectives or words[0] in lexicon.handled  # "red", "ring"
        is_participle = words[0].endswith(("ing", "ed")) and not is_name
        if self._is_first and (is_participle or words[0] in ("done", "so", "sorry", "time")):
            return not self._is_placing
        if len(words) == 1 and words[0].endswith("ed"):
            return False  # as in "put it there, opened"
        if words in (["any"], ["all"]):
            return False  # as in "any but the red one"
        if "time" in said and not self._is_placing and words[0] not in english.RESERVED:
            return not (said & POINTERS or (self._is_about and not self._is_first))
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
            rest._is_about and bool(said & (MODALS | {"goes", "go", "want"}))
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
