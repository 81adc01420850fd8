from skill2real_ros.skill import Knowledge, Selector, Thing, Word, known_things

from .lies_within import apart, lies_within
from .toward import toward

SIDES = ["left", "right", "front", "back"]
NEAR = 0.14  # metres between the outlines of things that are next to each other


def whereabouts() -> Knowledge:
    selectors = [
        Selector([*SIDES, "middle", "nearest", "farthest"], rate_places, margin=0.015),
        Selector(["top", "bottom", "free"], rate_places, margin=0.008),
        Selector(["beside", "between"], rate_places, least=-NEAR, margin=0.02),
        Selector([f"{side} of" for side in SIDES], rate_places, least=0.02),
        Selector(["from", "under", "down"], rate_places, least=0.5),
    ]
    # Nearest to whom is not said, so no selector takes these, and they are asked about.
    words = [
        Word(
            "attribute",
            "distant",
            "nearest, closest, nearer, closer, near, far, farthest, furthest",
        )
    ]
    return Knowledge(words=words, selectors=selectors)


def rate_places(meaning: str, things: list[Thing], marks: list[Thing]) -> list[float]:
    side = meaning.partition(" ")[0]
    axis = toward(side) if side in SIDES else None
    world = known_things() if meaning in ("free", "down") else []
    rates = []
    for thing in things:
        box, mark = thing.seen.box, (marks or [thing])[0].seen
        at, others = box.center, [other.seen for other in world if other is not thing]
        if axis:
            rate = at.dot(axis) - (mark.box.center.dot(axis) if marks else 0.0)
        elif meaning == "middle":
            rate = -sum(apart(other.seen, at) for other in things)
        elif meaning in ("top", "bottom"):
            rate = box.top if meaning == "top" else -box.top
        elif meaning in ("nearest", "farthest"):
            rate = apart(mark, at) * (1 if meaning == "farthest" else -1)
        elif meaning == "beside":
            rate = (box.width + mark.box.width) / 2 - apart(mark, at)
        elif meaning == "between":
            ends = [other.seen for other in marks]
            rate = 2 * (apart(ends[0], ends[-1].box.center) - sum(apart(end, at) for end in ends))
        elif meaning == "free":
            gaps = [apart(other, at) - (box.length + other.box.width) / 2 for other in others]
            rate = min([0.04, *gaps]) + 0.5 * box.top
        elif meaning == "from":
            is_over = lies_within(at, mark.box, 0.0) and box.top > mark.box.bottom + 0.004
            is_borne = box.length < mark.box.length or box.top > mark.box.top + 0.004
            rate = 1.0 if is_over and is_borne else 0.0
        elif meaning == "under":
            rate = (
                1.0
                if lies_within(mark.box.center, box, 0.0) or lies_within(at, mark.box, 0.0)
                else 0.0
            )
            rate = rate if box.top < mark.box.top else 0.0
        else:
            bearers = [
                o.box
                for o in others
                if o.box.length > box.length and o.box.top - o.box.bottom > 0.008
            ]
            rate = (
                0.0
                if any(
                    lies_within(at, other, -0.005)
                    and (other.length < 0.3 or box.bottom > other.bottom + 0.02)
                    for other in bearers
                )
                else 1.0
            )
        rates.append(rate)
    return rates
