from skill2real_ros.skill import Knowledge, Selector, Thing, Word

from .toward import toward

SIDES = ["left", "right", "front", "back", "middle"]
WORDS = {
    "verb": {
        "put": "put, place, drop, set",
        "move": "move",
        "stack": "stack",
        "take": "take, pick, grab",
        "get": "get",
        "open": "open",
        "shut": "close, shut",
        "running": "turn on",
        "stopped": "turn off",
    },
    "relation": {"in": "in, inside, inside of", "on": "on", "top": "on top of"},
    "state": {"open": "open", "shut": "shut", "running": "on", "stopped": "off"},
    "motion": {"in": "into", "on": "onto", "to": "to"},
    "side": {side: side for side in [*SIDES, "top", "bottom"]},
    "part": {part: part for part in ["drawer", "compartment"]},
}


def plain_words() -> Knowledge:
    words = [Word(kind, key, forms) for kind, own in WORDS.items() for key, forms in own.items()]
    return Knowledge(words=words, selectors=[Selector(SIDES, rate_side, margin=0.015)])


def rate_side(side: str, things: list[Thing], landmarks: list[Thing]) -> list[float]:
    spots = [thing.seen.box.center for thing in things]
    if side == "middle":
        return [-sum((spot - other).norm() for other in spots) for spot in spots]
    axis = toward(side)
    return [spot.dot(axis) for spot in spots]
