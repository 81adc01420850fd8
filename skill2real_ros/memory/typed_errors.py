"""The migration's other step: errors by type, wherever that provably means what the text did."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.entry import Entry
from skill2real_ros.memory.module import module_of
from skill2real_ros.memory.syntax import edited
from skill2real_ros.skill.errors import CODES

_RELIED_ON = {"SkillError", *CODES, "RuntimeError", "str", "isinstance"}


def with_typed_errors(entries: Collection[Entry]) -> list[Entry]:
    """Unchanged if an entry makes errors of its own, whose text may be anything."""
    if not all(map(_only_catches, entries)):
        return list(entries)
    return [replace(entry, code=_typed(entry)) for entry in entries]


def _only_catches(entry: Entry) -> bool:
    module = module_of(entry)
    nodes = module.nodes
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    stored |= {n.arg for n in nodes if isinstance(n, ast.arg)} | dict(module.definitions).keys()
    raises = any(isinstance(node, ast.Raise) and node.exc for node in nodes)
    return not raises and stored.isdisjoint(_RELIED_ON)


def _typed(entry: Entry) -> str:
    module = module_of(entry)
    edits: dict[ast.AST, Sequence[str]] = {}
    for handler in module.nodes:
        match handler:
            case ast.ExceptHandler(ast.Name("RuntimeError") as kind, name):
                edits[kind] = ["SkillError"]
                inner = list(ast.walk(handler))
                names = (node for node in inner if isinstance(node, ast.Name) and node.id == name)
                is_rebound = any(not isinstance(node.ctx, ast.Load) for node in names) or any(
                    isinstance(node, ast.arg) and node.arg == name for node in inner
                )
                if name and not is_rebound:
                    edits |= {node: [text] for node, text in _readings(inner, name)}
    return edited(entry.code, module.tree, edits)


def _readings(nodes: list[ast.AST], error: str) -> Iterator[tuple[ast.AST, str]]:
    text = f"str({error})"
    tests = {node.test for node in nodes if isinstance(node, ast.If | ast.IfExp)}
    tests |= {n.operand for n in nodes if isinstance(n, ast.UnaryOp) and isinstance(n.op, ast.Not)}
    for node in nodes:
        prefixes: list[object] = []
        match node:
            case ast.Subscript() if ast.unparse(node) == f"{text}.partition(': ')[2]":
                yield node, f"{error}.message"
            case ast.Subscript() if ast.unparse(node) == f"{text}.partition(': ')[0]":
                yield node, f"{error}.code"
            case ast.Call(call, [given], []) if ast.unparse(call) == f"{text}.startswith":
                options = given.elts if isinstance(given, ast.Tuple) else [given]
                prefixes = [o.value if isinstance(o, ast.Constant) else None for o in options]
            case ast.Call(call, [ast.Constant(str(pattern)), subject], []) if node in tests:
                if (ast.unparse(call), ast.unparse(subject)) == ("re.match", text):
                    prefixes = [*pattern.split("|")]
        if kinds := _types_of(prefixes):
            listed = kinds[0] if len(kinds) == 1 else f"({', '.join(kinds)})"
            yield node, f"isinstance({error}, {listed})"


def _types_of(prefixes: list[object]) -> list[str]:
    """The types that catch exactly the errors whose text starts so, if there are such."""
    codes = set()
    for prefix in prefixes:
        if not isinstance(prefix, str) or not re.fullmatch("[a-z_]{4,}(: ?)?", prefix):
            return []
        if not (found := {c.label for c in ErrorCode if f"{c.label}: ".startswith(prefix)}):
            return []
        codes |= found
    kinds = []
    for kind, own in sorted(CODES.items(), key=lambda pair: -len(pair[1])):
        if codes.issuperset(own):
            kinds.append(kind)
            codes -= set(own)
    return [] if codes else sorted(kinds)
