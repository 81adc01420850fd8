"""The symbols of the grammar that stand for words of a lexicon."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import pi

from skill2real_ros.brain.language import courtesy, english
from skill2real_ros.brain.language.chart import Chart, Match
from skill2real_ros.brain.language.errands import MARK
from skill2real_ros.brain.language.frames import framed
from skill2real_ros.brain.language.grammar import GRAMMAR
from skill2real_ros.brain.language.lexicon import Forms, Lexicon
from skill2real_ros.brain.language.meaning import Phrase
from skill2real_ros.brain.language.remarks import remarks

LONGEST_NAME = 8  # words, with its attributes
TOLERANCE = 1.05  # by which a reading may cost more than the best, and still be tried

_NUMERAL = re.compile(r"[0-9]{0,6}\.?[0-9]{1,6}|[0-9]{1,3}/[1-9][0-9]?")
_LEADS = Forms((form, True) for form in courtesy.LEADS)
_YOU_COULD = Forms((f"you {verb}", True) for verb in ("could", "would", "might", "were to", "can"))
_GLAD = english.word_set(
    """grateful thankful obliged oblige glad happy happier pleased delighted appreciate appreciated
    love like prefer great good nice lovely helpful help wonderful awesome better best ideal
    perfect handy kind fantastic amazing brilliant marvellous splendid easier relieved"""
)
_TURNS = Forms(
    (f"{share} {turn}", angle)
    for angle, shares in {
        pi / 4: "an eighth of a, one eighth of a",
        pi / 2: "a quarter, a quarter of a, one quarter, quarter, quarter of a",
        pi: "a half, half a, half of a, one half, half",
        3 * pi / 2: "three quarters of a, a three quarter",
        2 * pi: "a full, one full, a whole, a complete",
    }.items()
    for share in english.listed(shares)
    for turn in ("turn", "rotation", "revolution")
)


class Scanner:
    def __init__(self, words: Sequence[str], lexicon: Lexicon, is_early: bool = False) -> None:
        self._words, self._lexicon, self._is_early = words, lexicon, is_early
        self.chart = Chart(GRAMMAR, words, self._scan, self.quote)

    def whole(self, symbol: str, tolerance: float = TOLERANCE) -> list:  # type: ignore[type-arg]
        found = [m for m in self.chart.matches(symbol, 0) if m[0] == len(self._words)]
        return [value for _, cost, value in found if cost <= found[0][1] + tolerance]

    def quote(self, start: int, end: int) -> str:
        text = self.spelt_out(" ".join(self._words[start:end]))
        return text.replace(" ,", ",").replace(" 's", "'s").strip(", ")

    def spelt_out(self, text: str) -> str:
        errands = self._lexicon.errands
        if MARK not in text:
            return text
        return re.sub(rf"{MARK}(\d+)", lambda own: " ".join(errands[int(own[1])].words), text)

    def _scan(self, symbol: str, at: int) -> Iterator[Match]:
        words, lexicon, word = self._words, self._lexicon, self._words[at]
        if symbol == "pose":  # "flange down" is one, but not in "put the flange down"
            is_apart = words[at - 1] == "," or not lexicon.noun(word)
            for end, pose in lexicon.forms[symbol].at(words, at):
                yield end, (-0.5 if is_apart or end > at + 2 else 0.9), pose
            return
        if symbol in lexicon.forms:
            for end, meaning in lexicon.forms[symbol].at(words, at):
                if symbol != "state" or word not in english.PARTICLES:
                    is_name = symbol == "verb" and " ".join(words[at : at + 2]) in lexicon.nouns
                    yield end, 3 * is_name - 0.2 * (end - at - 1), meaning
            return
        match symbol:
            case "errand":
                if word.startswith(MARK):
                    yield at + 1, 0, int(word[1:])
            case "lead":
                yield from ((end, 0.1, True) for end, _ in _LEADS.at(words, at))
                for end in range(at + 2, min(at + 6, len(words))) if word == "for" else ():
                    own = words[at + 1 : end]  # as in "for this trial"
                    if own[-1] not in english.RESERVED and not set(own) & {
                        ",",
                        "not",
                        *lexicon.handled,
                        "tomorrow",
                        "later",
                    }:
                        yield end, 0.5, True
                for end, _, _ in self.chart.matches("grateful", at):
                    yield from [(end + 1, 0, True)] * (list(words[end : end + 1]) == ["you"])
                    yield from ((stop, 0, True) for stop, _ in _YOU_COULD.at([*words, ""], end))
            case "framed" | "framed-past":
                for end, cost, said in self.chart.matches(symbol.replace("framed", "said"), at):
                    if fit := framed(said, lexicon):
                        yield end, cost + fit.cost, fit.value
            case "nouns" | "adjectives":
                yield from self._names(at, symbol == "adjectives")
            case "direction":
                side = lexicon.said["side"].get(word, "")
                if side and word not in ("top", "bottom", "middle", "front"):
                    yield at + 1, 1.5 * (word == "back"), side
            case "label":
                if label := self._label(word):
                    yield at + 1, 0, label
            case "ordinal":
                if word in english.ORDINALS:
                    yield at + 1, 0, english.ORDINALS[word]
            case "count":
                for end, number in self._numbers(at):
                    is_name = " ".join(words[at : at + 2]) in lexicon.adjectives
                    if number == int(number) and number > 0 and not is_name:
                        yield end, 0, int(number)
            case "length" | "angle":
                yield from self._measures(at, symbol == "angle")
            case "stranger":
                if self._cost(word) == 1 and word not in lexicon.done_words:
                    yield at + 1, 0, word
            case "known":
                for end, cost, phrase in self.chart.matches("list", at):
                    heads = [own.words[-1] for own in phrase.members or [phrase] if own.words]
                    if phrase.pronoun == "them" or any(
                        head in ("one", "ones")
                        or lexicon.noun(head)
                        or head[:-1] in lexicon.said["attribute"]
                        or head.isdigit()
                        for head in heads
                    ):
                        yield end, cost, phrase
            case "grateful":  # as in "I should be most grateful if"
                own = list(words[at : at + 8])
                if (
                    word in ("i", "it", "we", "that")
                    and own[1:2] in (["would"], ["should"])
                    and "if" in own[3:]
                ):
                    own = own[: own.index("if") + 1]
                    if set(own) & _GLAD and not set(own) & english.NEGATIONS:
                        yield at + len(own), -0.5, True
            case "piece":
                for end, cost, phrase in self.chart.matches("core", at):
                    if phrase.words[1:] and phrase.words[-1] in lexicon.said["part"]:
                        yield end, cost, phrase
            case "holder":  # a noun as a verb, as in "bin it"
                if word in lexicon.handled and word not in lexicon.adjectives:
                    yield at + 1, 0, Phrase((word,), "the", text=f"the {word}")
            case "use":
                yield from self._uses(at)
            case "remark":
                yield from self._remarks(at)

    def _remarks(self, at: int) -> Iterator[Match]:
        """Words that read as a request are never a remark, unless they only give its aim."""
        phrases = partial(self.chart.matches, "known")
        for end, cost, remark in remarks(self._words, at, self._lexicon, self._is_early, phrases):
            if any(word.startswith(MARK) for word in self._words[at:end]):
                return
            clauses = [
                own[0][1] for stop, _, own in self.chart.matches("clause", at) if stop == end
            ]
            places = [
                mark
                for own in clauses
                if own.act == "be" and own.to and not own.negated
                for mark in own.to.marks
            ]
            if cost < 0 or not any(
                mark.words and mark.words[-1] in self._lexicon.handled for mark in places
            ):
                yield end, cost, remark

    def _label(self, word: str) -> str:
        """A name such as "3", which may be spelt out."""
        word = str(english.NUMBERS.get(word, word))
        is_sign = word in ("plus", "minus", "equals") and word in self._lexicon.names
        return word if word.isdigit() or is_sign else ""

    def _cost(self, word: str) -> float | None:
        """Of taking a word as a noun or an attribute. None if it cannot be one."""
        lexicon = self._lexicon
        if word in lexicon.names:
            return 0.3 * (word in english.RESERVED or word.isdigit())
        if word in english.RESERVED or word in english.ANGLES:
            return None
        if word in english.LENGTHS:
            return 2.5
        if word in ("one", "ones") or " " in word:
            return 0
        if word in lexicon.said["relation"] or word in lexicon.said["motion"] or word == "between":
            return 0.2 if word in lexicon.adjectives else None
        if self._label(word):
            return 1.1
        if word.removesuffix("s") in lexicon.said["attribute"]:
            return 0
        if lexicon.is_noun_word(word) or word in lexicon.adjective_words:
            return 0
        if word in english.ORDINALS or not word[0].isalnum():
            return None
        return 2 if word in lexicon.verb_words or word in lexicon.done_words else 1

    def _names(self, at: int, is_attribute: bool) -> Iterator[Match]:
        lexicon, total = self._lexicon, 0.0
        first, before = self._words[at], self._words[at - 1] if at else ","
        if before in (",", "and", "then", ":", "to") and first in lexicon.verb_words:
            if self._cost(first) == 2:
                return
            total = 1.5 * (first not in lexicon.names)
        for end in range(at + 1, min(len(self._words), at + LONGEST_NAME) + 1):
            word = self._words[end - 1]
            if word == "can" and set(self._words[end : end + 1]) & {"you", "we", "i"}:
                return
            if (cost := self._cost(word)) is None:
                return
            if (
                cost == 2
                and end > at + 1
                and word in lexicon.done_words
                and lexicon.noun(self._words[end - 2])
            ):
                return
            total += cost
            is_adjective = word in lexicon.adjectives
            if (
                end > at + 1
                and self._words[end - 2][:-1] in lexicon.said["attribute"]
                and self._words[end - 2].endswith("s")
            ):
                return  # "reds" ends its phrase
            if (end > at + 1 and word in ("further", "farther")) or (
                word == "non" and is_attribute
            ):
                return
            if is_attribute and not (is_adjective or word in lexicon.adjective_words):
                return
            if end > at + 1 and (first == "one" or (self._label(first) and lexicon.noun(word))):
                total += 0 if word in lexicon.names and self._label(word) else 1.5  # it is a count
            if is_attribute or not is_adjective or lexicon.noun(word):
                is_late = not is_attribute and is_adjective and end > at + 1
                yield end, total + 0.8 * is_late, tuple(self._words[at:end])

    def _numbers(self, at: int) -> Iterator[tuple[int, float]]:
        word, after = self._words[at], [*self._words[at + 1 :], ""][0]
        if word in english.NUMBERS:
            tens, ones = english.NUMBERS[word], english.NUMBERS.get(after, 0)
            yield (at + 2, tens + ones) if tens >= 20 and 0 < ones < 10 else (at + 1, tens)
        elif _NUMERAL.fullmatch(word):
            yield at + 1, float(Fraction(word))

    def _measures(self, at: int, is_angle: bool) -> Iterator[Match]:
        words, units = self._words, english.ANGLES if is_angle else english.LENGTHS
        amounts = [*self._numbers(at), *_AMOUNTS.at(words, at)]
        for end, number in amounts:
            if number > 0 and words[end:] and words[end] in units:
                yield end + 1, 0, number * units[words[end]]
        if is_angle:
            yield from ((end, -2, angle) for end, angle in _TURNS.at(words, at))

    def _uses(self, at: int) -> Iterator[Match]:
        """As in "that you drink from" and "for frying eggs", whose words the grounder checks."""
        words = self._words
        if (
            words[at]
            not in "that which you i we people one used for meant designed where to made"
            " intended".split()
        ):
            return
        if words[at] == "to" and (
            words[at - 1] not in ("something", "thing") or not words[at + 1 :]
        ):
            return
        content: list[str] = []
        for end in range(at + 1, min(len(words), at + 10) + 1):
            word = words[end - 1]
            if word in english.NEGATIONS or word in (",", ":", "but", "then", "if"):
                return
            if word == "the" and content and words[end - 2] in english.RESERVED:
                return
            if word not in english.RESERVED and word not in _IDLE_IN_USES:
                content.append(word)
            if content and word in english.PREPOSITIONS:
                content.append(word)
            if content and word not in ("the", "a", "and", "to", *english.POSSESSIVES):
                yield end, 0.05 * len(content), tuple(content)


_AMOUNTS = Forms(
    [
        ("a", 1.0),
        ("an", 1.0),
        ("half a", 0.5),
        ("half an", 0.5),
        ("a couple of", 2.0),
        ("a couple", 2.0),
    ]
)
_IDLE_IN_USES = frozenset(
    "use uses can people one meant designed intended made usually normally typically"
    " often good".split()
)
