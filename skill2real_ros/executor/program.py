"""A memory's entries as one program, and the rules of form that a type checker does not cover."""

import ast
import inspect
import re
from dataclasses import dataclass
from functools import cache

from skill2real_ros.core import protocol, types
from skill2real_ros.executor.bridge import MAX_DIGITS, TOO_LONG
from skill2real_ros.memory.entry import Entry
from skill2real_ros.memory.memory import Memory, invalid_memory

SCRIPT = "memory.py"
_MODULES = ("collections", "dataclasses", "itertools", "json", "math", "re", "typing")
_FORBIDDEN = ("open", "eval", "exec", "compile", "getattr", "setattr", "__import__")
HOST_STUBS = """
robot: Robot
def fail(message: str) -> NoReturn: ...
def not_understood(message: str) -> NoReturn: ...
def report_fate(thing: Detection, place: str, why: str = "") -> None: ...
"""
# Younger than the first API, so a stored memory may have its own by these names.
_YIELDING = {"ArmInfo", "Purchase", "report_fate"}


@dataclass(frozen=True)
class Program:
    source: str
    runnable: str  # the same lines, with each entry's `robot` saying which entry it serves
    origins: list[str]  # for each line of the source, the file and line that it came from
    functions: dict[str, ast.FunctionDef]
    owners: dict[str, Entry]  # for each top-level name

    def relocate(self, message: str) -> str:
        """Point a message's line numbers at the entries' own files."""
        pattern = rf"{re.escape(SCRIPT)}:(\d+)(:\d+)?"
        return re.sub(pattern, lambda match: self.origins[int(match[1]) - 1], message)

    def signature(self, name: str) -> str:
        function = self.functions[name]
        assert function.returns is not None
        return f"{name}({ast.unparse(function.args)}) -> {ast.unparse(function.returns)}"


def assemble(memory: Memory) -> Program:
    lines, runnable, origins = [], [], []
    functions: dict[str, ast.FunctionDef] = {}
    owners: dict[str, Entry] = {}
    trees = {name: _parse(entry) for name, entry in memory.entries.items()}
    for entry in memory.entries.values():
        for name, parameter in entry.card.parameters.items():
            lines.append(f"{name}: {parameter.kind.__name__} = {parameter.kind(parameter.value)!r}")
            runnable.append(lines[-1])
            origins.append(entry.card_path)
        code = entry.code.split("\n")
        lines += code
        runnable += _sign_calls(entry, trees[entry.name])
        origins += [f"{entry.code_path}:{number + 1}" for number in range(len(code))]

        body = trees[entry.name].body
        own = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        if entry.name not in own:
            raise invalid_memory(f"{entry.code_path} must define a function named {entry.name}")
        functions |= own
        for name in [*entry.card.parameters, *_defined(entry, body)]:
            if name.startswith("_"):
                raise invalid_memory(f"{entry.code_path}: {name} may not start with an underscore")
            if name in owners or name in host_names():
                other = owners[name].code_path if name in owners else "the robot API"
                raise invalid_memory(f"{entry.code_path} defines {name}, and so does {other}")
            owners[name] = entry
    for entry in memory.entries.values():
        _check_references(entry, trees[entry.name], owners)
    runnable += [f"_robot_{name} = Robot({name!r})" for name in memory.entries]
    return Program("\n".join(lines), "\n".join(runnable), origins, functions, owners)


@cache
def stubs() -> str:
    """What skills are type-checked against, taken from the API's own source."""
    classes = [
        node
        for module in (types, protocol)
        for node in ast.parse(inspect.getsource(module)).body
        if isinstance(node, ast.ClassDef)
    ]
    for node in ast.walk(ast.Module(list(classes), [])):
        if isinstance(node, ast.FunctionDef):
            node.body = [ast.Expr(ast.Constant(...))]
    header = "from dataclasses import dataclass\nfrom typing import Literal, NoReturn, Protocol\n"
    return header + "\n".join(map(ast.unparse, classes)) + HOST_STUBS


@cache
def host_names() -> set[str]:
    body = ast.parse(stubs()).body
    names = {n.name for n in body if isinstance(n, ast.ClassDef | ast.FunctionDef)}
    return {"robot"} | names - _YIELDING


def local_names(tree: ast.Module) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)} | {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _parse(entry: Entry) -> ast.Module:
    try:
        return ast.parse(entry.code)
    except (SyntaxError, ValueError) as error:
        line, reason = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise invalid_memory(f"{entry.code_path}:{line}: {reason}") from None
    except (RecursionError, MemoryError):  # the parser's own stack
        raise invalid_memory(f"{entry.code_path}: nested too deeply") from None


def _sign_calls(entry: Entry, tree: ast.Module) -> list[str]:
    """Tracing callers at run time would take `finally`, through which Monty loses tracebacks."""
    code = entry.code.encode()
    starts = [0, *(newline.end() for newline in re.finditer(b"\n", code))]
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == "robot"]
    spans = sorted(
        (starts[use.lineno - 1], use.col_offset, use.end_col_offset or 0) for use in uses
    )
    cuts = [0, *(line + column for line, *columns in spans for column in columns), len(code)]
    between = [code[start:end].decode() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    return f"_robot_{entry.name}".join(between).split("\n")


def _defined(entry: Entry, body: list[ast.stmt]) -> list[str]:
    names = []
    for node in body:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                names.append(name)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                names.append(name)
            case ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                pass
            case _:
                raise invalid_memory(
                    f"{entry.code_path}:{node.lineno}: only definitions may stand outside functions"
                )
    return names


def _check_references(entry: Entry, tree: ast.Module, owners: dict[str, Entry]) -> None:
    above = {name for name, owner in owners.items() if owner.layer == "brain"} - local_names(tree)
    lambdas = [node.args for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    untyped = {parameter for spec in lambdas for parameter in ast.iter_child_nodes(spec)}
    for node in ast.walk(tree):
        fault = ""
        match node:
            case ast.arg(name, None) if name != "self" and node not in untyped:
                # The type checker cannot follow calls made through such a parameter.
                fault = f"parameter {name} needs a type annotation"
            case ast.FunctionDef(name, returns=None):
                fault = f"{name} needs a return annotation"
            case ast.Name(name) if name in _FORBIDDEN or re.match("_.", name):
                fault = f"skills may not use {name}"
            case ast.Name("robot", ast.Store()) | ast.arg("robot"):
                fault = "the name robot is taken"
            case ast.Name(name) if entry.layer == "cerebellum" and name in above:
                fault = f"the cerebellum may not use {name}, which is the brain's"
            case ast.Constant(int(number)) if number >= TOO_LONG:
                fault = f"an integer may have {MAX_DIGITS:,} digits"
            case ast.Import(names) if any(alias.name not in _MODULES for alias in names):
                fault = f"skills may import only {', '.join(_MODULES)}"
            case ast.ImportFrom(module) if module not in _MODULES:
                fault = f"skills may import only {', '.join(_MODULES)}"
        if fault:
            raise invalid_memory(f"{entry.code_path}:{getattr(node, 'lineno', 1)}: {fault}")
