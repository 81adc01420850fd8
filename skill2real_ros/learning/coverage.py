"""The part of a memory on which an episode depended. Memories that share it end that one alike."""

import ast
from collections.abc import Iterable
from functools import lru_cache

from skill2real_ros.core.files import sha256
from skill2real_ros.executor.program import assemble
from skill2real_ros.memory.memory import Memory


def footprint(memory: Memory, functions: Iterable[str], knowing: bool = True) -> str:
    """A hash of the functions that ran, and of every constant and class that they could read.

    A new entry of knowledge would run in every episode, so with `knowing` their names count too.
    """
    imports, known, definitions, linked = _definitions(tuple(memory.files.items()))
    needed: dict[str, str] = {}
    waiting = [linked.get(label, label) for label in functions]
    while waiting:
        name = waiting.pop()
        if name not in needed:
            needed[name], uses = definitions.get(name, ("", []))
            waiting += uses
    return sha256(repr(([*imports, *known * knowing], sorted(needed.items()))))


@lru_cache(maxsize=64)
def _definitions(
    files: tuple[tuple[str, str], ...],
) -> tuple[list[str], list[str], dict[str, tuple[str, list[str]]], dict[str, str]]:
    """Imports, knowledge, each name's code with the names that it brings, and each label's name."""
    program = assemble(memory := Memory(dict(files)))
    body = ast.parse(program.source).body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    imports, definitions = set(), {}
    for node in body:
        match node:
            case ast.Import() | ast.ImportFrom():
                imports.add(ast.dump(node))
            case ast.FunctionDef(name):
                # A function that it calls while it runs is traced. One in a default is not.
                direct = [n for n in _names(node) if n not in functions]
                early = [n for part in (node.args, *node.decorator_list) for n in _names(part)]
                definitions[name] = ast.dump(node), direct + early
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                definitions[name] = ast.dump(node), _names(node)
    # Calls made while loading are not traced, so there every function that is named counts.
    untraced = {n for name, (_, uses) in definitions.items() for n in uses if n in functions}
    waiting = list(untraced)
    while waiting:
        function = functions[name := waiting.pop()]
        definitions[name] = definitions[name][0], _names(function)
        called = {n for n in _names(function) if n in functions} - untraced
        untraced |= called
        waiting += called
    known = [" ".join([e, *(memory.entries[e].card.only_with or [])]) for e in program.knowing]
    return sorted(imports), known, definitions, program.linked


def _names(node: ast.AST) -> list[str]:
    return [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
