"""Replacing the functions in a memory's knowledge, so that the machinery can call them."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

Path = list[int | str]  # indices and fields that lead to a function
Bind = Callable[[Path, Any, Any], Callable[..., Any]]  # also takes it, and its return type


def rebound(value: Any, bind: Bind, path: Path | None = None) -> Any:
    path = path or []
    if isinstance(value, list):
        return [rebound(item, bind, [*path, index]) for index, item in enumerate(value)]
    if not is_dataclass(value) or isinstance(value, type):
        return value
    returns, changes = _returns(type(value)), {}
    for field in fields(value):
        own, way = getattr(value, field.name), [*path, field.name]
        is_function = own is not None and field.name in returns
        changes[field.name] = (
            bind(way, own, returns[field.name]) if is_function else rebound(own, bind, way)
        )
    return replace(value, **changes)


@cache
def _returns(kind: type) -> dict[str, Any]:
    """Of each field that holds a function."""
    return {
        name: get_args(option)[1]
        for name, hint in get_type_hints(kind).items()
        for option in (hint, *get_args(hint))
        if get_origin(option) is Callable
    }
