from skill2real_ros.skill import Detection, Vec3, parameter, robot

from .choose_grasps import Hold, choose_grasps, pointing
from .deliverable_first import deliverable_first
from .pick_any import pick_any
from .pick_dish import is_dish, pick_dish
from .pick_part import pick_part
from .snug_holds import has_face
from .span import height_of
from .suck import has_cup, suck
from .take import Load, take

REACH_LEAN: float = parameter("REACH_LEAN")
SWING_SHARE: float = parameter("SWING_SHARE")


def pick(thing: Detection, goal: Vec3 | None = None, attempt: int = 0) -> Load:
    """Steers the middle of the thing's base. With a `goal`, by a hold that can get there."""
    if has_cup():
        return suck(thing, attempt)
    box, leans = thing.box, [0.0, REACH_LEAN, -REACH_LEAN]
    base = middle_of(thing).with_z(box.bottom)
    if has_face(thing) and box.length < 0.1:
        return pick_part(thing, attempt)
    if is_dish(thing):
        return pick_dish(thing, goal, attempt)
    holds = handle_holds(thing) + choose_grasps(thing, leans)
    holds = holds or choose_grasps(thing, leans, edges=True)
    if not holds:
        return pick_any(thing).load
    holds = deliverable_first(holds[attempt:] + holds[:attempt], thing, base, goal)
    load = take(thing, holds, base)
    if height_of(box) > box.width:  # held by its rim, it swings inward
        load.hang = (load.hang * (1 - SWING_SHARE)).with_z(load.hang.z)
    return load


def handle_holds(thing: Detection) -> list[Hold]:
    """Across a taught handle, near the body."""
    holds = []
    for part in robot.parts(thing.region):
        if part.name == "handle":
            ahead = (middle_of(thing) - part.box.center).with_z(0)
            grip = (part.box.center + ahead * 0.27).with_z(part.box.bottom + 0.007)
            holds += [Hold(pointing(grip, ahead, lean), 0.055, 0.07) for lean in (0.0, 0.4, -0.4)]
    return holds


def middle_of(thing: Detection) -> Vec3:
    """Leaving out a taught handle."""
    for part in robot.parts(thing.region):
        if part.name == "inside":
            return part.box.center
    return thing.box.center
