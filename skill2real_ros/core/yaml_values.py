"""What YAML's unquoted values mean. The schema decides, where YAML 1.1 would guess from spelling.

So the name 010 stays "010", the number 010 is ten, and `no` is false only where a flag may stand.
"""

import re
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import yaml
from pydantic import BaseModel
from yaml.resolver import Resolver

Kinds = tuple[Any, ...]  # the types that may stand at one place in a file

_UNQUOTED = "!unquoted"
_TEXT = Resolver.DEFAULT_SCALAR_TAG
_DIGITS = r"(?:[0-9]{1,3}(?:_[0-9]{3})+|[0-9]+)"
_WHOLE = re.compile(rf"[-+]?{_DIGITS}")
_HEX = re.compile(r"[-+]?0x[0-9a-fA-F]+")
_REAL = re.compile(rf"[-+]?(?:{_DIGITS}(?:\.[0-9_]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
_FLAGS = {"true": True, "false": False} | _SWITCHES


class Loader(yaml.SafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and implicit[0] and value != "<<":
            return _UNQUOTED
        return super().resolve(kind, value, implicit)

    def read(self, node: yaml.Node, kinds: Kinds, names: frozenset[str] = frozenset()) -> Any:
        """`names` are words that stand in a list of names, as `on` does in [in, on]."""
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, within(kinds, n), names) for n, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            self.flatten_mapping(node)
            names = frozenset(name for _, value in node.value for name in _listed_names(value))
            return {
                (name := self.construct_scalar(key)): self.read(value, within(kinds, name), names)
                for key, value in node.value
            }
        if node.tag != _UNQUOTED and kinds != (int,):  # format_version: "1"
            return self.construct_object(node)
        if str in kinds and node.value in names and node.value.lower() in _SWITCHES:
            return node.value
        return _meaning(node.value, kinds)


def _listed_names(node: yaml.Node) -> list[str]:
    items = node.value if isinstance(node, yaml.SequenceNode) else []
    words = [item.value for item in items if isinstance(item, yaml.ScalarNode)]
    return words if any(w.lower() not in _FLAGS and _number(w) is None for w in words) else []


def _meaning(text: str, kinds: Kinds) -> Any:
    word, number = text.lower(), _number(text)
    if text in ("", "~") or (word == "null" and (NoneType in kinds or str not in kinds)):
        return None
    if not kinds:  # nothing is known, so nothing that was typed may be lost
        exact = number is not None and str(number) == text
        return number if exact else {"true": True, "false": False}.get(text, text)
    if bool in kinds and word in _FLAGS:
        return _FLAGS[word]
    if {str, int} <= set(kinds) and float not in kinds:  # 24 is a number, and 010 or 1.10 a word
        return number if isinstance(number, int) and str(number) == text else text
    if number is not None and (int in kinds or float in kinds or str not in kinds):
        return number
    return text


def _number(text: str) -> float | None:
    if len(text) > 100:
        return None
    if _HEX.fullmatch(text):
        return int(text, 16)
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text.replace("_", "")) if _REAL.fullmatch(text) else None


def kinds_of(annotation: Any) -> Kinds:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kinds_of(inner[0])
    if origin is Literal:
        return tuple(map(type, inner))
    if origin in (Union, UnionType):
        return tuple(kind for one in inner for kind in kinds_of(one))
    return () if annotation is Any else (annotation,)


def within(kinds: Kinds, key: str | int) -> Kinds:
    """What may stand at a key or an index."""
    found: list[Any] = []
    for kind in kinds:
        origin: Any = get_origin(kind)
        inner = get_args(kind)
        if origin is tuple and isinstance(key, int):
            found += inner[:1] if ... in inner else inner[key : key + 1]
        elif origin in (dict, list, set, frozenset, Sequence):
            found.append(inner[-1])
        elif field := fields_of(kind).get(str(key)):
            found.append(field.annotation)
    return tuple(kind for annotation in found for kind in kinds_of(annotation))


def fields_of(kind: Any) -> dict[str, Any]:
    return kind.model_fields if isinstance(kind, type) and issubclass(kind, BaseModel) else {}


class _Quoted(str):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Quoted, lambda dumper, text: dumper.represent_scalar(_TEXT, text, "'"))


def dump(content: Any, kinds: Kinds) -> str:
    marked = _marked(content, kinds)
    return yaml.dump(marked, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)


def _marked(content: Any, kinds: Kinds) -> Any:
    """PyYAML quotes what YAML 1.1 would misread. This adds what only we would, such as "1e-3"."""
    if isinstance(content, dict):
        return {key: _marked(value, within(kinds, key)) for key, value in content.items()}
    if isinstance(content, list):
        return [_marked(value, within(kinds, n)) for n, value in enumerate(content)]
    if isinstance(content, str) and _meaning(content, kinds) != content:
        theirs = Resolver().resolve(yaml.ScalarNode, content, (True, False))
        return _Quoted(content) if theirs == _TEXT else content
    return content
