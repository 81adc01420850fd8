"""Python's scopes, and edits to source that keep its comments and the number of every line."""

import ast
import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

# For each node, what stands in its place: texts, and nodes from within it.
# For a function or a class, that is the place of its name.
Edits = Mapping[ast.AST, Sequence[str | ast.AST]]
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
PACKAGE = "skill2real_ros.skill"


@dataclass(frozen=True)
class Reference:
    """A use of a name that no enclosing function binds."""

    name: str
    node: ast.Name | ast.Constant | ast.Global  # a Constant is a quoted annotation
    statement: ast.stmt  # of the module
    function: ast.FunctionDef | None  # the outermost in whose body it stands
    in_annotation: bool

    @property
    def on_loading(self) -> bool:
        return not self.function and not self.in_annotation


@dataclass(frozen=True)
class _Scope:
    names: frozenset[str] = frozenset()  # that are local
    inherited: frozenset[str] = frozenset()  # by a function within it, which skips a class's
    function: ast.FunctionDef | None = None
    in_annotation: bool = False


def is_linked(node: ast.AST) -> bool:
    """Whether it is an import that the loader links, which then holds for the whole module."""
    return isinstance(node, ast.ImportFrom) and (node.level > 0 or node.module == PACKAGE)


def references(tree: ast.Module) -> Iterator[Reference]:
    for statement in tree.body:
        waiting: list[tuple[ast.AST, _Scope]] = [(statement, _Scope())]
        while waiting:
            node, scope = waiting.pop()
            if isinstance(node, ast.Name | ast.Constant | ast.Global):
                for name in _names(node, scope.in_annotation):
                    if name not in scope.names:
                        yield Reference(name, node, statement, scope.function, scope.in_annotation)
            waiting += reversed(list(_children(node, scope)))


def _names(node: ast.Name | ast.Constant | ast.Global, in_annotation: bool) -> list[str]:
    if not isinstance(node, ast.Constant):
        return [node.id] if isinstance(node, ast.Name) else node.names
    if in_annotation and isinstance(node.value, str):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # the checker says so
            quoted = ast.walk(ast.parse(node.value.strip(), mode="eval"))
            return [part.id for part in quoted if isinstance(part, ast.Name)]
    return []


def _children(node: ast.AST, outer: _Scope) -> Iterator[tuple[ast.AST, _Scope]]:
    inner = outer
    if isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef)):
        bound, declared_global = _bindings(node)
        names = (outer.inherited | bound) - declared_global
        inherited = outer.inherited if isinstance(node, ast.ClassDef) else names
        function = outer.function or (node if isinstance(node, ast.FunctionDef) else None)
        inner = _Scope(names, inherited, function)
    if isinstance(node, _COMPREHENSIONS):
        first = node.generators[0]
        yield first.iter, outer
        parts = [*ast.iter_child_nodes(node), *first.ifs]
        yield from ((part, inner) for part in parts if part is not first)
        return
    is_literal = isinstance(node, ast.Subscript) and outer.in_annotation
    if is_literal and re.match(r"(\w+\.)?Literal\[", ast.unparse(node)):
        yield next(ast.iter_child_nodes(node)), outer
        return
    for field, value in ast.iter_fields(node):
        scope = inner if field == "body" else outer
        if field in ("annotation", "returns"):
            scope = replace(outer, in_annotation=True)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield child, scope


def _bindings(scope: ast.AST) -> tuple[set[str], set[str]]:
    """The names that a scope binds, and those that it declares global."""
    bound, declared = set(), set()
    waiting: list[ast.AST] = []
    if isinstance(scope, _COMPREHENSIONS):
        waiting += [generator.target for generator in scope.generators]
    elif isinstance(scope, (*_FUNCTIONS, ast.ClassDef)):
        waiting += scope.body if isinstance(scope.body, list) else [scope.body]
    if isinstance(scope, _FUNCTIONS):
        bound = {a.arg for a in ast.iter_child_nodes(scope.args) if isinstance(a, ast.arg)}
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                bound.add(name)
                continue
            case ast.Lambda() | ast.ImportFrom() if isinstance(node, ast.Lambda) or is_linked(node):
                continue
            case ast.comprehension(_, iterable, conditions):
                waiting += [iterable, *conditions]
                continue
            case ast.Name(name, ast.Store() | ast.Del()):
                bound.add(name)
            case ast.alias(name, alias):
                bound.add(alias or name)
            case ast.ExceptHandler(name=str(name)) | ast.MatchMapping(rest=str(name)):
                bound.add(name)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                bound.add(name)
            case ast.Global(names):
                declared.update(names)
        waiting += ast.iter_child_nodes(node)
    return bound, declared


def edited(code: str, tree: ast.Module, edits: Edits) -> str:
    return _Editor(code, edits).within(tree, 0, len(code.encode())) if edits else code


class _Editor:
    def __init__(self, code: str, edits: Edits) -> None:
        self._code, self._edits = code.encode(), edits
        self._lines = [0, *(newline.end() for newline in re.finditer(b"\n", self._code))]

    def within(self, node: ast.AST, start: int, end: int) -> str:
        parts = []
        for (first, last), inner in sorted(
            ((self._span(n), n) for n in self._outermost(node)), key=lambda pair: pair[0]
        ):
            parts += [self._code[start:first].decode(), self._text(inner)]
            start = last
        return "".join([*parts, self._code[start:end].decode()])

    def _outermost(self, node: ast.AST) -> Iterator[ast.AST]:
        waiting = list(ast.iter_child_nodes(node))
        while waiting:
            node = waiting.pop()
            is_string = isinstance(node, ast.JoinedStr)
            if node in self._edits or (is_string and any(n in self._edits for n in ast.walk(node))):
                yield node
                if not isinstance(node, ast.FunctionDef | ast.ClassDef):
                    continue
            waiting += ast.iter_child_nodes(node)

    def _span(self, node: ast.AST) -> tuple[int, int]:
        assert isinstance(node, ast.stmt | ast.expr) and node.end_lineno and node.end_col_offset
        start = self._lines[node.lineno - 1] + node.col_offset
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            name = re.compile(rb"\w+[\s\\]+([^\s\\(:]+)").match(self._code, start)
            assert name
            return name.span(1)
        return start, self._lines[node.end_lineno - 1] + node.end_col_offset

    def _text(self, node: ast.AST) -> str:
        start, end = self._span(node)
        if node not in self._edits and not isinstance(node, ast.JoinedStr):
            return self.within(node, start, end)
        text = ""
        for piece in self._edits.get(node) or [self._unparsed(node)]:
            if isinstance(piece, ast.AST):
                above = self._code.count(b"\n", start, self._span(piece)[0])
                text += "\n" * (above - text.count("\n"))
            text += piece if isinstance(piece, str) else self._text(piece)
        if not (lines := self._code.count(b"\n", start, end)):
            return text
        padding = "\n" * (lines - text.count("\n"))
        return text + padding if isinstance(node, ast.stmt) else f"({text}{padding})"

    def _unparsed(self, node: ast.AST) -> str:
        """Before Python 3.12, the positions within an f-string cannot be trusted."""
        if node in self._edits:
            pieces = self._edits[node]
            return "".join(p if isinstance(p, str) else self._unparsed(p) for p in pieces)
        stand_ins = {id(n): ast.Name(self._unparsed(n)) for n in ast.walk(node) if n in self._edits}
        return ast.unparse(copy.deepcopy(node, stand_ins))
