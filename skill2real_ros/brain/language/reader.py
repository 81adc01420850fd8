"""Reads an instruction: the grammar, over the words of one lexicon."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.language.chart import OverworkError
from skill2real_ros.brain.language.errands import Errand, gist, marked
from skill2real_ros.brain.language.grammar import GRAMMAR
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Sentence, Step
from skill2real_ros.brain.language.scanner import Scanner
from skill2real_ros.brain.language.stretch import is_question
from skill2real_ros.brain.language.tokens import Tokenizer
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain

MOST_CHARACTERS = 1000


@dataclass
class Reading:
    sentences: list[Sentence]
    notes: list[str] = field(default_factory=list)  # on words that were not taken as they stand
    is_slow: bool = False  # as "gently" asks


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._tokenizer = Tokenizer(lexicon, GRAMMAR.words)
        lexicon.errands = list(self._errands())

    def read(self, text: str) -> Reading:
        """Raises a question that names the words which it could not read."""
        if len(text) > MOST_CHARACTERS:
            why = f"an instruction may have at most {MOST_CHARACTERS} characters"
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)
        tokens = self._tokenizer(text)
        notes = [f"read '{slip}' as '{word}'" for slip, word in tokens.corrections.items()]
        slow = [word for word, meaning in tokens.manners.items() if meaning == "slow"]
        if slow:
            notes.append(f"moves at half its usual speed, for '{slow[0]}'")
        elif tokens.manners:
            notes.append(f"moves at its usual pace, despite '{next(iter(tokens.manners))}'")
        if self.lexicon.errands:
            tokens.sentences = marked(tokens.sentences, self.lexicon.errands)
        sentences: list[Sentence] = []
        for words in tokens.sentences:
            acts = {step.readings[0][1].act for own in sentences for step in own[0]}
            others = [" ".join(own) if own is not words else "{}" for own in tokens.sentences]
            sentences.append(self._sentence(words, acts <= {"remark", "find"}, others))
        return Reading(sentences, notes, bool(slow))

    def _errands(self) -> Iterator[Errand]:
        """A wording is about the thing before its colon, or else the first that it names."""
        names = self.lexicon.names
        for form, relation in self.lexicon.phrases.items():
            name, _, text = form.partition(":")
            if not text or plain(name) not in names:
                said = f" {plain(text := form)} "
                found = [(said.find(f" {own} "), -len(own), own) for own in names]
                name = min((own for own in found if own[0] >= 0), default=(0, 0, ""))[2]
            sentences = self._tokenizer(text[:MOST_CHARACTERS]).sentences
            if name and (words := tuple(word for own in sentences for word in own)):
                yield Errand(relation, plain(name), words, self._gist(sentences))

    def _gist(self, sentences: list[list[str]]) -> tuple[object, ...]:
        """None unless all its clauses say the same."""
        try:
            read = [self._sentence(words, True, ["{}"])[0] for words in sentences]
        except Skill2RealError:
            return ()
        gists = {gist(step.readings[0][1]) for steps in read for step in steps}
        return gists.pop() if len(gists) == 1 else ()

    def fragments(self, text: str) -> list[Clause]:
        """The readings of an answer that is a noun phrase or a relation."""
        sentences = self._tokenizer(text[:MOST_CHARACTERS]).sentences
        if len(sentences) != 1:
            return []
        try:
            return Scanner(sentences[0], self.lexicon).whole("answer")
        except (OverworkError, RecursionError):
            return []

    def _sentence(self, words: list[str], is_early: bool, frame: list[str]) -> Sentence:
        scanner = Scanner(words, self.lexicon, is_early)
        try:
            if found := scanner.whole("sentence"):
                # If the scene bears none of these out, more of the words may be remarks.
                fewest = min(map(_unremarked, found))
                return found + [
                    own for own in scanner.whole("sentence", 3) if _unremarked(own) < fewest
                ]
            reached = max((end for end, _, _ in scanner.chart.matches("sentence", 0)), default=0)
        except (OverworkError, RecursionError):
            why = f"'{' '.join(words[:8])} ...' is too involved. Can you say it in short sentences?"
            raise Question(why, is_unread=True) from None
        if is_question(words) and not reached:
            why = f"'{scanner.quote(0, 20)}' is a question, and asks for nothing to be done"
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)
        rest = ". ".join(
            filter(None, (scanner.quote(0, reached) if own == "{}" else own for own in frame))
        )
        rest = scanner.spelt_out(rest)
        is_useful = any(
            step.readings[0][1].verb or step.readings[0][1].to
            for end, _, steps in scanner.chart.matches("sentence", 0)
            for step in steps
            if end == reached
        )
        reached += words[reached] in (",", "and") and reached + 1 < len(words)
        unread = scanner.quote(reached, reached + 14)
        if is_useful:
            message = f"I did not understand '{unread}'. Shall I do just this: '{rest}'?"
            raise Question(message, [rest], is_unread=True)
        raise Question(
            f"I did not understand '{unread}'. How else would you say it?", is_unread=True
        )


def _unremarked(steps: tuple[Step, ...]) -> int:
    clauses = [step.readings[0][1] for step in steps]
    return sum(len(clause.text.split()) for clause in clauses if clause.act != "remark")
