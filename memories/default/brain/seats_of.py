import math

from skill2real_ros.skill import Box, Goal, Seat, Stance, Thing, Vec3, fail, known_things, robot

from ..cerebellum.seat import play_of
from ..cerebellum.span import UP, direction, height_of
from ..cerebellum.square_up import THIN
from ..cerebellum.take_out import is_snug
from .choose_spot import gap_between
from .lies_within import lies_within
from .part_of import is_loose, longest, thing_in
from .posing import resting

LOOSE = 0.012  # metres of play, beyond which a pocket is for some other part
FINGER = 0.018  # between parts, where a finger goes
PATCH = 0.005  # metres of height
GAP = 0.006  # and where none does

LAID: list[Vec3] = []  # where parts have been set down


def seats_of(goal: Goal) -> list[Seat]:
    """Those among which the goal's thing must find one. None if it may lie anyhow."""
    place, thing = goal.place, goal.thing
    if not (place and thing and place.in_view and [p.name for p in place.parts] == [goal.part]):
        return []
    seats = robot.seats(place.seen.region)
    if not seats or seats[0].kind not in ("bin", "surface"):
        return seats
    [whole] = seats
    if is_snug(whole, longest(thing.size)):
        return [Seat("pocket", whole.box, False, 1, "", whole.pose)]
    return seats if goal.pose or whole.pose or goal.rows or goal.layers else []


def choose_seat(goal: Goal, seats: list[Seat], stances: list[Stance]) -> tuple[Seat, int, Stance]:
    """A free one, with the number of the stance in which the thing goes there, and that stance."""
    thing, first = thing_in(goal), seats[0]
    name, numbers = thing.seen.name or "thing", stances_for(goal, first, stances)
    if first.kind not in ("pocket", "peg"):
        return free_cell(goal, seats, stances[numbers[0]]), numbers[0], stances[numbers[0]]
    sunken = robot.stances(thing.seen.region, height_of(first.box) * (first.kind == "pocket"))
    fits: list[tuple[float, Seat, int]] = []
    for seat in seats:
        for number in numbers if seat.takes in ("", name.lower()) else []:
            own, box = sunken[number], seat.box
            play = play_of(own, seat)
            slack = (
                play if seat.kind == "peg" else max(box.length - own.length, box.width - own.width)
            )
            if play > -0.0003 and (slack < LOOSE or len(seats) == 1 or seat.takes):
                fits.append((slack + 0.001 * (number > 0) - 0.05 * bool(seat.takes), seat, number))
    if not fits:
        fail(f"no {first.kind} fits the {name}")
    best = min(slack for slack, _, _ in fits)
    free = [fit for fit in fits if fit[0] < best + 0.003 and not present(thing, fit[1].box)]
    if not free:
        fail(f"each {first.kind} for the {name} is taken")
    # A part that hardly stands out of its pocket is not made out, but it shows in the depth.
    holes = [fit[1].box for fit in free]
    cores = [Box(h.center, h.length / 2, h.width / 2, h.yaw, h.bottom, h.top + 0.05) for h in holes]
    ranks = [
        (first.kind == "pocket" and z > first.box.top + 0.002, round(fit[0], 3))
        for fit, z in zip(free, robot.heights(cores), strict=True)
    ]
    _, seat, number = free[ranks.index(min(ranks))]
    return seat, number, sunken[number]


def stances_for(goal: Goal, seat: Seat, stances: list[Stance]) -> list[int]:
    """The numbers of those that would do. On a grid all must be alike, so as taught comes first."""
    word, name = goal.pose or seat.pose, thing_in(goal).seen.name or "thing"
    numbers = resting(stances, word) or fail(f"cannot make out which way the {name} is {word}")
    return sorted(numbers, key=lambda n: seat.kind == "cell" and stances[n].tilt >= 0.2)


def present(thing: Thing, area: Box) -> list[Thing]:
    """The others whose middle is over an area, seen or remembered."""
    near = [t for t in known_things() if t is not thing and lies_within(t.expected, area, 0.0)]
    # A nameless patch may be a flaw of the camera's. If it is not, the touch will tell.
    near = [t for t in near if t.seen.name or (t.in_view and height_of(t.seen.box) > PATCH)]
    return [t for t in near if is_loose(t) and all(part.name == "face" for part in t.parts)]


