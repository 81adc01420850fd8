from skill2real_ros.skill import (
    Box,
    Check,
    Goal,
    Knowledge,
    Operator,
    Part,
    SkillError,
    Thing,
    expect_at,
    fail,
    goals_left,
    known_things,
    not_understood,
    parameter,
    robot,
)

from ..cerebellum.lay_down import lay_down
from ..cerebellum.put_in import put_in
from ..cerebellum.put_on import put_on
from ..cerebellum.slide_in import slide_in
from ..cerebellum.span import NOWHERE, UP, height_of
from .choose_spot import USUAL_PARTS, area_of, at_spot, choose_spot, gap_between, rests_in
from .comes_first import comes_first
from .dropping import is_small_part
from .is_still_placed import is_still_placed
from .lies_within import lies_within
from .looking import step_back
from .making_way import blockers, clear_of, to_reach, to_take
from .part_of import is_loose, part_of, place_in, rests_on, thing_in
from .posing import pose_meant
from .seats_of import seats_of
from .set_aside import set_aside
from .toward import toward

ATTEMPTS: int = parameter("ATTEMPTS")
CARRY_COST: float = parameter("CARRY_COST")
SHIFT: float = parameter("SHIFT")

PHRASES = {
    "in": "in",
    "on": "on",
    "top": "on top of",
    "under": "under",
    "left": "to the left of",
    "right": "to the right of",
    "front": "in front of",
    "back": "behind",
    "beside": "beside",
    "between": "between {other} and",
    "at": "at",
}


def placing() -> Knowledge:
    relations = list(PHRASES)
    carry = Operator(
        "carry",
        relations,
        move_thing,
        applies=lambda goal: (
            is_loose(thing_in(goal)) and not (is_small_part(goal) or seats_of(goal))
        ),
        needs=lambda goal, attempt: to_take(thing_in(goal)) + to_reach(goal.place, goal.part),
        prefers=room_for,
        waits_for=comes_first,
        requires="gripper",
        attempts=ATTEMPTS,
        cost=CARRY_COST,
    )
    check = Check(relations, is_still_placed, in_words, aim_at)
    return Knowledge(checks=[check], operators=[carry])


def in_words(goal: Goal) -> str:
    if goal.spot:
        return (
            "{thing} " + f"moved by {goal.amount:.3g} m, to ({goal.spot.x:.2f}, {goal.spot.y:.2f})"
        )
    gap = f"{goal.amount:.3g} m " if goal.amount else ""
    part = "" if goal.part in ("", "inside", "top", "underneath") else "the {part} of "
    return "{thing} " + f"{gap}{PHRASES[goal.relation]} {part}" + f"{{place}} {goal.pose}".strip()


def aim_at(goal: Goal) -> Goal:
    """Finds the part of the place that is meant."""
    thing, relation = thing_in(goal), goal.relation
    if not goal.place and relation in ("left", "right", "front", "back"):
        box, way = thing.seen.box, goal.amount or SHIFT
        spot = box.center.with_z(box.bottom) + toward(relation) * way
        return Goal("at", thing, amount=way, spot=spot)
    place = place_in(goal)
    name = place.seen.name or "thing"
    if thing is place or thing is goal.other:
        not_understood(f"the {name} cannot go {PHRASES[relation].split()[0]} itself")
    if relation not in USUAL_PARTS:
        return Goal(relation, thing, place, "", goal.other, goal.amount)
    parts = {part.name: part for part in sorted(place.parts, key=lambda p: -round(p.position, 2))}
    hollows = [own for own in parts if own.endswith(("inside", "drawer", "compartment"))]
    is_shelf = "inside" in parts and parts["inside"].facing.z < 0.5 and "door" not in parts
    wanted = [goal.part or USUAL_PARTS[relation]]
    if not goal.part and relation == "in":  # as one says of a plate or a rack
        wanted += hollows or (["top"] if "knob" not in parts else [])
    elif not goal.part and relation != "under" and "handle" not in parts:
        wanted = ["inside", *wanted] if is_shelf and relation == "on" else [*wanted, "inside"]
    part = [*[own for own in wanted if own in parts], ""][0]
    is_wrong = part.endswith(("handle", "knob", "door")) or (relation == "under") != (
        part == "underneath"
    )
    if is_wrong or (goal.part and not part):
        not_understood(f"nothing can go {PHRASES[relation]} the {goal.part or name}")
    if not part and relation == "in":
        try:
            robot.opening(place.seen.region)
        except SkillError:
            if not any(rests_on(other, place) for other in known_things()):
                not_understood(f"nothing can go in the {name}, which has no opening")
    pose = pose_meant(thing, goal.pose) if goal.pose else ""
    exact = Goal(
        relation,
        thing,
        place,
        part,
        pose=pose,
        rows=goal.rows,
        columns=goal.columns,
        layers=goal.layers,
    )
    is_exact = (pose or goal.rows or goal.layers) and pose != "over" and seats_of(exact)
    return exact if is_exact else Goal(relation, thing, place, part)


