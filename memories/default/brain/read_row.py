import re

from skill2real_ros.skill import not_understood

from .keep_names import TIE
from .read_instruction import MOST_LISTED, PUT, tidied
from .taught import taught

IN_A_ROW = (
    "in (?:that |this |given |following )?order|in (?:row|line)|from left to right|left to right"
)


def read_row(instruction: str) -> tuple[list[str], str] | None:
    """The names in their order, and the place."""
    text = tidied(re.sub("(?i)left[- ]to[- ]right", "left to right", instruction))
    text = text.replace("from left rightmost", "in row").replace("left rightmost", "in row")
    verb = re.match("(?:lay out|arrange|line up|spell out|spell) ", text)
    if not verb and not (re.search(IN_A_ROW, text) and re.match(f"{PUT} ", text)):
        return None
    text = " ".join(re.sub(f"^(?:lay out|line up|spell out|\\w+) |{IN_A_ROW}", " ", text).split())
    match = re.fullmatch("(.*?) ?(?:on|onto|in|along) (.+)", text)
    if not match:
        not_understood("a row needs a place, as in 'on the mat'")
    words, listed = str(match.group(1)).split(), str(match.group(2))
    for cut in range(len(listed.split()), 0, -1):  # the names may also follow the place
        place = " ".join(listed.split()[:cut])
        if taught(place) is not None:
            return names_in([w for w in words + listed.split()[cut:] if w != "and"]), place
    return names_in([word for word in words if word != "and"]), listed


def is_named(kind: str, words: list[str]) -> bool:
    return any(taught(" ".join([kind, *words[:n]])) is not None for n in (1, 2, 3, 4))


def names_in(words: list[str]) -> list[str]:
    """Longest names first. After a plural, as in "tiles 3 and 1", each word is one of those."""
    names, kind = [], ""
    if len(words) > 2 * MOST_LISTED:
        not_understood(f"cannot keep track of a row of over {MOST_LISTED}")
    while words:
        forms = [
            (n, f"{k} {' '.join(words[:n])}".strip()) for n in (4, 3, 2, 1) for k in (kind, "")
        ]
        known = [(n, name) for n, name in forms if n <= len(words) and taught(name) is not None]
        if known:
            names.append(known[0][1].replace(TIE, " "))
        elif words[0].endswith("s") and words[1:] and is_named(words[0][:-1], words[1:]):
            kind = words[0][:-1]
        else:
            not_understood(f"nothing was taught as '{f'{kind} {words[0]}'.strip()}'")
        words = words[known[0][0] if known else 1 :]
    if not names:
        not_understood("a row needs the names of its parts, in their order")
    return names
