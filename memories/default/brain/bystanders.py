from skill2real_ros.skill import Check, Finding, Goal, Knowledge, known_things, parameter

from ..cerebellum.span import height_of
from .lies_within import apart, lies_within
from .part_of import thing_in

NUDGE: float = parameter("NUDGE")


def bystanders() -> Knowledge:
    check = Check(["undisturbed"], is_undisturbed, lambda goal: "{thing} left as it stood")
    return Knowledge(checks=[check])


def is_undisturbed(goal: Goal) -> Finding:
    thing, world = thing_in(goal), known_things()
    first, box = thing.size, thing.seen.box
    moving = [other for other in world if any(part.joint != "none" for part in other.parts)]
    # What is not recognised may be a piece of something else, or a flaw of the camera's.
    is_vague = not thing.seen.name and (not thing.in_view or height_of(first) < 0.03)
    if is_vague or any(lies_within(first.center, other.size, 0.0) for other in moving):
        return Finding(True)
    if not thing.in_view:
        if any(t.in_view and lies_within(first.center, t.seen.box, 0.01) for t in world):
            return Finding(True)
        return Finding(None, "it is no longer to be seen", first.center.with_z(first.top))
    is_tall = height_of(first) > 1.3 * first.width
    if is_tall and box.top < first.top - 0.35 * height_of(first):
        return Finding(False, "it has been knocked over")
    distance = apart(thing.seen, first.center)
    if distance > max(NUDGE, first.length / 2):
        return Finding(False, f"it has been moved by {distance:.2f} m")
    return Finding(True)