def room_for(goal: Goal, attempt: int) -> list[Goal]:
    """At its destination. After failures, also before that, and then about the thing itself."""
    thing, world = thing_in(goal), known_things()
    area, box = area_of(goal, thing), thing.seen.box
    sharing = [other.thing for other in goals_left() if other.place is goal.place]
    spared = [thing, goal.place, goal.other, *sharing]
    spot = choose_spot(goal, thing).box
    own = at_spot(box, spot.center, spot.yaw if spot.length == thing.size.length else None)
    if goal.relation not in USUAL_PARTS:
        found = [other for other in world if gap_between(other.seen.box, own) < -0.005]
    elif goal.part:  # what leaves no room beside it, or is to go anyway
        is_seat = area.name == "top" and area.box.length < 0.15
        leaving = [other.thing for other in goals_left()]
        found = [
            other
            for other in world
            if rests_in(other, area)
            and (is_seat or other in leaving or gap_between(other.seen.box, own) < -0.01)
        ]
    else:
        found = [t for t in world if goal.relation != "in" and rests_on(t, place_in(goal))]
    reach = max(box.length, min(area.box.length, 0.3)) / 2
    wishes = clear_of(area.box.center, reach, [t for t in found if t not in spared])
    if attempt > 0 and area.facing.z < 0.5:
        wishes += blockers(
            place_in(goal), part_of(place_in(goal), goal.part), [thing], 0.1 * min(attempt - 1, 1)
        )
    if attempt == 2:
        wishes.append(Goal("aside", thing))
    if attempt == 3:
        near = [t for t in world if t not in spared and gap_between(t.seen.box, box) < 0.06]
        near = [other for other in near if not rests_on(thing, other)]
        wishes += clear_of(box.center, box.length / 2 + 0.06, near)
    return wishes


def move_thing(goal: Goal, attempt: int) -> None:
    thing, trouble = thing_in(goal), ""
    spot = choose_spot(goal, thing)
    try:
        deliver(thing, spot, goal.place, attempt)
        expect_at(thing, spot.box.center)
    except SkillError as error:
        trouble = error.message
        set_aside(thing.seen)
    step_back(trouble != "")
    if trouble:
        fail(trouble)


def deliver(known: Thing, spot: Part, place: Thing | None, attempt: int) -> None:
    thing, box = known.seen, spot.box
    is_small = height_of(thing.box) < 0.05 and thing.box.width < 0.07
    whole = place.seen.box if place else box
    is_bowl = (
        place and not place.parts and lies_within(box.center, whole, 0.0) and whole.width > 0.07
    )
    is_shared = box.length == known.size.length
    if spot.facing.z < 0.5:
        slide_in(thing, spot, attempt)
    elif spot.facing.z < 0.95:  # a slope
        across = spot.facing.cross(UP)
        uphill = across.cross(spot.facing) * (1 / across.norm())
        middle = box.center + spot.facing * (thing.box.width / 2 + 0.012) + uphill * 0.02
        lay_down(thing, middle, [uphill], attempt)
    elif spot.name == "top" and is_small and is_bowl:  # jaws that open deep in it would lift it
        bowl = Box(box.center, box.length, box.width, 0.0, whole.bottom + 0.01, box.top)
        put_in(thing, bowl, box.top + 0.02, NOWHERE, attempt)
    elif spot.name == "top":
        is_long = thing.box.length > 1.3 * thing.box.width
        put_on(thing, box.center, attempt, box.yaw if is_shared and is_long else None)
    elif spot.joint == "slide" and height_of(thing.box) > height_of(box) + 0.02:
        along = spot.axis.cross(UP)
        middle = box.center.with_z(box.top) + spot.axis * 0.035
        lay_down(thing, middle, [along, along * -1], attempt)
    else:
        put_in(thing, box, whole.top if spot.joint == "none" else box.top, spot.axis, attempt)
