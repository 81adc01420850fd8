"""The code that surrounds a memory inside the sandbox, and the values that cross its wall.

The API's types are defined on both sides, from the same source. Wrapped host objects would have
no operators, and their methods could not be called from a sort key.
"""

import ast
import inspect
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from types import ModuleType
from typing import Any

from pydantic_monty import MontyClassProxy

from skill2real_ros.brain import knowledge, terms, words
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core import protocol, types
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import CALLS
from skill2real_ros.executor.signatures import fit_fields
from skill2real_ros.skill.errors import CODES

MAX_VALUES, MAX_CHARACTERS, MAX_DEPTH = 1_000_000, 10_000_000, 100
MAX_DIGITS = 4300  # Python prints no longer integer
TOO_LONG = 10**MAX_DIGITS
_SHARED = (types, terms, words, knowledge)
_TYPES: dict[str, Any] = {
    name: kind for module in _SHARED for name, kind in vars(module).items() if is_dataclass(kind)
}
ERRORS = ("SkillError", *CODES)
HOST_STUBS = """
robot: Robot
def fail(message: str) -> NoReturn: ...
def not_understood(message: str) -> NoReturn: ...
def report_fate(thing: Detection, place: str, why: str = "") -> None: ...
def carry_out(instruction: str) -> None: ...
def known_things() -> list[Thing]: ...
def goals_left() -> list[Goal]: ...
def take_stock() -> None: ...
def expect_at(thing: Thing, point: Vec3) -> None: ...
"""
_ERROR_STUB = """
class SkillError(RuntimeError):
    code: str
    message: str
"""
# Monty has no exception subclasses. So an error is a RuntimeError that reads "code: message", and
# a type is its codes. `except NoPath` runs as `except _catching(_NoPath)`.
_ERROR_SUPPORT = """
_SkillError = RuntimeError

def _is(error, *kinds):
    code = _code(error) if isinstance(error, RuntimeError) else ""
    for kind in kinds:
        if code in kind if isinstance(kind, list) else isinstance(error, kind):
            return True
    return False

def _catching(*kinds):
    try:
        raise
    except BaseException as error:
        return BaseException if _is(error, *kinds) else ()

def _code(value):
    return str(value).partition(": ")[0] if isinstance(value, RuntimeError) else value.code

def _message(value):
    return str(value).partition(": ")[2] if isinstance(value, RuntimeError) else value.message
"""
_SUPPORT = """
_entered = set()
_sizes = {}
_things = {}
_knowing = []

def _revive(value):
    if isinstance(value, tuple):
        return _things[value[1]] if value[0] == "Thing" else _TYPES[value[0]](**_revive(value[1]))
    if isinstance(value, dict):
        return {key: _revive(item) for key, item in value.items()}
    return [_revive(item) for item in value] if isinstance(value, list) else value

def _traced(name, parameters, function):
    def traced(*args, **kwargs):
        if name not in _entered:
            _entered.add(name)
            for parameter, value in list(zip(parameters, args)) + list(kwargs.items()):
                if isinstance(value, Detection):
                    _sizes[name + "." + parameter] = value.box
        return function(*args, **kwargs)
    return traced

def _synced(reply):
    for fields in _revive(reply[0]):
        if fields["id"] in _things:
            for name, value in fields.items():
                setattr(_things[fields["id"]], name, value)
        else:
            _things[fields["id"]] = Thing(**fields)
    return _revive(reply[1])

def known_things():
    return _synced(_world("known_things"))

def goals_left():
    return _synced(_world("goals_left"))

def take_stock():
    _synced(_world("take_stock"))

def expect_at(thing, point):
    _synced(_world("expect_at", thing, point))

def carry_out(instruction):
    known = [entry() for entry in _knowing]
    call = _synced(_begin(instruction, known))
    while call:
        function = known
        for key in call[0]:
            function = function[key] if isinstance(key, int) else getattr(function, key)
        try:
            reply = [function(*call[1]), None]
        except RuntimeError as error:
            reply = [None, str(error)]
        call = _synced(_reply(*reply))

class Robot:
    def __init__(self, skill):
        self._skill = skill
"""
_METHOD = """
    def {0}(self, *args, **kwargs):
        return _revive(_call(self._skill, "{0}", list(args), kwargs))
"""
TRACED = "[sorted(_entered), _sizes]"


