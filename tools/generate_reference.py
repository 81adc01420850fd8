"""Write the reference pages that come from the code. `make docs` runs this."""

import ast
import inspect
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from typer.main import get_command

from skill2real_ros import skill
from skill2real_ros.cli.app import commands
from skill2real_ros.config.cell import CellFile
from skill2real_ros.config.json_schema import description
from skill2real_ros.config.models import Model
from skill2real_ros.config.profile import CameraProfile, Profile
from skill2real_ros.config.randomization import Randomization
from skill2real_ros.config.residual import Residual
from skill2real_ros.core import protocol, types
from skill2real_ros.core.files import Schema
from skill2real_ros.core.protocol import CALLS
from skill2real_ros.evaluation.diagnosis import HINTS
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.ros.bringup.settings import ARGUMENTS, DESCRIPTIONS, NODE_PARAMETERS, Settings
from skill2real_ros.ros.interfaces.robot import _interface
from skill2real_ros.suites.jobs.schema import job_schema

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Generated from the code by `make docs`. Do not edit. -->"
FILES = {
    CellFile: "Cells",
    Profile: "Robot profiles",
    CameraProfile: "Camera profiles",
    job_schema(): "Jobs",
    Plan: "Training",
    Model: "Language models",
    Residual: "Residuals",
}
SHIPPED = {
    CellFile: "cells",
    Profile: "robots",
    CameraProfile: "cameras",
    job_schema(): "jobs",
    Plan: "training",
}
SCALARS = {str: "text", bool: "flag", int: "integer", float: "number"}
BOUNDS = {"gt": ">", "ge": "≥", "le": "≤", "max_length": "length ≤"}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in lines)


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def shown(default: object) -> str:
    """Nothing for a default that is empty."""
    if default in (None, "", [], {}) or isinstance(default, Schema):
        return ""
    return code([default if isinstance(default, str | Path) else json.dumps(default)])


def command_line() -> Iterator[str]:
    options = {name: list(map(_option, command.params)) for name, command in _commands()}
    uses = Counter(row for rows in options.values() for row in rows if row[0].startswith("`--"))
    shared = {row[0]: row for row, count in reversed(uses.most_common()) if count > 2}
    header = ["option", "default", "meaning"]
    yield "# Command line"
    yield (
        "`skill2real COMMAND --help` prints the same, and `skill2real --version` the version. "
        "[Results and files](output.md) has the exit statuses and what each command writes. "
        "A value in square brackets is the default."
    )
    for name, command in _commands():
        yield f"## {name}"
        yield inspect.cleandoc(command.help)
        if own := [row for row in options[name] if row not in shared.values()]:
            yield table(header, own)
        if common := [row[0].split()[0] for row in options[name] if row in shared.values()]:
            yield f"[Shared options](#shared-options): {code(n.strip('`') for n in common)}."
    yield "## Shared options"
    yield table(header, sorted(shared.values()))


