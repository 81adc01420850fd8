from skill2real_ros.skill import Detection

from .pick_any import THIN, pick_any
from .snug_holds import snug_holds
from .span import height_of
from .suck import has_cup, suck
from .take import Load, take
from .take_out import nest_of, take_out


def pick_part(thing: Detection, attempt: int) -> Load:
    if has_cup():
        return suck(thing, attempt)
    if nest := nest_of(thing):
        return take_out(thing, nest)
    holds = snug_holds(thing) if height_of(thing.box) > THIN and attempt != 2 else []
    if not holds:
        return pick_any(thing).load
    turn = attempt % max(1, len(holds))
    return take(thing, holds[turn:] + holds[:turn], thing.box.center.with_z(thing.box.bottom))
