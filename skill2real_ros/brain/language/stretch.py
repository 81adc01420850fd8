"""The form of a stretch of words, and what it is about."""

from collections.abc import Sequence
from functools import cached_property

from skill2real_ros.brain.language import english
from skill2real_ros.brain.language.cues import (
    ARTICLES,
    FINITE,
    LEADS,
    QUESTIONS,
)
from skill2real_ros.brain.language.english import AUXILIARIES, SUBJECTS
from skill2real_ros.brain.language.lexicon import Lexicon


def is_question(words: Sequence[str]) -> bool:
    return (
        (
            words[0] in QUESTIONS
            and len(words) > 2
            and words[1] not in ("a", *SUBJECTS - ARTICLES - {"there"})
        )
        or (words[0] in ("did", "is", "should", "are") and len(words) > 2)
    ) or words[:2] == ["is", "it"]


class Stretch:
    def __init__(self, words: list[str], lexicon: Lexicon, is_first: bool, is_joined: bool) -> None:
        self.words, self._lexicon, self._said = words, lexicon, set(words)
        self._is_first, self._is_joined = is_first, is_joined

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
                word in FINITE and word not in lexicon.said["side"] and not lexicon.noun(word)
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
