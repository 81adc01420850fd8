"""Slips of the keyboard. A word of English is never taken for a slip: a glass is not grass."""

from collections.abc import Collection
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

_RARE = 100  # uses in the dictionary's corpus, below which it has many slips of its own


@cache
def _english() -> dict[str, int]:
    from spellchecker import SpellChecker

    return dict(SpellChecker().word_frequency.dictionary)


def is_english(word: str) -> bool:
    return _english().get(word, 0) >= (_RARE if len(word) < 4 else 1)


def near(word: str, vocabulary: Collection[str], most: int) -> list[str]:
    """Those that are the fewest slips away."""
    found = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=most, limit=None)
    return sorted(other for other, slips, _ in found if slips == found[0][1])


def corrected(word: str, vocabulary: Collection[str], likeliest: Collection[str]) -> str:
    """The word as it is, unless it is clear what was meant. That may be two words."""
    if not word.isalpha() or not word.isascii() or not 2 < len(word) < 30:
        return word
    close = near(word, vocabulary, 1 if len(word) < 7 else 2)
    halves = [
        f"{word[:cut]} {word[cut:]}"
        for cut in range(2, len(word) - 1)
        if word[:cut] in vocabulary and word[cut:] in vocabulary
    ]
    if not (close or halves) or is_english(word):
        return word
    if len(halves) == 1 and not (close and OSA.distance(word, close[0]) == 1):
        return halves[0]
    swapped = [other for other in close if sorted(other) == sorted(word)]
    close = swapped or [other for other in close if len(word) > 3 or other in likeliest]
    close = [other for other in close if other in likeliest] or close
    # A letter left out is likelier than a wrong one, and a stem than its plural.
    close = [other for other in close if other[0] == word[0]] or close
    close = [other for other in close if other.removesuffix("s") not in set(close) - {other}]
    close = [other for other in close if len(other) > len(word)] or close
    return close[0] if len(close) == 1 else word
