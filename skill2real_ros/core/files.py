"""Finding, reading and hashing the files that ship with the package or that users edit."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, TextIO, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from skill2real_ros.core import yaml_values
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.share import share_dir as share_dir

MAX_TEXT_BYTES = 1_000_000
_MOST_VALUES = 500_000
_MOST_FAULTS = 20  # that a message lists


class Schema(BaseModel):
    """Base of everything stored. Unknown keys and NaNs are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


SchemaT = TypeVar("SchemaT", bound=Schema)


def find(name_or_path: str | Path, kind: str, folder: str, suffix: str = "") -> Path:
    """Resolve a shipped name, such as `default`, or else a path. `./default` is a path."""
    shipped = {path.stem: path for path in (share_dir() / folder).glob(f"*{suffix}")}
    if isinstance(name_or_path, str) and name_or_path in shipped:
        return shipped[name_or_path]
    path = Path(name_or_path).expanduser()
    if name_or_path == "" or not path.exists():
        raise unknown_name(ErrorCode.INVALID_FILE, kind, str(name_or_path), shipped)
    return path.resolve()


def invalid_file(path: Path | str, reason: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.INVALID_FILE, f"{path}: {reason}")


@contextmanager
def open_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> Iterator[TextIO]:
    try:
        if path.stat().st_size > max_bytes:
            raise invalid_file(path, f"larger than the limit of {max_bytes:,} bytes")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise invalid_file(path, "not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise invalid_file(path, error.strerror or str(error)) from None


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    with open_text(path, max_bytes) as file:
        return file.read()


def validate(schema: type[SchemaT], content: Any, source: Path | str) -> SchemaT:
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        raise invalid_file(source, explain(error, schema)) from None


def explain(error: ValidationError, schema: type[BaseModel] | None = None) -> str:
    """Given the `schema`, it names the valid key that is nearest to an unknown one."""
    lines = []
    for fault in error.errors()[:_MOST_FAULTS]:
        where, why = fault["loc"], fault["msg"]
        if fault["type"] == "extra_forbidden" and (keys := _keys_at(schema, where[:-1])):
            why = unknown_name(ErrorCode.INVALID_FILE, "such key as", str(where[-1]), keys).message
        elif fault["type"].endswith("_parsing") and isinstance(fault["input"], str):
            why = f"{why.partition(', unable')[0]}, not {fault['input'][:80]!r}"
        elif fault["type"] == "value_error":
            why = why.removeprefix("Value error, ")
        is_whole = not where and fault["type"] == "value_error"  # our own words, which say where
        lines.append(why if is_whole else f"{'.'.join(map(str, where)) or 'content'}: {why}")
    return "; ".join(lines)


def _keys_at(schema: type[BaseModel] | None, path: Sequence[str | int]) -> list[str]:
    kinds = reduce(yaml_values.within, path, yaml_values.kinds_of(schema))
    return [key for kind in kinds for key in yaml_values.fields_of(kind)]


def load_yaml(text: str, source: Path | str, schema: Any = Any) -> Any:
    """Plain data, as `schema` reads its values. A key that is given twice is refused."""
    try:
        loader = yaml_values.Loader(text)
        if (root := loader.get_single_node()) is None:
            return None
        waiting = [root]
        for _ in range(_MOST_VALUES):
            if not waiting:
                return loader.read(root, yaml_values.kinds_of(schema))
            waiting += _children(waiting.pop(), source)
            if len(waiting) > _MOST_VALUES:
                break
    except (yaml.YAMLError, ValueError, RecursionError) as error:  # `!!int x` is a ValueError
        raise invalid_file(source, f"not valid YAML: {error}") from None
    raise invalid_file(source, f"with its aliases spelt out, it has over {_MOST_VALUES:,} values")


def _children(node: yaml.Node, source: Path | str) -> list[yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        return node.value if isinstance(node, yaml.SequenceNode) else []
    seen: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for key, value in node.value:
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            first, before = seen.setdefault(key.value, (key, value))
            if before.value != value.value:
                lines = f"lines {first.start_mark.line + 1} and {key.start_mark.line + 1}"
                raise invalid_file(source, f"{key.value[:80]!r} is given twice, on {lines}")
    return [part for pair in node.value for part in pair]


def parse_yaml(schema: type[SchemaT], text: str, source: Path | str) -> SchemaT:
    if (content := load_yaml(text, source, schema)) is None:
        raise invalid_file(source, "it is empty")
    return validate(schema, content, source)


def read_yaml(schema: type[SchemaT], path: Path) -> SchemaT:
    return parse_yaml(schema, read_text(path), path)


def dump_yaml(content: Schema) -> str:
    plain = content.model_dump(mode="json", exclude_none=True)
    return yaml_values.dump(plain, (type(content),))


def sha256(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def sha256_of_files(files: Mapping[str, bytes | str]) -> str:
    """The hash of what `sha256sum` prints for these files, in order of name."""
    lines = "".join(f"{sha256(files[name])}  {name}\n" for name in sorted(files))
    return sha256(lines.encode(errors="replace"))
