"""An entry's code as a module: what it defines, imports and uses."""

import ast
import importlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from skill2real_ros import skill
from skill2real_ros.memory.entry import Entry, invalid_memory
from skill2real_ros.memory.syntax import PACKAGE, Reference, is_linked, references

LIBRARY = ("collections", "dataclasses", "itertools", "json", "math", "re", "typing")
API = frozenset(skill.__all__) - {"FakeRobot"}


class Symbol(NamedTuple):
    module: str  # an entry's is LAYER.NAME
    name: str  # empty for the module itself


# What the sandbox's own code has bound before any entry loads.
AMBIENT = {
    "math": Symbol("math", ""),
    "dataclass": Symbol("dataclasses", "dataclass"),
    **{name: Symbol("typing", name) for name in ("Literal", "NoReturn", "Protocol")},
    **{name: Symbol(PACKAGE, name) for name in sorted(API)},
}


@dataclass(frozen=True)
class Import:
    name: str  # that it binds
    symbol: Symbol
    statement: ast.stmt


@dataclass(frozen=True, eq=False)
class Module:
    name: str  # LAYER.NAME
    tree: ast.Module
    definitions: list[tuple[str, ast.stmt]]
    imports: list[Import]  # but for a function's own of the standard library
    references: list[Reference]

    @property
    def is_bare(self) -> bool:
        """As in format 1, it imports nothing from the API or from another entry."""
        return not any(is_linked(item.statement) for item in self.imports)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def assigned(self) -> set[str]:
        """The global names that it gives a value, even within a function."""
        names = (use.node for use in self.references if isinstance(use.node, ast.Name))
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}

    @cached_property
    def bindings(self) -> dict[str, Symbol]:
        own = {name: Symbol(self.name, name) for name, _ in self.definitions}
        return {item.name: item.symbol for item in self.imports} | own


def module_of(entry: Entry) -> Module:
    return _parsed(entry.layer, entry.name, entry.code)


@lru_cache(maxsize=1024)
def _parsed(layer: str, name: str, code: str) -> Module:
    path = f"{layer}/{name}.py"
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise invalid_memory(f"{path}:{line}: {reason}") from None
    except (RecursionError, MemoryError):  # the parser's own stack
        raise invalid_memory(f"{path}: nested too deeply") from None
    definitions: list[tuple[str, ast.stmt]] = []
    for node in tree.body:
        match node:
            case ast.FunctionDef(defined) | ast.ClassDef(defined):
                definitions.append((defined, node))
            case ast.Assign([ast.Name(defined)]) | ast.AnnAssign(ast.Name(defined)):
                definitions.append((defined, node))
    used, outermost = list(references(tree)), set(tree.body)
    imports = [
        item
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom) and (node in outermost or is_linked(node))
        for item in _imports(node, layer)
    ]
    return Module(f"{layer}.{name}", tree, definitions, imports, used)


def _imports(node: ast.Import | ast.ImportFrom, layer: str) -> list[Import]:
    if isinstance(node, ast.Import):
        return [Import(a.asname or a.name, Symbol(a.name, ""), node) for a in node.names]
    module = f"{layer}.{node.module}" if node.level == 1 else node.module or ""
    names = [(alias.asname or alias.name, alias.name) for alias in node.names]
    if names == [("*", "*")] and module in LIBRARY:
        library = importlib.import_module(module)
        public = getattr(library, "__all__", dir(library))
        names = [(name, name) for name in public if not name.startswith("_")]
    return [Import(bound, Symbol(module, name), node) for bound, name in names]


def import_line(name: str, symbol: Symbol, layer: str = "") -> str:
    """The statement by which an entry of `layer` binds a symbol to a name."""
    alias = "" if name == (symbol.name or symbol.module) else f" as {name}"
    if not symbol.name:
        return f"import {symbol.module}{alias}"
    return f"from {relative(symbol.module, layer)} import {symbol.name}{alias}"


def relative(module: str, layer: str) -> str:
    if module in (PACKAGE, *LIBRARY):
        return module
    return module.removeprefix(layer) if module.startswith(f"{layer}.") else f"..{module}"
