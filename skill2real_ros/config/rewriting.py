"""Changing values in a user's YAML. The text around them, comments included, stays as it is."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from skill2real_ros.core.files import Schema, dump_yaml

_Edit = tuple[int, int, str]  # a span of the text, and what takes its place
_ONE_LINE = 10**9  # columns
_COMMENT = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)


def rewritten(text: str, before: Schema, after: Schema) -> str:
    """The file for `after`, given the one from which `before` was read."""
    if not _COMMENT.search(text):
        return dump_yaml(after)
    old, new = (content.model_dump(mode="json", exclude_none=True) for content in (before, after))
    return overlaid(text, _difference(old, new))


def overlaid(text: str, changes: Mapping[str, Any]) -> str:
    """Lay nested values over those of a document."""
    while True:
        root, visited = yaml.compose(text, yaml.SafeLoader), list[yaml.Node]()
        assert root
        edits = list(_edits(text, root, changes, visited))
        # What is about to change must not change its other uses, so they are spelt out first.
        if not (aliases := _aliases(text, visited)):
            return _applied(text, edits)
        text = _applied(text, aliases)


def _difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    changes = {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}
    return {
        key: _difference(old[key], value) if isinstance(value, dict) and key in old else value
        for key, value in changes.items()
    }


def _edits(text: str, node: yaml.Node, value: Any, visited: list[yaml.Node]) -> Iterator[_Edit]:
    visited.append(node)
    if isinstance(node, yaml.MappingNode) and isinstance(value, Mapping):
        added = {}
        for key, inner in value.items():
            if found := _lookup(node, key, visited):
                yield from _edits(text, found, inner, visited)
            else:
                added[key] = inner
        if added:
            yield _addition(text, node, added)
    elif (
        isinstance(node, yaml.SequenceNode)
        and isinstance(value, list)
        and len(value) == len(node.value)
    ):
        for item, inner in zip(node.value, value, strict=True):
            yield from _edits(text, item, inner, visited)
    else:
        visited += _within(node)
        start, end = node.start_mark.index, _end(text, node)
        new = _dumped(value)
        # A list may stand level with its key, and nothing at all may stand right after the colon.
        indent = " " if start == end or text[start:end].startswith("- ") else ""
        comments = [] if isinstance(node, yaml.ScalarNode) else _COMMENT.findall(text[start:end])
        ending = "".join(f"  {comment}\n" for comment in comments)
        yield start, end, indent + new + ending


def _lookup(node: yaml.Node, key: str, visited: list[yaml.Node]) -> yaml.Node | None:
    """In a mapping, or else in those that it merges."""
    if found := [value for name, value in node.value if name.value == key]:
        return found[0]
    for merged in (value for name, value in node.value if name.value == "<<"):
        for part in merged.value if isinstance(merged, yaml.SequenceNode) else [merged]:
            if inner := _lookup(part, key, visited):
                visited += [merged, part]
                return inner
    return None


def _addition(text: str, node: yaml.Node, added: Mapping[str, Any]) -> _Edit:
    pairs = [_dumped({key: value})[1:-1] for key, value in added.items()]
    if getattr(node, "flow_style", False):
        tokens = yaml.scan(text, yaml.SafeLoader)
        *_, last = (token for token in tokens if token.end_mark.index < node.end_mark.index)
        open_ = isinstance(last, yaml.FlowMappingStartToken | yaml.FlowEntryToken)
        return last.end_mark.index, last.end_mark.index, ", " * (not open_) + ", ".join(pairs)
    at = f"{text}\n".index("\n", _end(text, node))
    indent = " " * node.value[0][0].start_mark.column
    return at, at, "".join(f"\n{indent}{pair}" for pair in pairs)


def _end(text: str, node: yaml.Node) -> int:
    """The parser's own mark for a block lies beyond the comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or getattr(node, "flow_style", False):
        start = node.start_mark.index
        return start + len(text[start : node.end_mark.index].rstrip())
    last = node.value[-1]
    return max(_end(text, part) for part in (last if isinstance(last, tuple) else [last]))


def _within(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        return []
    parts = [part for item in node.value for part in (item if isinstance(item, tuple) else [item])]
    return [*parts, *(inner for part in parts for inner in _within(part))]


def _aliases(text: str, nodes: list[yaml.Node]) -> list[_Edit]:
    """Edits that put each of these nodes in place of its aliases."""
    by_start = {(node.start_mark.index, type(node).__name__[:6]): node for node in nodes}
    anchored: dict[str, yaml.Node] = {}
    events: Iterator[Any] = yaml.parse(text, yaml.SafeLoader)
    edits = []
    for event in events:
        span = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if event.anchor and event.anchor in anchored:
                edits.append((*span, _flow(anchored[event.anchor])))
        elif getattr(event, "anchor", None) and (
            node := by_start.get((span[0], type(event).__name__[:6]))
        ):
            anchored[event.anchor] = node
    return edits


def _dumped(value: Any) -> str:
    """Text that starts like a number is quoted, since PyYAML knows fewer spellings of one."""
    node = yaml.SafeDumper(io.StringIO(), sort_keys=False).represent_data(value)
    for part in (node, *_within(node)):
        if isinstance(part, yaml.ScalarNode) and part.tag.endswith(":str"):
            part.style = "'" if re.match(r"[-+.]*\d", part.value) else None
    return _flow(node)


def _flow(node: yaml.Node) -> str:
    """On one line, with no anchors."""

    def copy(node: yaml.Node) -> yaml.Node:
        if isinstance(node, yaml.MappingNode):
            return yaml.MappingNode(node.tag, [tuple(map(copy, pair)) for pair in node.value])
        if isinstance(node, yaml.SequenceNode):
            return yaml.SequenceNode(node.tag, list(map(copy, node.value)))
        style = '"' if "\n" in node.value else getattr(node, "style", None)
        return yaml.ScalarNode(node.tag, node.value, style=style)

    wrapped = yaml.SequenceNode("tag:yaml.org,2002:seq", [copy(node)], flow_style=True)
    return yaml.serialize(wrapped, width=_ONE_LINE, allow_unicode=True).strip()[1:-1]


def _applied(text: str, edits: list[_Edit]) -> str:
    """Additions at one place keep their order, in which the innermost comes first."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])
