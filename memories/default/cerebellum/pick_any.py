from skill2real_ros.skill import Box, Detection, fail, parameter

from .fish import Catch, fish, survey

THIN: float = parameter("THIN")


def pick_any(thing: Detection) -> Catch:
    """From whichever side is free, however thin it is."""
    box = thing.box
    space = Box(box.center, box.length + 0.14, box.length + 0.14, 0.0, box.bottom, box.bottom)
    catch = fish(space, thing.region, survey(space, thing.region))
    if not catch:
        fail("found nothing to take")
    return catch