def free_cell(goal: Goal, seats: list[Seat], stance: Stance) -> Seat:
    """The first of the lowest layer that has one, with its floor on what is there already."""
    thing, whole = thing_in(goal), seats[0]
    place = goal.place.parts[0].box if goal.place else whole.box
    others = present(thing, place)
    is_said = goal.rows > 0 and goal.rows * goal.columns != len(seats)
    cells = [seat.box for seat in seats]
    if whole.kind != "cell" or is_said:
        cells = lattice(place, stance, goal.rows, goal.columns, FINGER * (whole.kind == "bin"))
    elif stance.length > cells[0].length or stance.width > cells[0].width:
        fail("it is too large for a cell of the grid")
    layers, found = goal.layers or whole.layers, []
    top = whole.box.bottom + (layers + 1) * stance.height + 0.05
    outlines = [Box(c.center, stance.length, stance.width, c.yaw, c.bottom, top) for c in cells]
    cores = [Box(o.center, 0.7 * o.length, 0.7 * o.width, o.yaw, o.bottom, top) for o in outlines]
    for cell, own, z in zip(cells, outlines, robot.heights(cores), strict=True):
        under = [other for other in others if overlaps(other, own)]
        is_taken = stance.height < THIN and len(under) > 0  # which the ripple would hide
        is_taken = is_taken or any(other.seen.name not in ("", thing.seen.name) for other in under)
        is_taken = is_taken or (whole.kind != "cell" and any(other.in_view for other in under))
        count = max(int(is_taken), round((z - cell.bottom - 0.002) / stance.height))
        is_alike = all(other.seen.name in ("", thing.seen.name) for other in under if other.in_view)
        if count == 0 or (count < layers and is_alike):
            found.append((max(count, remembered(under, cell, stance)), count, cell))
    if not found:
        fail(f"the {goal.place.seen.name if goal.place else 'place'} is full")
    most, least, cell = min(found, key=lambda own: (own[0], own[1]))
    count = most if most < layers else least  # the touch will tell
    floor = cell.bottom + count * stance.height
    box = Box(cell.center, cell.length, cell.width, cell.yaw, floor, max(floor, cell.top))
    return Seat("cell", box, False, layers - count, "", "")


def remembered(others: list[Thing], cell: Box, stance: Stance) -> int:
    """The layers on a cell, by what was seen or put there. From afar, depth may miss one."""
    spots = LAID + [other.expected for other in others]
    on_it = [at for at in spots if (at - cell.center).with_z(0).norm() < 0.3 * stance.width]
    return max([0] + [int((at.z - cell.bottom) / stance.height + 1.2) for at in on_it])


def overlaps(other: Thing, own: Box) -> bool:
    box = other.seen.box
    yaw = box.yaw if other.in_view else own.yaw
    return gap_between(Box(other.expected, box.length, box.width, yaw, 0.0, 0.0), own) < -0.004


def lattice(area: Box, stance: Stance, rows: int, columns: int, margin: float) -> list[Box]:
    """As many cells as fit with room for the fingers, or the pattern that was given."""
    ways: list[tuple[float, float, int, int, float, float]] = []
    for turn in (0.0, math.pi / 2):
        sides = (area.width, area.length) if turn else (area.length, area.width)
        long = (sides[0] - margin + GAP) / (stance.length + GAP)
        wide = (sides[1] - 2 * margin + FINGER) / (stance.width + FINGER)
        for a, b in ((rows, columns), (columns, rows)) if rows else ((int(long), int(wide)),):
            if 0 < a <= long and 0 < b <= wide:
                ends = sides[0] - margin - stance.length, sides[1] - 2 * margin - stance.width
                pitches = min(sides[0] / a, ends[0] / max(1, a - 1)), ends[1] / max(1, b - 1)
                across = min(pitches[1], max(sides[1] / b, stance.width + FINGER))
                ways.append(
                    (a * b + 0.01 * min(long / a, wide / b), turn, a, b, pitches[0], across)
                )
    if not ways:
        fail("that pattern does not fit, with room for the fingers" if rows else "it is too large")
    _, turn, a, b, ahead, aside = max(ways)
    along = direction(area.yaw + turn)
    along = along * (1 if along.x + 0.7 * along.y > 0 else -1)  # so that each look agrees
    spots = [
        area.center
        + along * (ahead * (i - (a - 1) / 2))
        + UP.cross(along) * (aside * (j - (b - 1) / 2))
        for i in range(a)
        for j in range(b)
    ]
    return [Box(spot, ahead, aside, area.yaw + turn, area.bottom, area.top) for spot in spots]
