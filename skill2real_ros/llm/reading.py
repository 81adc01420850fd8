"""Finding the answer in a reply. A model may think aloud, fence its JSON, or talk around it."""

import json
import re
from itertools import islice

from pydantic import ValidationError

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import SchemaT

CUT_OFF = "\n[cut off]"  # ends the record of a reply that the model could not finish
_THOUGHT = "think|thinking|thought|reasoning|seed:think"
_MARK = re.compile(
    rf"(?P<opens><(?:{_THOUGHT})>|\[THINK\]|<\|channel\|>analysis)"
    rf"|(?P<closes></(?:{_THOUGHT})>|\[/THINK\]|<\|channel\|>final)"
    r'|\{\s*["}]',
    re.IGNORECASE,
)
_MAX_MARKS = 2000  # since each may cost a pass over the reply
_DECODER = json.JSONDecoder(strict=False)  # code may come with its line breaks unescaped


def read_reply(text: str, schema: type[SchemaT]) -> SchemaT:
    """The one object outside the model's thinking that fits. A draft is never taken for it."""
    if text.endswith(CUT_OFF):
        raise invalid(
            "it was cut off for its length; it must be shorter, "
            "or max_output_tokens or the server's context larger"
        )
    objects, fitting, fault = _objects(text), [], None
    for found in sorted(objects, key=len):  # the longest is the likeliest attempt
        try:
            if (reply := schema.model_validate_json(found)) not in fitting:
                fitting.append(reply)
        except ValidationError as error:
            fault = error
    if len(fitting) > 1:
        raise invalid(f"it has {len(fitting)} different answers, and must have one")
    if not fitting:
        raise fault or invalid("it has no JSON object, apart from any thinking")
    return fitting[0]


def _objects(text: str) -> list[str]:
    """Either tag may be missing: a chat template can hold one, and a model forget the other."""
    objects: list[str] = []
    thinking, end = False, 0
    marks = list(islice(_MARK.finditer(text), _MAX_MARKS + 1))
    if len(marks) > _MAX_MARKS:
        raise invalid(f"it has over {_MAX_MARKS:,} JSON objects and tags")
    for mark in marks:
        if mark.start() < end:  # within an object, whose strings may hold anything
            continue
        if mark["opens"]:
            thinking = True
        elif mark["closes"]:
            objects, thinking = objects if thinking else [], False
        else:
            try:
                value, end = _DECODER.raw_decode(text, mark.start())
                found = json.dumps(value)
            except json.JSONDecodeError as error:
                found = text[mark.start() : error.pos + 1]  # for its message
            if not thinking or (end > mark.start() and not text[end:].strip("` \t\r\n")):
                objects.append(found)
    return objects
