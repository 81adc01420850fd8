"""Names of objects and places, as people type them."""

import unicodedata


def plain(phrase: str) -> str:
    """Whatever its case, its separators and its Unicode form. Marks belong to their letters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", phrase).casefold())
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in folded)
    return " ".join("".join(kept).split())


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
