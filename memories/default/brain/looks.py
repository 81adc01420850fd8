import math

from skill2real_ros.skill import Knowledge, Selector, Thing, Word, robot

from ..cerebellum.span import height_of
from .part_of import is_loose

COLORS = {
    "black": "black, dark, darker, darkest",
    "blue": "blue, navy, bluish, light blue, dark blue",
    "brown": "brown, tan, beige, brownish, dark brown, light brown",
    "green": "green, greenish, dark green, light green",
    "grey": "grey, gray, silver, silvery, greyish, grayish, dark grey, dark gray",
    "orange": "orange",
    "pink": "pink",
    "purple": "purple, violet",
    "red": "red, crimson, scarlet, reddish, dark red, bright red",
    "white": "white, whitish, pale",
    "yellow": "yellow, golden, gold, yellowish",
}
SIZES = {
    "large": """large, larger, largest, big, oversize, oversized, jumbo, giant, massive, chunky,
        bigger, biggest, huge, bulky""",
    "small": """small, smaller, smallest, little, littlest, tiny, wee, smol, undersized, undersize,
        itty bitty, miniature, teeny, tiniest, mini""",
    "tall": "tall, taller, tallest",
    "short": "short, shorter, shortest, flattest, flatter",
    "long": "long, longer, longest",
    "wide": "wide, wider, widest, thick, thicker, thickest, broad",
    "narrow": "narrow, narrower, narrowest, thin, thinner, thinnest, slim, skinny",
}
SHAPES = {
    "round": "round, circular, rounder, roundest",
    "square": "square, rectangular, boxy, oblong, cubic",
    "loose": "loose, movable",
    "motley": """two tone, two toned, two colour, two color, two coloured, two colored, bicolor,
        multicolored, multicoloured""",
    "even": "even, even numbered, even number",
    "odd": "odd, odd numbered, odd number",
}


VALUES = {
    "high": """highest number, highest numbered, highest value, biggest number, largest number,
        higher number, bigger number, greatest, highest valued, largest value, biggest value,
        greatest value, highest digit, greatest numeral, greatest number, highest numeral, largest
        numeral""",
    "low": """lowest number, lowest numbered, lowest value, smallest number, lower number, smaller
        number, lowest valued, smallest value, lowest digit, lowest numeral, smallest numeral""",
}


def looks() -> Knowledge:
    words = [
        Word("attribute", key, own[key]) for own in (COLORS, SIZES, SHAPES, VALUES) for key in own
    ]
    qualities = [
        Word("quality", "large", "size, sizes"),
        Word("quality", "tall", "height"),
        Word("quality", "long", "length"),
        Word("quality", ", ".join(COLORS), "colour, color, colours, colors"),
        Word("quality", "kind", "kind, type, name, kinds, types, category"),
    ]
    selectors = [
        Selector([*COLORS, *SHAPES], rate_looks, least=0.5),
        Selector(list(SIZES), rate_looks, margin=0.14, divides=True),
        Selector(list(VALUES), rate_looks, margin=0.5),
    ]
    return Knowledge(words=words + qualities, selectors=selectors)


def rate_looks(meaning: str, things: list[Thing], marks: list[Thing]) -> list[float]:
    """Sizes are logarithms, so that their margin is a ratio. A main colour counts for most."""
    rates = []
    for thing in things:
        box = thing.size
        height = max(height_of(box), 0.002)
        if meaning in SIZES:
            bulk = (box.length * box.width * height) ** (1 / 3)
            sizes = {"large": bulk, "tall": height, "long": box.length, "wide": box.width}
            sizes.update({"small": 1 / bulk, "short": 1 / height, "narrow": 1 / box.width})
            rates.append(math.log(sizes[meaning]))
        elif meaning == "loose":
            is_solid = thing.seen.name or (box.width > 0.015 and height > 0.012)
            rates.append(1.0 if is_solid and is_loose(thing) else 0.0)
        elif meaning == "motley":
            rates.append(float(len([w for w in thing.seen.name.split() if w in COLORS]) > 1))
        elif meaning in ("even", "odd", *VALUES):
            last = thing.seen.name.rpartition(" ")[2]
            value = int(last) if last.isdigit() else 0
            values = {"high": value, "low": -value, "odd": value % 2, "even": 1 - value % 2}
            rates.append(float(values[meaning]) if last.isdigit() else -1e9)
        elif not thing.in_view:
            rates.append(0.0)
        else:
            seen = robot.appearance(thing.seen.region)
            if meaning in COLORS:
                rates.append(
                    1 - 0.2 * seen.colors.index(meaning) if meaning in seen.colors else 0.0
                )
            else:
                rates.append(1.0 if (seen.roundness > 0.78) == (meaning == "round") else 0.0)
    return rates
