"""Whether a skill's values are what the API declares, which `Any` and `cast` hide from the checker.

A robot in process and one behind ROS messages thus get, and refuse, the same calls.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from skill2real_ros.core.checks import check_text, invalid
from skill2real_ros.core.protocol import Robot

_hints = cache(get_type_hints)
_signature = cache(inspect.signature)
_INT64 = 2**63


def check_call(name: str, args: list[Any], kwargs: dict[str, Any]) -> None:
    """Raises TypeError for the wrong kind of value, and refuses one that no message can hold."""
    call = getattr(Robot, name)
    _, *given = _signature(call).bind(None, *args, **kwargs).arguments.items()
    for parameter, value in given:
        if not fits(value, _hints(call)[parameter]):
            raise TypeError(f"{parameter} cannot be this {type(value).__name__}")
        for leaf in leaves(value):
            if isinstance(leaf, str):
                check_text(parameter, leaf)
            elif isinstance(leaf, int) and abs(leaf) >= _INT64:
                raise invalid(f"{parameter} has an integer of over 63 bits")


def paced(name: str, args: list[Any], kwargs: dict[str, Any], pace: float) -> dict[str, Any]:
    """The arguments of a checked call by name, with any `speed` multiplied."""
    bound = _signature(getattr(Robot, name)).bind(None, *args, **kwargs)
    bound.apply_defaults()
    _, *given = bound.arguments.items()

    def scaled(speed: float) -> float:
        return speed * pace if speed <= 1 else speed

    named: dict[str, Any] = {key: scaled(own) if key == "speed" else own for key, own in given}
    if name == "travel":
        named["legs"] = [replace(leg, speed=scaled(leg.speed)) for leg in named["legs"]]
    return named


def fit_fields(fields: Mapping[str, Any], kind: Any) -> bool:
    hints = _hints(kind)
    return fields.keys() == hints.keys() and all(
        fits(value, hints[name]) and not (isinstance(value, int) and not is_finite(value))
        for name, value in fields.items()
    )


def is_finite(value: Any) -> bool:
    """Whether every number in it is, as a float."""
    return all(abs(n) <= sys.float_info.max for n in leaves(value) if isinstance(n, int | float))


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, list) or is_dataclass(value):
        for item in value if isinstance(value, list) else vars(value).values():
            yield from leaves(item)
    else:
        yield value


def fits(value: Any, hint: Any) -> bool:
    """The fields of one of the API's values were checked when it was made."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any(fits(value, option) for option in inner)
    if origin is list:
        return isinstance(value, list) and all(fits(item, inner[0]) for item in value)
    if origin is Callable:  # a function leaves the sandbox as its description
        return isinstance(value, str)
    if origin is Literal:
        return value in inner
    return isinstance(value, int | float if hint in (float, bool) else hint)
