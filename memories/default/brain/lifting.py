from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Selector,
    SkillError,
    Thing,
    Word,
    fail,
    known_things,
    robot,
)

from ..cerebellum.pick import pick
from ..cerebellum.take import require_hold
from ..cerebellum.try_move import try_line, try_move
from .is_perched import is_perched
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, rests_on, thing_in
from .set_aside import set_aside


def lifting() -> Knowledge:
    check = Check(
        ["lifted"],
        lambda goal: Finding(
            None if thing_in(goal).held else False, "the hand does not have it up"
        ),
        lambda goal: "{thing} " + f"held {goal.amount:.3g} m up",
    )
    lift = Operator(
        "lift",
        ["lifted"],
        lift_thing,
        applies=lambda goal: is_loose(thing_in(goal)) and not goal.arm,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        waits_for=lambda goal, others: others,
        requires="gripper",
    )
    words = [
        Word("attribute", "stacked", "stacked, stacked up"),
        Word("among", "stacked", "stack, tower"),
        Word("any", "group", "tower"),
        Word("attribute", "held", "grasped, held, gripped, lifted, grabbed, picked, picked up"),
    ]
    stacked = Selector(["stacked"], rate_stacked, least=0.5)
    return Knowledge(words=words, selectors=[stacked], checks=[check], operators=[lift])


def rate_stacked(meaning: str, things: list[Thing], marks: list[Thing]) -> list[float]:
    loose = [thing for thing in known_things() if is_loose(thing)]
    raised = robot.observe().surface + 0.012
    uppers = [t for t in loose if any(rests_on(t, other) for other in loose)]
    uppers += [  # what it stands on may be hidden, but a bin or a shelf would not be
        t
        for t in loose
        if t.in_view
        and (t.seen.box.bottom > raised or is_perched(t))
        and not any(rests_on(t, other) for other in known_things() if not is_loose(other))
    ]
    return [
        1.0 if thing in uppers or any(rests_on(upper, thing) for upper in uppers) else 0.0
        for thing in things
    ]


def lift_thing(goal: Goal, attempt: int) -> Finding:
    thing = thing_in(goal)
    try:
        end = pick(thing.seen, None, attempt).grasp.raised(goal.amount)
        if not (try_line([end], 0.6) or try_move(end)):
            fail("that height is out of reach")
        require_hold()
    except SkillError as error:
        set_aside(thing.seen)
        step_back(True)
        fail(error.message)
    is_there = abs(robot.state().tool.position.z - end.position.z) < 0.005
    return Finding(is_there, "the hand has it at that height" if is_there else "it was held back")