@cache
def prelude() -> str:
    table = ", ".join(f"{name!r}: {name}" for name in _TYPES)
    methods = "".join(map(_METHOD.format, CALLS))
    errors = "".join(f"_{name} = {list(codes)}\n" for name, codes in CODES.items())
    support = f"{errors}{_ERROR_SUPPORT}{_SUPPORT}{methods}"
    own = "\n".join(ast.unparse(node) for module in _SHARED[1:] for node in _classes(module))
    return f"{inspect.getsource(types)}\n{own}\n_TYPES = {{{table}}}\n{support}"


@cache
def stubs() -> str:
    """What skills are type-checked against, taken from the API's own source."""
    classes = [node for module in (*_SHARED, protocol) for node in _classes(module)]
    for node in ast.walk(ast.Module(list(classes), [])):
        if isinstance(node, ast.FunctionDef):
            node.body = [ast.Expr(ast.Constant(...))]
    header = "from dataclasses import dataclass\n"
    header += "from typing import Callable, Literal, NoReturn, Protocol\n"
    errors = "".join(f"class {name}(SkillError): ...\n" for name in CODES)
    return header + "\n".join(map(ast.unparse, classes)) + HOST_STUBS + _ERROR_STUB + errors


def _classes(module: ModuleType) -> list[ast.ClassDef]:
    body = ast.parse(inspect.getsource(module)).body
    return [node for node in body if isinstance(node, ast.ClassDef)]


def invocation(
    entry: str,
    functions: Mapping[str, ast.FunctionDef],
    linked: Mapping[str, str],
    knowing: Sequence[str],
) -> str:
    """Code that calls an entry with `_arguments`, noting which of the memory's functions run."""
    wrappers = [
        f"{name} = _traced({label!r}, {[a.arg for a in functions[label].args.args]}, {name})\n"
        for label, name in linked.items()
    ]
    wrappers += [f"_knowing.append({linked[label]})\n" for label in knowing]
    return f"{''.join(wrappers)}{linked[entry]}(**_revive(_arguments))"


def to_sandbox(value: Any) -> Any:
    """Plain data, in which a tuple stands for one of the API's values."""
    if isinstance(value, Thing):
        return "Thing", value.id
    if type(value) in _TYPES.values():
        return type(value).__name__, to_sandbox(vars(value))
    if isinstance(value, dict):
        return {key: to_sandbox(item) for key, item in value.items()}
    return [to_sandbox(item) for item in value] if isinstance(value, list) else value


class Intake:
    """Takes one run's values out of the sandbox.

    They arrive shared, so a few kilobytes there may be gigabytes once written out here. All of a
    step's values share one allowance, since this work is not on the sandbox's clock.
    """

    def __init__(self, things: Sequence[Thing] = ()) -> None:
        self._things = things
        self.renew()

    def renew(self) -> None:
        self._values = self._characters = 0

    def __call__(self, value: Any, depth: int = 0) -> Any:
        """The API's values as themselves, other instances as dictionaries, collections as lists."""
        self._values += 1
        if self._values > MAX_VALUES:
            raise _too_large(f"over {MAX_VALUES:,} values")
        if depth > MAX_DEPTH:
            raise _too_large(f"a value nested over {MAX_DEPTH} deep")
        match value:
            case None | bool() | float():
                return value
            case int():
                if abs(value) >= TOO_LONG:
                    raise _too_large(f"an integer of over {MAX_DIGITS:,} digits")
                self._count(value.bit_length() // 3)
                return value
            case list() | tuple() | set() | frozenset():
                return [self(item, depth + 1) for item in value]
            case dict():
                self(list(value), depth)  # keys count too
                return {key: self(item, depth + 1) for key, item in value.items()}
            case MontyClassProxy(name="Thing", attributes={"id": int(index)}) if (
                0 <= index < len(self._things)
            ):
                return self._things[index]
            case MontyClassProxy():
                fields = {key: self(item, depth + 1) for key, item in value.attributes.items()}
                kind = _TYPES.get(value.name)
                return kind(**fields) if kind and fit_fields(fields, kind) else fields
        text = value if isinstance(value, str | bytes) else str(value)
        self._count(len(text))
        return text

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            raise _too_large(f"over {MAX_CHARACTERS:,} characters")


def _too_large(what: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.SKILL_CRASHED, f"the skill returned or passed on {what}")
