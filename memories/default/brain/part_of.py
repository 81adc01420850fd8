from skill2real_ros.skill import Box, Goal, Part, Thing, fail, robot

from ..cerebellum.span import height_of
from .lies_within import lies_within


def part_of(whole: Thing, name: str) -> Part:
    for part in whole.parts:
        if part.name == name:
            return part
    fail(f"cannot make out the {name} of the {whole.seen.name}")


def thing_in(goal: Goal) -> Thing:
    return goal.thing or fail(f"'{goal.relation}' needs a thing")


def place_in(goal: Goal) -> Thing:
    return goal.place or fail(f"'{goal.relation}' needs a place")


def way_in(place: Thing | None, hollow: str) -> str:
    """The handle that opens a hollow, if it has one."""
    handle = "door handle" if hollow == "inside" else f"{hollow} handle"
    return handle if place and any(part.name == handle for part in place.parts) else ""


def longest(box: Box) -> float:
    return max(box.length, height_of(box))


def is_loose(thing: Thing) -> bool:
    """Furniture, containers and the cell's own places stay where they are."""
    names = [part.name for part in thing.parts]
    if "handle" in names or all(name == "face" for name in names):
        return thing.size.width < 0.25
    if thing.size.length >= 0.15 or "inside" in names:
        return False
    return not (names == ["top"] and thing.in_view and robot.seats(thing.seen.region))


def rests_on(upper: Thing, lower: Thing) -> bool:
    """Or in it. Both are loose."""
    box, base = upper.seen.box, lower.seen.box
    covers = abs(box.bottom - base.top) < 0.006 and box.bottom > base.bottom + 0.012
    covers = covers or (box.top > base.top + 0.015 and box.length < base.length + 0.02)
    if covers and upper.in_view and not upper.held and lies_within(base.center, box, 0.0):
        return is_loose(upper)  # only a side of the lower one may show
    outline = [*[part.box for part in lower.parts if part.name == "inside"], base][0]
    if upper is lower or not upper.in_view or not lies_within(box.center, outline, -0.004):
        return False
    is_higher = box.top > base.top + 0.004
    is_raised = box.bottom > base.bottom + 0.008
    is_smaller = box.length < min(0.8 * base.length, base.length - 0.02)
    is_within = is_smaller and box.top > base.bottom + 0.012
    is_borne = is_within or (is_higher and (is_raised or box.length < base.length + 0.015))
    return is_borne and is_loose(upper) and not upper.held
