import math

from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    Stance,
    Thing,
    expect_at,
    fail,
    not_understood,
    robot,
)

from ..cerebellum.reorient import reorient
from ..cerebellum.span import UP
from ..cerebellum.square_up import LEVEL
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, thing_in
from .set_aside import set_aside

ONE_GRASP = 2.2  # radians; what is left of such a turn, the part falls through
LONG = 1.25  # times its next longest side


def posing() -> Knowledge:
    turn = Operator(
        "turn",
        ["posed"],
        turn_part,
        applies=lambda goal: is_loose(thing_in(goal)),
        needs=room_to_work,
        attempts=4,
    )
    check = Check(["posed"], is_posed, lambda goal: "{thing} " + goal.pose, aim_pose)
    return Knowledge(checks=[check], operators=[turn])


def room_to_work(goal: Goal, attempt: int) -> list[Goal]:
    """What could not be done where it lay is done in the open."""
    thing = thing_in(goal)
    return to_take(thing) + ([Goal("aside", thing)] if attempt else [])


def aim_pose(goal: Goal) -> Goal:
    thing = thing_in(goal)
    return Goal("posed", thing, pose=pose_meant(thing, goal.pose))


def pose_meant(thing: Thing, word: str) -> str:
    """'over' is made absolute, unless both sides look alike."""
    if not thing.in_view:
        return word
    stances = robot.stances(thing.seen.region)
    if word != "over":
        if not resting(stances, word):
            name = thing.seen.name or "thing"
            not_understood(f"the {name} cannot rest {word}, or looks no different when it does")
        return word
    for own, other in (("right way up", "upside down"), ("upside down", "right way up")):
        if 0 in resting(stances, own) and resting(stances, other):
            return other
    return word


def resting(stances: list[Stance], word: str) -> list[int]:
    """The numbers of those that a word stands for. Only a taught part has a right way up."""
    taught = min(stances, key=lambda own: own.tilt)
    sides = sorted([taught.length, taught.width, taught.height])
    is_long, is_known = sides[2] > LONG * sides[1], taught.fit > 0
    ends = [own.foot for own in stances if own.order not in (1, 2)]
    feet = ends or [own.foot for own in stances if abs(math.cos(own.tilt)) > LEVEL]
    lowest, found = min(own.height for own in stances), []
    for number, own in enumerate(stances):
        is_up = is_known and own.tilt < 0.2
        fits = {
            "": True,
            "right way up": is_up,
            "upside down": is_known and own.tilt > 2.4,
            "upright": own.height > 0.97 * sides[2] if is_long else is_up,
            "lying": own.height < (0.8 * sides[2] if is_long else lowest + 0.002),
            "wide end down": is_known and own.foot == max([-1.0, *feet]),
            "narrow end down": is_known and len(feet) > 1 and own.foot == min(feet),
        }
        found += [number] if fits.get(word) else []
    return found


def is_mistaken(thing: Thing) -> bool:
    """This look takes it for another part, whose stances it would be given."""
    names = [seen.name for seen in robot.objects() if seen.region == thing.seen.region]
    return any(name not in ("", thing.seen.name) for name in names)


def is_posed(goal: Goal) -> Finding:
    thing = thing_in(goal)
    if thing.held:
        return Finding(False, "it is still in the hand")
    if goal.pose == "over":
        return Finding(None, "its two sides look alike")
    top = thing.expected.with_z(thing.seen.box.top)
    if not thing.in_view:
        return Finding(None, "it is out of sight", top)
    stances = robot.stances(thing.seen.region)
    wanted = resting(stances, goal.pose)
    if not wanted or 0 < stances[0].fit < 0.55 or is_mistaken(thing):
        return Finding(None, "it is not clear how it lies", top)
    is_so = 0 in wanted and -stances[0].down.z > LEVEL
    return Finding(is_so, "it is seen to rest so" if is_so else "it is seen to rest otherwise")


def turn_part(goal: Goal, attempt: int) -> Finding | None:
    thing = thing_in(goal)
    try:
        if goal.pose == "over":
            return turn_over(thing)
        for _ in range(3):
            stances = robot.stances(thing.seen.region)
            wanted = resting(stances, goal.pose)
            if not wanted or wanted[0] == 0:
                break
            tip_toward(thing, stances, stances[wanted[0]])
    except SkillError as error:
        set_aside(thing.seen)
        step_back(True)
        fail(error.message)
    return None


def tip_toward(thing: Thing, stances: list[Stance], wanted: Stance) -> None:
    """One grasp's worth, by way of another stance if need be. Then it looks again."""
    if -wanted.down.z < math.cos(ONE_GRASP):
        ways = [(min(-own.down.z, own.down.dot(wanted.down)), own) for own in stances]
        nearness, wanted = max(ways, key=lambda way: way[0])
        if nearness < math.cos(ONE_GRASP):
            fail("it has no side to rest on between two grasps")
    reorient(thing.seen, stances[0], wanted.down, wanted.height)
    look_again(thing)


def turn_over(thing: Thing) -> Finding:
    """By two quarter turns. The cameras cannot tell its sides apart, so it keeps count."""
    now, *others = robot.stances(thing.seen.region)
    sides = [own for own in others if abs(own.down.z) < 0.3]
    if not sides:
        fail("it has no side to rest on between two grasps")
    side = min(sides, key=lambda own: own.height)
    top = reorient(thing.seen, now, side.down, side.height).rotate(UP)
    look_again(thing)
    between = robot.stances(thing.seen.region)[0]
    if abs(between.height - side.height) > 0.004:
        return Finding(False, "it fell over between two grasps")
    reorient(thing.seen, between, top, now.height)
    look_again(thing)
    is_flat = abs(robot.stances(thing.seen.region)[0].height - now.height) < 0.004
    return Finding(is_flat, "it was turned by two quarters" if is_flat else "it fell on its side")


def look_again(thing: Thing) -> None:
    expect_at(thing, thing.seen.box.center.with_z(thing.seen.box.bottom))
    step_back()
    if not thing.in_view:
        fail("it is no longer to be seen")
