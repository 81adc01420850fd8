"""The pages' templates. Whatever is put into one is escaped, and cut short if it is long."""

from jinja2 import Environment, PackageLoader, StrictUndefined

LONGEST_TEXT = 2000  # characters of any one text


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_clipped,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = "{:.0%}".format
    return environment


def _clipped(value: object) -> object:
    if type(value) is str and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]} [and {len(value) - LONGEST_TEXT:,} more characters]"
    return value
