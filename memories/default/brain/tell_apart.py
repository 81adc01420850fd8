import re

from skill2real_ros.skill import Detection, fail, robot

from ..cerebellum.span import height_of
from .lies_within import apart, lies_within
from .read_instruction import SIDES, splits
from .taught import require_short, taught
from .toward import toward

SIZES = "(big|bigg|large|larg|small|little|tall|short|round|square)(?:er|est)?"


def tell_apart(
    things: list[Detection], quality: str, landmark: str, marks: list[Detection]
) -> list[Detection]:
    """Those that have the quality, best first. `marks` are the things that `landmark` names."""
    if quality in ("left", "right", "front", "back") and not landmark:
        axis = toward(quality)
        return [max(things, key=lambda thing: thing.box.center.dot(axis))]
    if quality == "middle":
        return [min(things, key=lambda one: sum(apart(other, one.box.center) for other in things))]
    if not landmark:
        merits = [merit(thing, quality) for thing in things]
        return [things[merits.index(max(merits))]]
    others = [thing for thing in things if all(thing.region != mark.region for mark in marks)]
    middle = (marks[0].box.center + marks[-1].box.center) * 0.5
    nearest = sorted(others, key=lambda thing: apart(thing, middle))
    if quality in ("left", "right", "front", "back"):
        axis = toward(quality)
        nearest = [thing for thing in nearest if (thing.box.center - middle).dot(axis) > 0]
    elif quality in ("on", "top", "in", "under", "from"):
        nearest = [thing for thing in nearest if lies_within(thing.box.center, marks[0].box, 0.0)]
    if not nearest:
        fail(f"sees no {things[0].name or 'such thing'} there, by the {landmark}")
    return nearest[-1:] if quality == "far" else nearest[:1] if quality == "beside" else nearest


def qualifier_of(phrase: str) -> tuple[str, str, str] | None:
    """The rest of the phrase, a quality, and the landmark to which that refers, if any."""
    require_short(phrase)
    for quality, words in (
        ("far", "f[au]rthest(?: away)? from"),
        ("beside", "closest to|close to|nearest to|nearest|between"),
        ("from", "from|out of"),
    ):
        match = re.fullmatch(f"(.+?) (?:{words}) (.+)", phrase)
        if match:
            return str(match.group(1)), quality, str(match.group(2))
    if splits(phrase):
        return splits(phrase)[-1]
    after = re.fullmatch(f"(.+) {SIDES}most", phrase)
    before = re.fullmatch(f"{SIDES}(?:most)? (.+)", phrase) or re.fullmatch(f"{SIZES} (.+)", phrase)
    if after:
        return str(after.group(1)), str(after.group(2)), ""
    if before and taught(phrase) is None:
        return str(before.group(2)), str(before.group(1)), ""
    return None


def merit(thing: Detection, quality: str) -> float:
    if quality in ("round", "square"):
        return robot.appearance(thing.region).roundness * (1 if quality == "round" else -1)
    if quality in ("tall", "short"):
        return height_of(thing.box) * (1 if quality == "tall" else -1)
    volume = thing.box.length * thing.box.width * height_of(thing.box)
    return -volume if quality in ("small", "little") else volume
