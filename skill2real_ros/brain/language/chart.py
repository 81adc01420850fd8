"""A chart parser: every reading of every span is worked out once, and the cheapest few are kept.

In a rule's pattern, `a|b_c` is the word "a" or the words "b c", `[a|b]` may be left out, and
`=a|b` is passed to the action. So is `<symbol>`, which `?` makes optional and `*` repeats.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

Match = tuple[int, float, Any]  # where it ends, its cost and its value
Action = TypeVar("Action", bound=Callable[..., Any])

_BEAM = 8  # readings of one symbol over one span
_MOST_WORK = 60_000  # partial matches in one chart, which bounds the time


class Costly(NamedTuple):
    """What an action returns to add to a reading's cost. It returns None to reject the reading."""

    value: Any
    cost: float


class OverworkError(Exception):
    """The text has too many readings."""


@dataclass(frozen=True)
class _Item:
    symbol: str
    literals: dict[str, list[tuple[str, ...]]]  # by their first word
    is_optional: bool
    is_passed: bool


_Rule = tuple[list[_Item], Callable[..., Any], float]


class Grammar:
    def __init__(self) -> None:
        self.rules: dict[str, list[_Rule]] = {}
        self._opening: dict[tuple[str, str], list[_Rule]] = {}
        self._firsts: dict[str, set[str] | None] = {}
        self.packed: set[str] = set()  # whose value is all their readings, with the costs
        self.quoted: set[str] = set()  # whose values are given their text
        self.words: set[str] = set()

    def add(self, symbol: str, pattern: str, action: Callable[..., Any], cost: float = 0) -> None:
        items = [self._item(text) for text in pattern.split()]
        self.rules.setdefault(symbol, []).append((items, action, cost))

    def rule(self, symbol: str, *patterns: str, cost: float = 0) -> Callable[[Action], Action]:
        def register(action: Action) -> Action:
            for pattern in patterns:
                self.add(symbol, pattern, action, cost)
            return action

        return register

    def opening(self, symbol: str, word: str) -> list[_Rule]:
        """The symbol's rules that could begin with a word."""
        key = symbol, word if word in self.words else ""
        if key not in self._opening:
            firsts = [(rule, self._first(rule[0])) for rule in self.rules[symbol]]
            self._opening[key] = [rule for rule, own in firsts if own is None or word in own]
        return self._opening[key]

    def _first(self, items: list[_Item]) -> set[str] | None:
        """None if it could be any word."""
        words: set[str] = set()
        for item in items:
            if item.symbol and item.symbol not in self._firsts:
                self._firsts[item.symbol] = None
                own = [self._first(rule[0]) for rule in self.rules.get(item.symbol, [])]
                if own and None not in own:
                    self._firsts[item.symbol] = {word for first in own for word in first or ()}
            if (first := self._firsts[item.symbol] if item.symbol else set(item.literals)) is None:
                return None
            words |= first
            if not item.is_optional:
                break
        return words

    def _item(self, text: str) -> _Item:
        if text.startswith("<"):
            symbol, _, mark = text[1:].partition(">")
            if mark == "*" and (symbol := f"{symbol}+") not in self.rules:
                self.rules[symbol] = []
                self.add(symbol, f"<{symbol[:-1]}> <{symbol}>?", lambda a, b: (a, *(b or ())))
            return _Item(symbol, {}, bool(mark), True)
        literals = defaultdict(list)
        for form in text.strip("=[]").split("|"):
            words = tuple(form.split("_"))
            literals[words[0]].append(words)
            self.words.update(words)
        return _Item("", dict(literals), text.endswith("]"), text.startswith("="))


class Chart:
    """`scan` matches the symbols that have no rules, and `quote` gives the text of a span."""

    def __init__(
        self,
        grammar: Grammar,
        words: Sequence[str],
        scan: Callable[[str, int], Iterable[Match]],
        quote: Callable[[int, int], str],
    ) -> None:
        self._grammar, self._words, self._scan, self._quote = grammar, (*words, ""), scan, quote
        self._known: dict[tuple[str, int], list[Match]] = {}
        self._work = 0

    def matches(self, symbol: str, start: int) -> list[Match]:
        if (found := self._known.get((symbol, start))) is None:
            if not self._words[start]:
                found = []
            elif symbol in self._grammar.rules:
                found = self._derive(symbol, start)
            else:
                found = list(self._scan(symbol, start))
            self._known[symbol, start] = found
        return found

    def _derive(self, symbol: str, start: int) -> list[Match]:
        spans: dict[int, dict[Any, float]] = {}
        for items, action, base in self._grammar.opening(symbol, self._words[start]):
            for end, cost, values in self._sequences(items, start, base):
                value = action(*values)
                if type(value) is Costly:
                    value, cost = value.value, cost + value.cost
                if value is not None and end > start:
                    own = spans.setdefault(end, {})
                    own[value] = min(cost, own.get(value, cost))
        found: list[Match] = []
        for end, own in spans.items():
            best = sorted(own.items(), key=lambda pair: pair[1])[:_BEAM]
            if symbol in self._grammar.quoted:
                best = [(v._replace(text=self._quote(start, end)), cost) for v, cost in best]
            if symbol in self._grammar.packed:
                found.append((end, best[0][1], tuple((cost, value) for value, cost in best)))
            else:
                found += [(end, cost, value) for value, cost in best]
        return found

    def _sequences(self, items: list[_Item], start: int, base: float) -> list[Match]:
        partial: list[Match] = [(start, base, ())]
        words = self._words
        for item in items:
            grown: list[Match] = []
            for at, cost, values in partial:
                if item.is_optional:
                    grown.append((at, cost, (*values, None) if item.is_passed else values))
                if item.symbol:
                    for end, more, value in self.matches(item.symbol, at):
                        grown.append((end, cost + more, (*values, value)))
                    continue
                for form in item.literals.get(words[at], ()):
                    if words[at : at + len(form)] == form:
                        passed = (*values, " ".join(form)) if item.is_passed else values
                        grown.append((at + len(form), cost, passed))
            if not grown:
                return grown
            self._work += len(grown)
            if self._work > _MOST_WORK:
                raise OverworkError
            partial = grown
        return partial
