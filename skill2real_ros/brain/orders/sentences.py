"""Reads the clauses about signals, machines and repetition. The others stay words, for the grammar.

A clause is taken only if all of it is read.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.forms import REPEAT, is_words
from skill2real_ros.brain.orders.clauses import NUMBER, Clauses, number
from skill2real_ros.brain.orders.machines import CYCLES, SETTINGS, opening
from skill2real_ros.brain.world import World
from skill2real_ros.core.names import plain
from skill2real_ros.core.verdicts import ALL, GoalReport

_JOINT = r"(?:[,;:!?\n]|\.(?!\d)|->|\b(?:and then|after that|afterwards|then|and|finally)\b)"
_JOINTS = re.compile(rf"((?:\s*{_JOINT})+\s*)", re.IGNORECASE)
_COURTESY = r"please|kindly|thanks|thank you|now|first|next|robot|(?:can|could|would|will) you"
_PADDING = re.compile(rf"^(?:(?:{_COURTESY})\b ?)+|^\d$|(?: (?:please|now|for me))+$")
_OFTEN = (
    rf"(?P<n>{NUMBER}) (?P<more>more )?times(?: in a row| over| in all| in total)?"
    r"|(?P<twice>twice|thrice)|forever|indefinitely|continuously|repeatedly|over and over"
    r"|(?:until|till) (?:i (?:say|tell you to) stop|i stop you|further notice"
    r"|(?:you are )?(?:stopped|told to stop))"
)
_RUN_OUT = r"(?:until|till) .*(?:empty|gone|used up|no.* left|runs? out.*)"
_AGAIN = (
    r"(?:repeat|do|keep doing|keep repeating) (?:this|that|it|all (?:of )?that|the (?:cycle|steps))"
    r"|repeat|keep going|carry on|continue|loop"
)
_SCOPED = re.compile(r"(?i)\b(?:if|unless|otherwise|else|before|after|while|when|once|instead)\b")
_PRONOUN = re.compile(r"(?i)\b(?:it|them|there)\b")
_STARTS = re.compile(r"(?i)start|run|cycle|go\b")
_ENDS = re.compile(r"(?i)ready|idle|done|finish|complete")


class Sentences:
    def __init__(self, controls: dict[str, list[str]], world: World) -> None:
        self._controls, self._world = controls, world

    def read_all(self, orders: Sequence[GoalReport]) -> list[GoalReport]:
        """Each repetition still covers what it did."""
        parts = [self._read(order) if is_words(order) else [order] for order in orders]
        for index, order in enumerate(orders):
            if order.relation == REPEAT and order.amount:
                covered = parts[index + 1 : index + 1 + int(order.amount)]
                parts[index] = [replace(order, amount=sum(map(len, covered)))]
        return _answered([order for own in parts for order in own])

    def _read(self, order: GoalReport) -> list[GoalReport]:
        orders, words = self._split(order.text)
        if not orders:
            *opened, text = self._in_machine(order.text) or [order]
            return _repeated([*opened, replace(order, text=text.text, count=1)], order.count)
        orders += self._in_machine(words)
        scoped = [own.text for own in orders if is_words(own) and _SCOPED.search(own.text)]
        if scoped and sum(own.relation != REPEAT for own in orders) > 1:
            why = f"I cannot tell how much depends on '{scoped[0]}'. What should I do, in order?"
            raise Question(why, is_unread=True)
        if orders[0].relation == REPEAT and not orders[0].amount:  # it was said first
            orders = _repeated(orders[1:], orders[0].count) or [order]
        return _repeated(orders, order.count)

    def _split(self, text: str) -> tuple[list[GoalReport], str]:
        """The orders up to the last clause that is read here, and the words after it."""
        robot = self._world.robot
        signals, names = (robot.signals(), robot.names()) if self._controls else ([], [])
        clauses = Clauses(self._controls, signals, self._world.machines, names)
        pieces = ["", *_JOINTS.split(text)]
        orders: list[GoalReport] = []
        words: list[str] = []  # joints and clauses, in turn
        for joint, piece in zip(pieces[::2], pieces[1::2], strict=True):
            clause = _PADDING.sub("", plain(re.sub(r"(\d)\.(\d)", r"\1p\2", piece)))
            if not words and (not clause or (orders and clauses.amend(clause, orders))):
                continue
            if count := _repetition(clause):
                orders = _repeated([*orders, *self._in_machine("".join(words[1:]))], count)
            elif (own := clauses.read(clause, not words)) is not None:
                orders += [*self._in_machine("".join(words[1:])), *own]
            elif found := re.search(rf"(?i)\s+(?:{_OFTEN})\s*$", piece):
                head = piece[: found.start()]
                if words and _PRONOUN.search(head):  # as in "take one and pack it, twice"
                    head, words = "".join([*words[1:], joint, head]), []
                own = clauses.read(_PADDING.sub("", plain(head)), not words)
                orders += self._in_machine("".join(words[1:]))
                orders += _repeated(own or self._in_machine(head), _count(found))
            else:
                words += [joint, piece]
                continue
            words = []
        return orders, "".join(words[1:])

    def _in_machine(self, text: str) -> list[GoalReport]:
        """Words about a chuck need its machine open."""
        before = []
        for machine in (own for own in self._world.machines if own.chuck):
            names, chuck = "|".join([machine.name, *machine.synonyms]), machine.chuck
            within = rf"(?i)\b(in|into|inside|from|out of) the (?:{names})\b(?!(?:'s)? {chuck})"
            text = re.sub(within, rf"\1 the {chuck}", text)
            before += opening(machine) * (f" {chuck} " in f" {plain(text)} ")
        return [*before, GoalReport(text)] if text.strip() else []


def _repetition(clause: str) -> int:
    """How often in all, if the clause says only that."""
    if found := re.fullmatch(rf"(?:(?:{_AGAIN}) )?(?:{_OFTEN})", clause):
        return _count(found)
    if re.fullmatch(rf"(?:{_AGAIN}) {_RUN_OUT}|repeat|keep going", clause):
        return ALL
    return 2 if re.fullmatch(rf"(?:{_AGAIN}) (?:again|once|once more)", clause) else 0


def _count(found: re.Match[str]) -> int:
    if found["twice"]:
        return 2 if found["twice"].casefold() == "twice" else 3
    return number(found["n"]) + bool(found["more"]) if found["n"] else ALL


def _repeated(orders: list[GoalReport], count: int) -> list[GoalReport]:
    if count == 1:
        return orders
    if len(orders) == 1 and orders[0].relation in CYCLES and orders[0].count == 1:
        return [replace(orders[0], count=count)]
    return [GoalReport("again", REPEAT, count=count, amount=len(orders)), *orders]


def _answered(orders: list[GoalReport]) -> list[GoalReport]:
    """A signal that is awaited just after a setting may not have reacted yet."""
    own = orders[:1]
    for before, order in pairwise(orders):
        if before.relation in SETTINGS and order.relation.startswith("awaited"):
            is_start = before.relation != "set off" and _STARTS.search(before.part)
            is_end = (order.relation == "awaited on") == bool(_ENDS.search(order.part))
            way = "answered" if is_start and is_end else "settled"
            order = replace(order, relation=order.relation.replace("awaited", way))
        own.append(order)
    return own
