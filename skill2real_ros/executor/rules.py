"""The rules of form for an entry, where a type checker has none."""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping

from skill2real_ros.executor.bridge import ERRORS, MAX_DIGITS, TOO_LONG
from skill2real_ros.memory.entry import Entry
from skill2real_ros.memory.module import API, LIBRARY, Module, Symbol, import_line
from skill2real_ros.memory.syntax import PACKAGE, is_linked

FORBIDDEN = ("open", "eval", "exec", "compile", "getattr", "setattr", "__import__")
_IMPORTS = (
    f"skills may import only {', '.join(LIBRARY)}, and names from {PACKAGE} and from other "
    "entries, as in `from .pick import pick` or `from ..cerebellum.pick import pick`"
)
Faults = Iterator[tuple[ast.AST, str]]


def faults(entry: Entry, modules: Mapping[str, Module], shared: Mapping[str, Symbol]) -> Faults:
    """`modules` are all of the memory's, and `shared` says where a missing name is to be had."""
    module = modules[f"{entry.layer}.{entry.name}"]
    yield from _form(module)
    yield from _definitions(entry, module)
    yield from _uses(entry, module, shared)
    yield from _imports(entry, module, modules)


def is_error(symbol: Symbol) -> bool:
    return symbol.module == PACKAGE and symbol.name in ERRORS


def error_tests(module: Module) -> Iterator[tuple[ast.ExceptHandler | ast.Call, ast.expr]]:
    """Each `except` and `isinstance`, with the types that it tests for."""
    for node in module.nodes:
        match node:
            case ast.ExceptHandler(ast.expr() as kinds):
                yield node, kinds
            case ast.Call(ast.Name("isinstance"), [_, kinds]):
                yield node, kinds


def members(kinds: ast.expr) -> list[ast.expr]:
    """Of a tuple or a union."""
    match kinds:
        case ast.Tuple(items):
            return [member for item in items for member in members(item)]
        case ast.BinOp(left, ast.BitOr(), right):
            return members(left) + members(right)
    return [kinds]


def declared_parameter(statement: ast.AST, module: Module) -> ast.Call | None:
    """The call in `NAME: float = parameter("NAME")`."""
    match statement:
        case ast.AnnAssign(
            ast.Name(name), _, ast.Call(ast.Name(reader), [ast.Constant(given)], []) as call
        ) if given == name and module.bindings.get(reader) == (PACKAGE, "parameter"):
            return call
    return None


def _form(module: Module) -> Faults:
    definitions = {statement for _, statement in module.definitions}
    for statement in module.tree.body:
        match statement:
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                pass
            case ast.If(ast.Name("TYPE_CHECKING"), body, []) if all(map(is_linked, body)):
                pass
            case _ if statement not in definitions:
                yield statement, "only definitions may stand outside functions"
    lambdas = [node.args for node in module.nodes if isinstance(node, ast.Lambda)]
    untyped = {parameter for spec in lambdas for parameter in ast.iter_child_nodes(spec)}
    for node in module.nodes:
        match node:
            case ast.arg(name, None) if name != "self" and node not in untyped:
                # The type checker cannot follow calls made through such a parameter.
                yield node, f"parameter {name} needs a type annotation"
            case ast.FunctionDef(name, returns=None):
                yield node, f"{name} needs a return annotation"
            case ast.Name(name) if name in FORBIDDEN or re.match("_.", name):
                yield node, f"skills may not use {name}"
            case ast.Name("robot", ast.Store()) | ast.arg("robot"):
                yield node, "the name robot is taken"
            case ast.Constant(int(number)) if number >= TOO_LONG:
                yield node, f"an integer may have {MAX_DIGITS:,} digits"
            case ast.Import(names) if any(alias.name not in LIBRARY for alias in names):
                yield node, _IMPORTS
            case ast.ImportFrom("__future__", [ast.alias("annotations", None)], 0):
                pass
            case ast.ImportFrom(source) if source not in LIBRARY and not is_linked(node):
                yield node, _IMPORTS


def _definitions(entry: Entry, module: Module) -> Faults:
    defined: dict[str, ast.stmt] = {}
    for name, statement in module.definitions:
        if name.startswith("_"):
            yield statement, f"{name} may not start with an underscore"
        if name in defined:
            yield statement, f"{name} is defined twice"
        if (name in entry.card.parameters) != bool(declared_parameter(statement, module)):
            kind = entry.card.parameters.get(name)
            yield statement, _declare(name, entry) if kind else f"the card has no parameter {name}"
        defined[name] = statement
    if not isinstance(defined.get(entry.name), ast.FunctionDef):
        yield module.tree, f"it must define a function named {entry.name}"
    for name in entry.card.parameters:
        if name not in defined:
            yield module.tree, _declare(name, entry)


def _declare(name: str, entry: Entry) -> str:
    line = f'{name}: {entry.card.parameters[name].kind.__name__} = parameter("{name}")'
    return f"{name} is a parameter of the card, to be declared as `{line}`"


def _uses(entry: Entry, module: Module, shared: Mapping[str, Symbol]) -> Faults:
    bindings, assigned = module.bindings, module.assigned
    tested = {member for _, kinds in error_tests(module) for member in members(kinds)}
    for use in module.references:
        if not (symbol := bindings.get(use.name)):
            if use.name in assigned or hasattr(builtins, use.name):
                continue
            known = shared.get(use.name)
            remedy = f"; add `{import_line(use.name, known, entry.layer)}`" if known else ""
            yield use.node, f"{use.name} is neither defined nor imported here{remedy}"
        elif entry.layer == "cerebellum" and symbol.module.startswith("brain."):
            yield use.node, f"the cerebellum may not use {use.name}, which is the brain's"
        elif symbol == (PACKAGE, "parameter") and not declared_parameter(use.statement, module):
            yield use.node, 'a parameter is declared as `NAME: float = parameter("NAME")`'
        elif is_error(symbol) and not use.in_annotation and use.node not in tested:
            why = "stands only in `except`, `isinstance` and annotations; raise with `fail`"
            yield use.node, f"{use.name} {why}"


def _imports(entry: Entry, module: Module, modules: Mapping[str, Module]) -> Faults:
    bindings = module.bindings
    for item in module.imports:
        source, name = item.symbol
        if item.name.startswith("_"):
            yield item.statement, f"{item.name} may not start with an underscore"
        if not is_linked(item.statement):
            continue
        level = getattr(item.statement, "level", 0)
        if level > 2 or name == "*" or not getattr(item.statement, "module", None):
            yield item.statement, _IMPORTS
        elif level and source not in modules:
            yield item.statement, f"there is no entry {source}"
        elif name not in (dict(modules[source].definitions) if level else API):
            yield item.statement, f"{source} defines no {name} for skills"
        elif entry.layer == "cerebellum" and source.startswith("brain."):
            yield item.statement, f"the cerebellum may not use {name}, which is the brain's"
        elif bindings[item.name] != item.symbol:
            yield item.statement, f"{item.name} is imported, and also means something else here"
