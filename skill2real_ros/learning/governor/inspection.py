"""The Governor's objections that come from reading a candidate's text."""

import ast
from collections.abc import Collection

from skill2real_ros.executor.program import assemble
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.module import Symbol
from skill2real_ros.skill.card import Value


def hidden_tuning(parent: Memory, candidate: Memory) -> str:
    """A refactoring may move a value between code, cards and names, but may not bring a new one."""
    before, after = _parameters(parent), _parameters(candidate)
    written = _literals(parent)
    freed = {key: value for key, value in before.items() if key not in after}
    for (entry, name), value in after.items():
        moved = {old for (_, called), old in freed.items() if called == name}
        kept = {before[entry, name]} if (entry, name) in before else moved
        if value not in (kept or {*freed.values(), *written}):
            return f"not a refactoring: it sets {name} to {value}, which needs a gain"
    known = written | set(before.values()) | {0, 1}
    new = sorted(value for value in _literals(candidate) - known if not isinstance(value, str))
    return f"not a refactoring: it brings in the number {new[0]}, which needs a gain" if new else ""


def never_ran(parent: Memory, candidate: Memory, ran: Collection[str]) -> str:
    """A changed function must have run. So must one that reads a changed constant or class.

    To move a definition to another entry does not change it, or those that use it.
    """
    before, after = assemble(parent).definitions, assemble(candidate).definitions
    left = {symbol.name: symbol for symbol in before if symbol not in after}

    def formerly(symbol: Symbol) -> Symbol:
        return left.get(symbol.name, symbol) if symbol in after and symbol not in before else symbol

    functions = {s: each for s, each in after.items() if isinstance(each.node, ast.FunctionDef)}
    for symbol, new in after.items():
        old, uses = before.get(formerly(symbol)), {n: formerly(s) for n, s in new.uses.items()}
        if old and (old.text, old.uses) == (new.text, uses):
            continue
        readers = {each.label for each in functions.values() if symbol in each.uses.values()}
        users = {new.label} if symbol in functions else readers
        if users and users.isdisjoint(ran):
            return f"untested: {new.label} changed, and validation never ran it"
    return ""


def _parameters(memory: Memory) -> dict[tuple[str, str], Value]:
    return {
        (entry.name, name): parameter.value
        for entry in memory.entries.values()
        for name, parameter in entry.card.parameters.items()
    }


def _literals(memory: Memory) -> set[Value]:
    nodes = (node for entry in memory.entries.values() for node in ast.walk(ast.parse(entry.code)))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, int | float | str)}
