import re

from skill2real_ros.skill import Detection, not_understood, robot

from ..cerebellum.span import height_of
from .read_instruction import COLORS
from .taught import ANYTHING, PIECES, REST, require_short, taught_plural
from .things_in_view import things_in_view

BIG = ("big", "large", "tall", "long")
SMALL = ("small", "little", "short")


def selected(words: str, things: list[Detection], divides: dict[str, float]) -> list[Detection]:
    """`divides` remembers where large was first found to begin, since the large may be gone."""
    colors, size, noun = qualities(words)
    if not re.fullmatch(f"{PIECES}|{REST}|everything", noun):
        regions = [thing.region for thing in taught_plural(noun) or []]
        things = [thing for thing in things if thing.region in regions]
    chosen = [t for t in things if t.name and (not colors or main_color(t) in colors)]
    if not size or not chosen:
        return chosen
    if words not in divides:
        divides[words] = divide(chosen, size)
    return [thing for thing in chosen if (bulk(thing, size) > divides[words]) == (size in BIG)]


def qualities(words: str) -> tuple[list[str], str, str]:
    """Colours, a size and the noun. Words of a taught name stay with it."""
    require_short(words)
    words = re.sub("^(?:all )?(?:rest of|other|remaining) (?!them$)", "", words)
    colors, size, rest = [], "", words.split()
    while len(rest) > 1 and taught_plural(" ".join(rest)) is None:
        stem = re.sub("(?:er|est)$", "", rest[0]).replace("bigg", "big").replace("larg", "large")
        if re.fullmatch(f"{COLORS}(?:&{COLORS})?", rest[0].replace("gray", "grey")):
            colors += rest[0].replace("gray", "grey").split("&")
        elif rest[0] in BIG + SMALL or stem in BIG + SMALL:
            size = rest[0] if rest[0] in BIG + SMALL else stem
        else:
            break
        rest = rest[1:]
    return colors, size, " ".join(rest)


def are_taught(words: str) -> bool:
    """Untaught things can be asked for as objects or things of a colour, but not as parts."""
    colors, _, noun = qualities(words)
    if re.sub("s$", "", noun) in ANYTHING and colors:
        return all(thing.name for thing in things_in_view() if main_color(thing) in colors)
    is_general = re.fullmatch(f"{PIECES}|{REST}|everything", noun) is not None
    return is_general or taught_plural(noun) is not None


def main_color(thing: Detection) -> str:
    return [*robot.appearance(thing.region).colors, ""][0]


def bulk(thing: Detection, size: str) -> float:
    box = thing.box
    if size in ("tall", "short", "long"):
        return box.length if size == "long" else height_of(box)
    return (box.length * box.width * height_of(box)) ** (1 / 3)


def divide(things: list[Detection], size: str) -> float:
    """In the widest gap between their sizes. Raises if there is none to speak of."""
    sizes = sorted([bulk(thing, size) for thing in things])
    gaps = [(sizes[n + 1] / sizes[n], (sizes[n + 1] + sizes[n]) / 2) for n in range(len(sizes) - 1)]
    if not gaps or max(gaps)[0] < 1.15:
        not_understood(f"cannot tell which are {size}: they are all of a size")
    return max(gaps)[1]
