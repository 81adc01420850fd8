import re

from skill2real_ros.skill import (
    Goal,
    Knowledge,
    Method,
    Request,
    Thing,
    known_things,
    not_understood,
    parameter,
)

from .lies_within import lies_within
from .making_way import clear_of
from .part_of import is_loose
from .rows import board_of, print_of, row
from .toward import toward

WIDE_GAP: float = parameter("WIDE_GAP")
SIDE = "(?:0|[1-9][0-9]*)(?:[-+](?:0|[1-9][0-9]*))*"
MOST_ADDED = 4  # tiles of one sum


def arithmetic() -> Knowledge:
    return Knowledge(methods=[Method("equation", complete), Method("sum", add_up)])


def complete(request: Request) -> list[Goal]:
    """One or two tiles go in the row's gap, or else at one of its ends. The rest stay."""
    (place, area), right = board_of(request), toward("right")
    things = [thing for thing in known_things() if thing.in_view and is_loose(thing)]
    laid = [thing for thing in things if lies_within(thing.seen.box.center, area, 0.0)]
    laid.sort(key=lambda thing: thing.seen.box.center.dot(right))
    marks = [print_of(thing) for thing in laid]
    if len(laid) < 2 or not all(marks):
        why = "something there cannot be read" if len(laid) > 1 else "too few tiles lie there"
        not_understood(f"sees no equation on the {place.seen.name}: {why}")
    spots = [thing.seen.box.center.with_z(area.bottom) for thing in laid]
    steps = [(spots[n + 1] - spots[n]).dot(right) for n in range(len(laid) - 1)]
    size, text = min(thing.seen.box.length for thing in laid), " ".join(marks)
    if min(steps) < 0.8 * size:
        not_understood(f"the tiles on the {place.seen.name} do not lie in one row")
    stays = [Goal("upright_at", t, place, spot=spots[n]) for n, t in enumerate(laid)]
    pitch = min(*steps, 2 * size)
    gaps = [n + 1 for n, step in enumerate(steps) if step > WIDE_GAP * pitch]
    if is_true(marks) and not gaps:
        return stays
    tiles = [t for t in request.things or things if t not in laid and print_of(t) and not t.spared]
    fills = [[a] for a in tiles] + [[a, b] for a in tiles for b in tiles if a is not b]
    why = f"sees no tiles that make '{text}' a true equation"
    for at in [*gaps, len(laid), 0]:
        for fill in fills:
            if not is_true([*marks[:at], *[print_of(tile) for tile in fill], *marks[at:]]):
                continue
            start = spots[at - 1] if at else spots[0] - right * (pitch * (len(fill) + 1))
            step = (spots[at] - start) * (1 / (len(fill) + 1)) if at in gaps else right * pitch
            ends = [start + step * (n + 1) for n in range(len(fill))]
            if step.norm() > size + 0.004 and all(lies_within(end, area, -0.005) for end in ends):
                moves = [Goal("upright_at", t, place, spot=ends[n]) for n, t in enumerate(fill)]
                return moves + stays
            why = f"the {place.seen.name} has no room for the rest of '{text}'"
    not_understood(why)


def is_true(marks: list[str]) -> bool:
    text = "".join(marks)
    if not re.fullmatch(f"{SIDE}={SIDE}", text):
        return False
    left, right = [sum(int(n) for n in re.findall("-?[0-9]+", side)) for side in text.split("=")]
    return left == right


def add_up(request: Request) -> list[Goal]:
    """With as few tiles as will do, but two or more, unless their count was given."""
    place, area = board_of(request)
    things = [thing for thing in known_things() if thing.in_view and print_of(thing).isdigit()]
    there = [thing for thing in things if lies_within(thing.seen.box.center, area, 0.0)]
    tiles = [t for t in things if not t.spared and (t in request.things or not request.things)]
    if request.number is None or request.count > MOST_ADDED:
        not_understood(f"a sum needs a number to make, with up to {MOST_ADDED} tiles")
    ways: dict[tuple[int, int], list[Thing]] = {(0, 0): []}  # by their count and their total
    for tile in sorted(tiles, key=lambda tile: tile not in there):
        for (count, total), way in list(ways.items()):
            ways.setdefault((count + 1, total + int(print_of(tile))), [*way, tile])
    for count in [request.count] if request.count else range(2, MOST_ADDED + 1):
        if (count, request.number) in ways:
            chosen = ways[count, request.number]
            surplus = clear_of(area.center, area.length / 2, [t for t in there if t not in chosen])
            return surplus + row(Request(chosen, place, request.part))
    seen = ", ".join(print_of(tile) for tile in tiles) or "none"
    not_understood(f"sees no {request.count or 'few'} tiles that make {request.number}, of: {seen}")
