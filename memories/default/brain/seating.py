from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Seat,
    SkillError,
    Stance,
    Thing,
    expect_at,
    fail,
    parameter,
    robot,
    take_stock,
)

from ..cerebellum.seat import off_layer, seat
from ..cerebellum.span import UP, height_of
from ..cerebellum.square_up import clear_holds
from ..cerebellum.take_out import nest_of
from .dropping import easier
from .is_made_out import is_made_out
from .is_still_placed import SETTINGS, Setting
from .lies_within import lies_within
from .looking import look, step_back
from .making_way import to_take
from .part_of import is_loose, longest, place_in, thing_in
from .posing import is_mistaken, room_to_work, tip_toward
from .seats_of import LAID, choose_seat, seats_of, stances_for
from .set_aside import set_aside
from .unload import is_to_unload, unload

FELT_DOWN: float = parameter("FELT_DOWN")


def seating() -> Knowledge:
    relations = ["in", "on", "top"]
    operators = [
        Operator(
            "seat",
            relations,
            seat_part,
            applies=lambda goal: is_loose(thing_in(goal)) and bool(seats_of(goal)),
            needs=room_to_seat,
            attempts=4,
            cost=0.1,
        ),
        Operator(
            "lay out",
            relations,
            seat_part,
            applies=is_for_a_surface,
            needs=room_to_seat,
            attempts=3,
            cost=0.2,
        ),
        Operator(
            "unload",
            relations,
            unload,
            applies=is_to_unload,
            needs=lambda goal, attempt: to_take(thing_in(goal)),
            waits_for=easier,
            attempts=2,
            cost=0.3,
        ),
    ]
    check = Check(["made out"], is_made_out, lambda goal: "what {place} holds made out")
    return Knowledge(checks=[check], operators=operators)


def is_for_a_surface(goal: Goal) -> bool:
    """A taught part, for one of the cell's plain surfaces. In rows, those take the most."""
    thing, place = thing_in(goal), goal.place
    if not place or not place.in_view or goal.part != "top" or len(place.parts) != 1:
        return False
    is_part = [part.name for part in thing.parts] == ["face"] and longest(thing.size) < 0.1
    return is_part and bool(robot.seats(place.seen.region)) and not seats_of(goal)


def room_to_seat(goal: Goal, attempt: int) -> list[Goal]:
    """It is put in the open if a second look finds it cramped too, but not for want of a seat."""
    thing = thing_in(goal)
    if not attempt or not thing.in_view:
        return room_to_work(goal, 0)
    if lies_within(thing.expected, place_in(goal).seen.box, 0.0):  # cocked, or on a rim
        return [*room_to_work(goal, 0), Goal("down", thing)]
    try:
        seats = seats_of(goal) or robot.seats(place_in(goal).seen.region)
        _, number, stance = choose_seat(goal, seats, robot.stances(thing.seen.region))
    except SkillError:
        return room_to_work(goal, 0)
    return room_to_work(goal, 0 if is_ready(thing, number, stance) else attempt)


def is_ready(thing: Thing, number: int, stance: Stance) -> bool:
    """Whether it plainly rests as it is to go in, and can be taken so."""
    if number or is_mistaken(thing):
        return False
    is_as_high = abs(height_of(thing.seen.box) - stance.height) < 0.005
    try:
        return bool(nest_of(thing.seen) or (is_as_high and clear_holds(thing.seen, stance)))
    except SkillError:
        return False


def plan_seating(goal: Goal) -> tuple[Seat, int, Stance]:
    """From afar, a part may seem to lean or to lie on another side. So it then looks from near."""
    thing = thing_in(goal)
    seats = seats_of(goal) or robot.seats(place_in(goal).seen.region)
    if is_mistaken(thing):
        look(Goal("seen", thing), 1)
        take_stock()
    target, number, stance = choose_seat(goal, seats, robot.stances(thing.seen.region))
    if is_ready(thing, number, stance):
        return target, number, stance
    look(Goal("seen", thing), 0)
    take_stock()
    try:
        if not thing.in_view or is_mistaken(thing):
            fail("it cannot be made out from near")
        stances = robot.stances(thing.seen.region)
        number = stances_for(goal, seats[0], stances)[0]
        if target.kind == "cell" and abs(stances[number].height - stance.height) < 0.001:
            stance = stances[number]  # the arm may now hide the cells
        else:
            target, number, stance = choose_seat(goal, seats, stances)
        if number == 0 and not nest_of(thing.seen):
            clear_holds(thing.seen, stance)
    except SkillError as error:
        step_back()
        fail(error.message)
    return target, number, stance


def seat_part(goal: Goal, attempt: int) -> Finding | None:
    thing = thing_in(goal)
    for _ in range(4):
        target, number, stance = plan_seating(goal)
        try:
            if number > 0:
                stances = robot.stances(thing.seen.region)
                tip_toward(thing, stances, stances[number])
                continue
            rise = seat(thing.seen, stance, target)
        except SkillError as error:
            set_aside(thing.seen)
            step_back(True)
            fail(error.message)
        LAID.append(target.box.center.with_z(target.box.bottom + (rise or 0.0)))
        expect_at(thing, LAID[-1])
        step_back()  # the hand would hide the seats, and spoil their measurement
        base = target.box.center.with_z(target.box.bottom)
        if rise and target.kind == "cell":
            rise = off_layer(rise, stance, target)
            base = LAID[-1] - UP * rise
        if seats_of(goal):
            SETTINGS.append(Setting(thing, goal.place, target, stance, base))
        if rise is None or rise < -0.0035:
            return None
        depth = height_of(target.box) if target.kind != "cell" else 0.01
        if rise < min(FELT_DOWN, 0.5 * depth):
            return Finding(True, "it was felt to be down")
        return Finding(False, f"it was felt to stand {1000 * rise:.0f} mm too high")
    fail("it does not stay the way up that it should")
