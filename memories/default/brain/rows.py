import math

from skill2real_ros.skill import (
    Box,
    Check,
    Finding,
    Goal,
    Knowledge,
    Method,
    Operator,
    Request,
    SkillError,
    Thing,
    Vec3,
    expect_at,
    fail,
    known_things,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.set_upright import set_upright
from ..cerebellum.span import UP, heading, height_of, span, wrapped
from .lies_within import apart
from .looking import step_back
from .making_way import clear_of, to_take
from .part_of import is_loose, part_of, thing_in
from .set_aside import set_aside
from .toward import toward

ROW_GAP: float = parameter("ROW_GAP")
ROW_PLAY: float = parameter("ROW_PLAY")
ASKEW: float = parameter("ASKEW")
SIGNS = {"plus": "+", "minus": "-", "equals": "="}


def rows() -> Knowledge:
    """`upright_at` is at a spot of a place, with any print the right way up."""
    check = Check(["upright_at"], is_upright_at, lambda goal: "{thing} in its spot on {place}")
    operator = Operator(
        "set upright",
        ["upright_at"],
        lay,
        applies=lambda goal: is_loose(thing_in(goal)),
        needs=room_in_row,
    )
    return Knowledge(methods=[Method("row", row)], checks=[check], operators=[operator])


def row(request: Request) -> list[Goal]:
    place, area = board_of(request)
    count, right = len(request.things), toward("right")
    if not count:
        not_understood("a row needs the names of its parts, in their order")
    size = max(thing.size.length for thing in request.things)
    pitch = min(size + ROW_GAP, (span(area, right) - size) / max(1, count - 1))
    if count > 1 and pitch < size + 0.004:
        not_understood(f"the {place.seen.name} has no room for a row of {count}")
    middle = area.center.with_z(area.bottom)
    return [
        Goal("upright_at", thing, place, spot=middle + right * (pitch * (n - (count - 1) / 2)))
        for n, thing in enumerate(request.things)
    ]


def board_of(request: Request) -> tuple[Thing, Box]:
    """The place that was named, or else the only bare surface, and its level area."""
    boards = [t for t in known_things() if [part.name for part in t.parts] == ["top"]]
    boards = [request.place] if request.place else [t for t in boards if not is_loose(t)]
    if len(boards) != 1:
        not_understood("say where, as in 'on the mat'")
    place = boards[0]
    areas = [part_of(place, request.part)] if request.part else place.parts
    if len(areas) != 1 or areas[0].facing.z < 0.95 or is_loose(place):
        not_understood(f"the {place.seen.name or 'thing'} is no place to lay things out on")
    return place, areas[0].box


def print_of(thing: Thing) -> str:
    """Going by its name, such as "tile 3", "tile a" or "tile plus". Empty if it has none."""
    words = [SIGNS.get(word, word) for word in thing.seen.name.split()]
    return ["", *[word for word in words if word.isdigit() or len(word) == 1]][-1]


def is_upright_at(goal: Goal) -> Finding:
    thing, spot = thing_in(goal), goal.spot or fail("'upright_at' needs a spot")
    box, mark = thing.seen.box, print_of(thing)
    if thing.held:
        return Finding(False, "it is still in the hand")
    if not thing.in_view:
        return Finding(None, "it is out of sight", thing.expected.with_z(box.top))
    if apart(thing.seen, spot) > ROW_PLAY:
        return Finding(False, "it is seen elsewhere")
    if box.top > spot.z + height_of(thing.size) + 0.008:
        return Finding(False, "it does not lie flat")
    if not mark:
        return Finding(True, "it is seen there")
    faces = [part.axis for part in robot.parts(thing.seen.region) if part.name == "face"]
    if not faces:
        return Finding(None, "its print cannot be read", box.center.with_z(box.top))
    ways = 4 if mark == "+" else 2 if mark in list("08-=hinosxz") else 1
    turn = wrapped(heading(faces[0]) - heading(UP.cross(toward("right"))), 2 * math.pi / ways)
    is_upright = abs(turn) < ASKEW
    return Finding(is_upright, "it is seen there" if is_upright else "its print is not upright")


def room_in_row(goal: Goal, attempt: int) -> list[Goal]:
    thing = thing_in(goal)
    spot, size = goal.spot or thing.expected, thing.size.length
    others = [t for t in known_things() if t is not thing]
    blockers = [t for t in others if apart(t.seen, spot) < (size + t.seen.box.length) / 2]
    return to_take(thing) + clear_of(spot, size / 2, blockers)


def lay(goal: Goal, attempt: int) -> None:
    thing, trouble = thing_in(goal), ""
    spot: Vec3 = goal.spot or thing.expected
    try:
        set_upright(thing.seen, spot, heading(UP.cross(toward("right"))), attempt)
        expect_at(thing, spot)
    except SkillError as error:
        trouble = error.message
        set_aside(thing.seen)
    step_back(trouble != "")
    if trouble:
        fail(trouble)
