"""JSON schemas of the files that users edit, by which an editor completes and checks them."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from skill2real_ros.config.units import Span
from skill2real_ros.core.files import Schema

Json = dict[str, Any]
STAMP = "Written by `skill2real init`"


def json_schema(schema: type[Schema], title: str) -> Json:
    """In draft 7, which every editor reads. Rules that join two keys are left to the loader."""
    own = schema.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_ForYaml)
    own["definitions"] = own.pop("$defs", {})
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": STAMP}
    return head | own | {"title": title}


def description(schema: type[Schema], field: str) -> str:
    """A field's own, or the docstring on the line below it. Empty if it has neither."""
    for owner in schema.__mro__[: schema.__mro__.index(Schema)]:
        written = vars(inspect.getmodule(owner)).get(owner.__name__) is owner  # not create_model's
        if written and (text := _docstrings(owner).get(field)):
            return schema.model_fields[field].description or text
    return schema.model_fields[field].description or ""


@cache
def _docstrings(schema: type) -> dict[str, str]:
    """Read here, and not by pydantic, which would parse the source each time a node starts."""
    body: Any = ast.parse(inspect.getsource(schema)).body[0]
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split())
        for field, below in pairwise(body.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


class _ForYaml(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> Json:
        own = super().model_schema(schema)
        for name, field in own.get("properties", {}).items():
            if text := description(schema["cls"], name):
                field["description"] = text
        return own

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def function_after_schema(self, schema: Any) -> Json:
        own = super().function_after_schema(schema)
        if isinstance(span := getattr(schema["function"]["function"], "__self__", None), Span):
            own |= {"exclusiveMinimum" if span.positive else "minimum": span.low}
            own |= {"maximum": span.high}
        return own

    def str_schema(self, schema: Any) -> Json:
        """The loader takes an unquoted 7 for text where text is wanted."""
        return super().str_schema(schema) | {"type": ["string", "number"]}

    def tuple_schema(self, schema: Any) -> Json:
        own = super().tuple_schema(schema)
        if "prefixItems" in own:
            own["items"] = own.pop("prefixItems")
        return own