def _commands(group: Any = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in (group or get_command(commands())).commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _option(option: Any) -> tuple[str, str, str]:
    name = option.opts[0] if option.param_type_name == "option" else option.name.upper()
    annotation = option.type_descriptor.annotation
    choices = "|".join(get_args(annotation)) if get_origin(annotation) is Literal else ""
    default = (
        "required"
        if option.required
        else shown(None if option.default is False else option.default)
    )
    return code([f"{name} {choices}".strip()]), default, option.help


def configuration() -> Iterator[str]:
    yield "# Configuration"
    yield (
        "These are the keys of each YAML file, beside `format_version: 1`. `NAME` stands for a "
        "name of your choice. Paths are relative to the file, and a shipped name works wherever a "
        "file is asked for. [Formats](../formats.md) has the rules for values, catalogues and "
        "caches. A key with nothing under *default* may be left out."
    )
    for schema, title in FILES.items():
        yield f"## {title}"
        if folder := SHIPPED.get(schema):
            files = sorted((ROOT / "config" / folder).glob("*.yaml"))
            links = [f"[`{file.stem}`](../../{file.relative_to(ROOT)})" for file in files]
            yield f"Shipped: {', '.join(links)}."
        yield table(["key", "value", "default", "meaning"], _keys(schema, "", {}))


def _keys(schema: type[Schema], prefix: str, seen: dict[type, str]) -> Iterator[list[str]]:
    """A nested schema's keys follow its own, the first time that a file has it."""
    fields = sorted(schema.model_fields.items(), key=lambda item: not item[1].is_required())
    for name, field in fields:
        if name == "format_version":
            continue
        key, below = prefix + name, []
        inner, path = _nested(field.annotation, key)
        if inner is Model:
            value = "a [model](#language-models), or its short form"
        elif inner is Randomization:
            value = "a [randomisation](../../config/randomization.yaml)"
        elif inner in seen:
            value = f"as `{seen[inner]}`" + ", by name" * (path != key)
        else:
            value = _value(field.annotation, [field])
            if inner:
                seen[inner], below = path, list(_keys(inner, f"{path}.", seen))
        default = field.get_default(call_default_factory=True)
        default = "required" if field.is_required() else shown(default)
        yield [code([key]), value, default, _description(schema, name)]
        yield from below


def _nested(kind: Any, path: str) -> tuple[Any, str]:
    """The schema within a type, if any, and the path of its keys."""
    if get_origin(kind) is dict:
        return _nested(get_args(kind)[1], f"{path}.NAME")
    schemas = [k for k in (kind, *get_args(kind)) if isinstance(k, type) and issubclass(k, Schema)]
    return next(iter(schemas), None), path


def _value(kind: Any, metadata: Sequence[Any] = ()) -> str:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _value(arguments[0], [*arguments[1:], *metadata])
    if origin in (Union, UnionType):
        kinds = [_value(k, metadata) for k in arguments if k is not NoneType]
        return " or ".join(filter(None, kinds))
    if origin is Literal:
        return code(choice for choice in arguments if choice != "")
    if origin is tuple:
        kinds = list(map(_value, arguments))
        alike = len(set(kinds)) == 1
        text = f"{len(kinds)} {_plural(kinds[0])}" if alike else f"[{', '.join(kinds)}]"
    elif origin is list:
        text = f"list of {_plural(_value(arguments[0]))}"
    elif origin is dict:
        text = f"{_value(arguments[1])}, by name"
    else:
        text = SCALARS.get(kind, "keys")
    bounds = " and ".join(_bounds(metadata))
    return f"{text} ({bounds})" if bounds else text


def _plural(value: str) -> str:
    return re.sub("^(number|integer|text)", r"\1s", value)


def _bounds(metadata: Sequence[Any]) -> Iterator[str]:
    for item in metadata:
        if isinstance(item, FieldInfo):
            yield from _bounds(item.metadata)
        elif span := getattr(getattr(item, "func", None), "__self__", None):  # config.units.Span
            low = "up" if span.positive else f"{span.low:g}"
            yield f"{low} to {span.high:,.7g} {span.unit}"
        for name, sign in BOUNDS.items():
            if (bound := getattr(item, name, None)) is not None:
                yield f"{sign} {bound:,}"


def _description(schema: type[Schema], field: str) -> str:
    if text := description(schema, field):
        return text
    raise ValueError(f"{schema.__name__}.{field} needs a docstring on the line below it")


def ros_interfaces() -> Iterator[str]:
    yield "# ROS interfaces"
    yield "[The ROS graph](ros-graph.md) says which node offers what, and how the nodes behave."
    yield "## Launch arguments"
    yield "`train.launch.py` takes those of `sim`, with `trainer` true."
    yield table(["argument", "default", "launch files", "meaning"], _launch_arguments())
    yield "## Node parameters"
    yield "Each is the launch argument of that name. `target` is `sim`, `twin` or `hardware`."
    yield table(["node", "parameters"], [(code([n]), code(p)) for n, p in NODE_PARAMETERS.items()])
    yield "## Calls of the robot API"
    calls = [(call, *_interface(call)) for call in CALLS]
    yield table(
        ["call", "name", "type"],
        [
            (code([call]), code([name]), f"[`{kind.__name__}`](#{kind.__name__.lower()})")
            for call, kind, name in calls
        ],
    )
    for folder, title in {"action": "Actions", "srv": "Services", "msg": "Messages"}.items():
        yield f"## {title}"
        if folder != "msg":
            yield (
                "Every answer begins with `uint16 error_code`, from [`ErrorCode`](#errorcode), "
                "and `string error_msg`. They are left out below."
            )
        for file in sorted((ROOT / folder).glob(f"*.{folder}")):
            text = re.sub(r"uint16 error_code.*\nstring error_msg\n", "", file.read_text())
            yield f"### {file.stem}\n\n```\n{text.strip()}\n```"


def _launch_arguments() -> Iterator[list[str]]:
    for name, meaning in DESCRIPTIONS.items():
        if targets := [target for target, taken in ARGUMENTS.items() if name in taken]:
            first, last = (getattr(Settings.parse({"target": targets[i]}), name) for i in (0, -1))
            other = f"; {shown(last) or 'none'} on {targets[-1]}" * (first != last)
            yield [code([name]), shown(first) + other, ", ".join(targets), meaning]


def failure_causes() -> Iterator[str]:
    yield "# Causes of failure"
    yield (
        "The [Verifier](../explanation/learning.md#verifier) gives each failed episode one of "
        "these. They are in the order in which a task meets them."
    )
    yield table(["cause", "hint"], [(code([cause]), hint) for cause, hint in HINTS.items()])


def python_types() -> Iterator[str]:
    yield "# Python types"
    yield (
        "A skill imports these from `skill2real_ros.skill`, and `robot` is a `Robot`. "
        "[The robot API](robot-api.md) explains the calls. The values are frozen dataclasses, with "
        "no operators but those shown: write `v * -1` and `v * (1 / v.norm())`."
    )
    for module in (types, protocol):
        source = inspect.getsource(module)
        for own in ast.parse(source).body:
            if isinstance(own, ast.ClassDef) and own.name in skill.__all__:
                yield f"## {own.name}\n\n```\n{_outline(own, source)}\n```"


def _outline(definition: ast.ClassDef, source: str) -> str:
    """A class's text, without the bodies of its methods."""
    lines = dict(enumerate(source.splitlines(), 1))
    for method in definition.body:
        if isinstance(method, ast.FunctionDef):
            has_docstring = ast.get_docstring(method) is not None
            for statement in method.body[has_docstring:]:
                for number in range(statement.lineno, statement.end_lineno + 1):
                    lines[number] = ""
            if not has_docstring:
                lines[method.body[0].lineno] = "        ..."
    own = [lines[number] for number in range(definition.lineno, definition.end_lineno + 1)]
    return "\n".join(filter(None, own))


def pages() -> dict[Path, str]:
    folder = ROOT / "docs" / "reference"
    return {
        folder / f"{page.__name__.replace('_', '-')}.md": "\n\n".join([NOTICE, *page()]) + "\n"
        for page in (command_line, configuration, ros_interfaces, failure_causes, python_types)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
