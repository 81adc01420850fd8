"""The arguments and the result, as JSON, of a skill that is called from outside."""

import ast
import json
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from skill2real_ros.core import types
from skill2real_ros.core.checks import check_text, invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import explain
from skill2real_ros.core.protocol import Robot
from skill2real_ros.executor.signatures import is_finite, leaves

_MAX_CHARACTERS = 100_000
_SAME_SPOT, _FLAT = 0.02, 0.003  # metres
_MAX_DIGITS = 308  # of the largest float
_TYPES: dict[str, Any] = {kind.__name__: kind for kind in (bool, int, float, str)} | {
    name: getattr(types, name)
    for name in ("Vec3", "Quaternion", "Pose", "Box", "Detection", "Grasp")
}


def read_arguments(function: ast.FunctionDef, text: str, robot: Robot) -> dict[str, Any]:
    """Check the arguments against the signature. A name given for a Detection is located."""
    if len(text) > _MAX_CHARACTERS:
        raise invalid(f"the arguments are longer than {_MAX_CHARACTERS:,} characters")
    try:
        given = json.loads(
            text.strip().removeprefix("\ufeff") or "{}",
            parse_constant=_refuse_constant,
            parse_int=_integer,
            object_pairs_hook=_each_once,
        )
    except (json.JSONDecodeError, RecursionError) as error:
        raise invalid(f"the arguments are not JSON: {error}") from None
    if not isinstance(given, dict):
        raise invalid('the arguments must be a JSON object, such as {"thing": "ketchup"}')

    spec = function.args
    annotations = {a.arg: a.annotation for a in (*spec.args, *spec.kwonlyargs) if a.annotation}
    required = [a.arg for a in spec.args[: len(spec.args) - len(spec.defaults)]]
    required += [a.arg for a, d in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if not d]
    for name in given.keys() - annotations.keys():
        raise unknown_name(ErrorCode.INVALID_ARGUMENT, "argument", name, annotations)
    if missing := [name for name in required if name not in given]:
        raise invalid(f"{function.name} needs {', '.join(missing)}")
    return {name: _convert(name, annotations[name], value, robot) for name, value in given.items()}


def result_as_json(value: Any) -> str:
    """JSON has no NaN or infinity, so those become strings."""
    try:
        return to_json(value, inf_nan_mode="strings", serialize_unknown=True).decode()
    except ValueError as error:
        why = f"the skill has ended, but what it returned cannot be given as JSON: {error}"
        raise Skill2RealError(ErrorCode.SKILL_CRASHED, why[:2000]) from None


def _convert(name: str, annotation: ast.expr, value: Any, robot: Robot) -> Any:
    kind = _evaluate(annotation)
    if kind is types.Detection and isinstance(value, str):
        check_text(name, value)
        return robot.locate(value)
    try:
        converted = TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise invalid(f"{name} must be {ast.unparse(annotation)}: {explain(error)}") from None
    for leaf in leaves(converted):
        if isinstance(leaf, str):
            check_text(name, leaf)
    if not is_finite(converted):
        raise invalid(f"{name} must be finite")
    return _as_it_is_now(name, converted, robot)


def _as_it_is_now(name: str, value: Any, robot: Robot) -> Any:
    """A thing that `objects` listed is sought in the latest look, since its region may be old."""
    if isinstance(value, list):
        return [_as_it_is_now(name, item, robot) for item in value]
    if not isinstance(value, types.Detection):
        return value
    now = [thing for thing in robot.objects() if thing.name in (value.name, "") or not value.name]
    gaps = [(thing.box.center - value.box.center).norm() for thing in now]
    if min(gaps, default=_SAME_SPOT) < _SAME_SPOT:
        return now[gaps.index(min(gaps))]
    if not value.name and not value.score and value.box.top - value.box.bottom < _FLAT:
        return value  # a mark, which `objects` does not list
    why = f"{name}: the {value.name[:80] or 'thing'} is no longer where it was listed"
    raise Skill2RealError(ErrorCode.NOT_FOUND, why)


def _evaluate(annotation: ast.expr) -> Any:
    match annotation:
        case ast.Name(name) if name in _TYPES:
            return _TYPES[name]
        case ast.Constant(None):
            return type(None)
        case ast.BinOp(left, ast.BitOr(), right):
            return _evaluate(left) | _evaluate(right)
        case ast.Subscript(ast.Name("list"), item):
            return list.__class_getitem__(_evaluate(item))
    raise invalid(f"an argument of type {ast.unparse(annotation)} cannot be given as JSON")


def _integer(digits: str) -> int:
    if len(digits.lstrip("-")) > _MAX_DIGITS:
        raise invalid(f"the arguments contain an integer of over {_MAX_DIGITS} digits")
    return int(digits)


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for name, value in pairs:
        if name in given:
            raise invalid(f"the arguments give {name[:80]!r} twice")
        given[name] = value
    return given


def _refuse_constant(name: str) -> float:
    raise invalid(f"the arguments contain {name}")
