from skill2real_ros.skill import Detection, robot

from ..cerebellum.span import height_of
from .lies_within import lies_within


def things_in_view() -> list[Detection]:
    """Without slivers, and stray pieces of what was recognised."""
    seen = robot.objects()
    named = [thing for thing in seen if thing.name]
    return named + [
        thing
        for thing in seen
        if not thing.name
        and 0.015 < thing.box.width <= thing.box.length < 0.5
        and height_of(thing.box) > 0.012
        and not any(
            lies_within(thing.box.center, other.box, 0.0) and other.box.length < 0.15
            for other in named
        )
    ]


def is_furniture(thing: Detection) -> bool:
    """It has parts, other than the face of a small thing."""
    return thing.box.length > 0.06 and any(p.name != "face" for p in robot.parts(thing.region))
