"""Names of objects and places, as people type them."""

import re


def plain(phrase: str) -> str:
    """Whatever its case and separators."""
    return " ".join(re.findall(r"[^\W_]+", phrase.casefold()))
