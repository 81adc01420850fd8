import math
import re

from skill2real_ros.skill import (
    Box,
    Detection,
    SkillError,
    Vec3,
    fail,
    not_understood,
    parameter,
    report_fate,
    robot,
)

from ..cerebellum.set_upright import set_upright
from ..cerebellum.span import UP, heading, span
from .find import find
from .ground import known_as
from .lies_within import apart
from .look_again import first_seen, step_back
from .loose_things import loose_things
from .make_way import put_aside
from .read_sets import open_place
from .set_aside import set_aside
from .things_in_view import things_in_view
from .toward import toward
from .work_on_set import PART_ATTEMPTS, inspect

ROW_GAP: float = parameter("ROW_GAP")


def lay_out(names: list[str], phrase: str) -> None:
    place = open_place(phrase)
    if not place:
        not_understood(f"the {find(phrase).name} is no place for a row")
    inspected: list[Vec3] = []
    while missing(names) and inspect(loose_things(), inspected):
        continue
    if missing(names):
        fail(f"sees too few of the {missing(names)[0]}")
    right, area = toward("right"), place.parts[0].box
    sizes = [robot.objects(name)[0].box for name in names]
    slots, trouble = slots_along(area, right, max(box.length for box in sizes), len(names)), ""
    reported: list[int] = []
    is_lost = False
    for turn in range(PART_ATTEMPTS * (len(names) + 1)):
        held = [in_slot(name, slots[n], right) for n, name in enumerate(names)]
        waiting = [n for n in range(len(names)) if not held[n]]
        spare = [t for n in waiting[:1] for t in robot.objects(names[n]) if t not in held]
        if not waiting:
            return
        if not spare and turn and is_lost:
            break
        if not spare:
            trouble, is_lost = f"lost sight of the {names[waiting[0]]}", True
            step_back([])
            continue
        slot, thing = slots[waiting[0]], spare[0]
        blockers = [t for t in loose_things() if apart(t, slot) < thing.box.length and t != thing]
        if blockers:
            world = [first_seen(other) for other in things_in_view()]
            put_aside(known_as(blockers[0], world), slot, 0.03, [area], world, [])
            continue
        is_lost = False
        try:
            set_upright(thing, slot, heading(UP.cross(right)), turn // (len(names) + 1))
            if waiting[0] not in reported:
                reported.append(waiting[0])
                report_fate(thing, place.seen.name)
            trouble = ""
        except SkillError as error:
            trouble = error.message
            set_aside(thing)
        step_back([], trouble != "")
    fail(trouble or "the row is not as it should be")


def missing(names: list[str]) -> list[str]:
    return [name for name in names if len(robot.objects(name)) < names.count(name)]


def slots_along(area: Box, right: Vec3, size: float, count: int) -> list[Vec3]:
    pitch = min(size + ROW_GAP, (span(area, right) - size) / max(1, count - 1))
    if count > 1 and pitch < size + 0.004:
        fail(f"there is no room for a row of {count}")
    return [
        area.center.with_z(area.bottom) + right * (pitch * (n - (count - 1) / 2))
        for n in range(count)
    ]


def in_slot(name: str, slot: Vec3, right: Vec3) -> Detection | None:
    """A print must be upright. What has none looks alike when it is turned, or nearly."""
    for thing in robot.objects(name):
        faces = [part.axis for part in robot.parts(thing.region) if part.name == "face"]
        is_upright = not faces or faces[0].dot(UP.cross(right)) > math.cos(0.25)
        if apart(thing, slot) < 0.01 and (is_upright or not re.search("\\d|\\b\\w\\b", name)):
            return thing
    return None
