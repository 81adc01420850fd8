import math

from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    Operator,
    SkillError,
    expect_at,
    fail,
    not_understood,
    robot,
)

from ..cerebellum.span import height_of, wrapped
from ..cerebellum.turn_about import turn_about
from .lies_within import apart
from .looking import step_back
from .making_way import to_take
from .part_of import is_loose, thing_in
from .set_aside import set_aside

ASKEW = 0.17  # radians, beyond which an outline is seen to lie wrong


def turning() -> Knowledge:
    """An outline may look the same after a turn, so sight can say no, and only touch yes."""
    check = Check(
        ["turned"],
        is_turned,
        lambda goal: (
            "{thing} "
            + f"turned {abs(math.degrees(goal.amount)):.3g} degrees "
            + ("anticlockwise" if goal.amount > 0 else "clockwise")
        ),
        aim_turn,
    )
    turn = Operator(
        "turn it",
        ["turned"],
        turn_thing,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        requires="gripper",
        attempts=1,  # a second could not tell how much of the turn is left
    )
    return Knowledge(checks=[check], operators=[turn])


def aim_turn(goal: Goal) -> Goal:
    thing = thing_in(goal)
    box, name = thing.seen.box, thing.seen.name or "thing"
    if not is_loose(thing):
        not_understood(f"the {name} is not to be turned about")
    if abs(goal.amount) > 6.2:
        not_understood(f"it can turn the {name} only by less than a full turn")
    if goal.spot:
        return goal
    spot, yaw = box.center.with_z(box.bottom), box.yaw + goal.amount
    return Goal("turned", thing, amount=goal.amount, spot=spot, heading=yaw)


def is_turned(goal: Goal) -> Finding:
    thing = thing_in(goal)
    box, size = thing.seen.box, thing.size
    if thing.held:
        return Finding(False, "it is still in the hand")
    if not thing.in_view or not goal.spot:
        return Finding(None, "it is out of sight")
    if apart(thing.seen, goal.spot) > 0.04 or abs(box.top - goal.spot.z - height_of(size)) > 0.008:
        return Finding(False, "it does not rest where it did")
    is_long = size.length > 1.25 * size.width
    is_square = 0.55 < robot.appearance(thing.seen.region).roundness < 0.72
    off = abs(wrapped(box.yaw - goal.heading, math.pi if is_long else math.pi / 2))
    if (is_long or is_square) and off > ASKEW:
        return Finding(False, f"it is seen {math.degrees(off):.0f} degrees off")
    return Finding(None, "its outline does not show whether it has been turned")


def turn_thing(goal: Goal, attempt: int) -> Finding:
    """It tries another hold for as long as the last one has not closed on the thing."""
    thing, trouble = thing_in(goal), ""
    for turn in range(2):
        try:
            expect_at(thing, turn_about(thing.seen, goal.amount, turn))
        except SkillError as error:
            trouble, state = error.message, robot.state()
            is_untouched = state.jaw_width > 0.003 and robot.slip().status == "empty"
            set_aside(thing.seen)
            step_back(True)
            if is_untouched and thing.in_view:
                continue
            break
        step_back(False)
        return Finding(True, "the hand turned it by that, and kept its hold")
    fail(trouble)
