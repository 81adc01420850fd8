from skill2real_ros.skill import SkillError, Thing, robot

from ..cerebellum.span import height_of


def is_perched(thing: Thing) -> bool:
    """It is seen as one with what it stands on, and so as taller than it can be."""
    box, height = thing.seen.box, height_of(thing.seen.box)
    is_taught = any(part.name == "face" for part in thing.parts)
    if not (thing.in_view and is_taught) or thing.held or height < 0.9 * box.width:
        return False
    try:
        size = robot.pose_of(thing.seen.region).size
    except SkillError:
        return False
    sides = [size.x, size.y, size.z]
    return height > 1.6 * min(sides) and all(abs(height - side) > 0.006 for side in sides)
