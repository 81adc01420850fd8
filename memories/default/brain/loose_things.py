from skill2real_ros.skill import Box, Detection, robot

from .lies_within import lies_within
from .look_again import Known
from .things_in_view import is_furniture, things_in_view


def loose_things() -> list[Detection]:
    return [thing for thing in things_in_view() if not is_furniture(thing)]


def hollows() -> list[Box]:
    parts = [part for thing in robot.objects() for part in robot.parts(thing.region)]
    return [part.box for part in parts if part.name.endswith(("inside", "drawer", "compartment"))]


def on_the_table(areas: list[Box]) -> list[Detection]:
    return [thing for thing in loose_things() if comes_from(thing, None, areas)]


def comes_from(thing: Detection, source: Known | None, areas: list[Box]) -> bool:
    """With no source, whether it lies in none of the areas."""
    if source:
        boxes = [part.box for part in source.parts] or [source.seen.box]
        return any(lies_within(thing.box.center, box, 0.0) for box in boxes)
    return not any(lies_within(thing.box.center, area, 0.0) for area in areas)
