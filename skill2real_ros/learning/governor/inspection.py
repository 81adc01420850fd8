"""The Governor's objections that come from reading a candidate's text."""

import ast
from collections.abc import Collection

from skill2real_ros.executor.program import assemble
from skill2real_ros.memory.entry import Value
from skill2real_ros.memory.memory import Memory


def hidden_tuning(parent: Memory, candidate: Memory) -> str:
    """A refactoring may move a value between code, cards and names, but may not bring a new one."""
    before, after = _parameters(parent), _parameters(candidate)
    written = _literals(parent)
    freed = {value for name, value in before.items() if name not in after}
    for name, value in after.items():
        if value != before[name] if name in before else value not in freed | written:
            return f"not a refactoring: it sets {name} to {value}, which needs a gain"
    known = written | set(before.values()) | {0, 1}
    new = sorted(value for value in _literals(candidate) - known if not isinstance(value, str))
    return f"not a refactoring: it brings in the number {new[0]}, which needs a gain" if new else ""


def never_ran(parent: Memory, candidate: Memory, ran: Collection[str]) -> str:
    """A changed function must have run. So must one that reads a changed constant or class."""
    before, after = _definitions(parent), _definitions(candidate)
    for name, node in after.items():
        if name in before and ast.dump(before[name]) == ast.dump(node):
            continue
        users = {name} if isinstance(node, ast.FunctionDef) else _readers(name, after)
        if users and users.isdisjoint(ran):
            return f"untested: {name} changed, and validation never ran it"
    return ""


def _parameters(memory: Memory) -> dict[str, Value]:
    cards = (entry.card for entry in memory.entries.values())
    return {name: parameter.value for card in cards for name, parameter in card.parameters.items()}


def _literals(memory: Memory) -> set[Value]:
    nodes = (node for entry in memory.entries.values() for node in ast.walk(ast.parse(entry.code)))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, int | float | str)}


def _definitions(memory: Memory) -> dict[str, ast.stmt]:
    """Parameters included."""
    found: dict[str, ast.stmt] = {}
    for node in ast.parse(assemble(memory).source).body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                found[name] = node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                found[name] = node
    return found


def _readers(name: str, definitions: dict[str, ast.stmt]) -> set[str]:
    return {
        function
        for function, node in definitions.items()
        if isinstance(node, ast.FunctionDef)
        and any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))
    }
