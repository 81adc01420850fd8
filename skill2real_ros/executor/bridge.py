"""The code that surrounds a memory inside the sandbox, and the values that cross its wall.

The API's types are defined on both sides, from the same source. Wrapped host objects would have
no operators, and their methods could not be called from a sort key.
"""

import ast
import inspect
from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from pydantic_monty import MontyClassProxy

from skill2real_ros.api import types
from skill2real_ros.api.protocol import CALLS

_TYPES: dict[str, Any] = {name: kind for name, kind in vars(types).items() if is_dataclass(kind)}
_SUPPORT = """
_entered = set()
_sizes = {}

def _revive(value):
    if isinstance(value, tuple):
        return _TYPES[value[0]](**_revive(value[1]))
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
    return f"{inspect.getsource(types)}\n_TYPES = {{{table}}}{_SUPPORT}{methods}"


def invocation(entry: str, functions: Mapping[str, ast.FunctionDef]) -> str:
    """Code that calls an entry with `_arguments`, noting which of the memory's functions run."""
    wrappers = [
        f"{name} = _traced({name!r}, {[a.arg for a in function.args.args]}, {name})\n"
        for name, function in functions.items()
    ]
    return f"{''.join(wrappers)}{entry}(**_revive(_arguments))"


def to_sandbox(value: Any) -> Any:
    """Plain data, in which a tuple stands for one of the API's values."""
    if type(value) in _TYPES.values():
        return type(value).__name__, to_sandbox(vars(value))
    if isinstance(value, dict):
        return {key: to_sandbox(item) for key, item in value.items()}
    return [to_sandbox(item) for item in value] if isinstance(value, list) else value


def from_sandbox(value: Any) -> Any:
    """The API's values as themselves, and instances of a skill's own classes as dictionaries."""
    if isinstance(value, MontyClassProxy):
        return _TYPES.get(value.name, dict)(**from_sandbox(value.attributes))
    if isinstance(value, dict):
        return {key: from_sandbox(item) for key, item in value.items()}
    return [from_sandbox(item) for item in value] if isinstance(value, list | tuple) else value
