from skill2real_ros.skill import Detection

from .snug_holds import snug_holds
from .take import Load, take


def pick_part(thing: Detection, attempt: int) -> Load:
    holds = snug_holds(thing)
    turn = attempt % max(1, len(holds))
    return take(thing, holds[turn:] + holds[:turn], thing.box.center.with_z(thing.box.bottom))
