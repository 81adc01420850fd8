from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    Knowledge,
    NoPath,
    Operator,
    Pose,
    Unreachable,
    Vec3,
    known_things,
    parameter,
    robot,
    take_stock,
)

from ..cerebellum.choose_grasps import DOWN, backed, pointing
from ..cerebellum.span import direction, heading
from ..cerebellum.try_move import try_line, try_move
from .lies_within import lies_within
from .part_of import thing_in

CLOSE_LOOK: float = parameter("CLOSE_LOOK")
LOOKS: int = parameter("LOOKS")
NEARLY: float = parameter("NEARLY")


def looking() -> Knowledge:
    is_seen = Check(
        ["seen"],
        lambda goal: Finding(thing_in(goal).in_view, "it is nowhere to be seen"),
        lambda goal: "{thing} in view",
    )
    return Knowledge(
        checks=[is_seen, Check(["recognised"], is_recognised, lambda goal: "{thing} recognised")],
        operators=[
            Operator("step back", ["rested"], lambda goal, turn: step_back(), requires=""),
            Operator("look closer", ["seen", "searched"], look, requires="", attempts=LOOKS),
        ],
    )


def is_recognised(goal: Goal) -> Finding:
    seen = thing_in(goal).seen
    mats = [t.parts[0].box for t in known_things() if [p.name for p in t.parts] == ["top"]]
    # From afar, things that were laid out side by side may run together.
    is_laid_out = any(m.length > 0.2 and lies_within(seen.box.center, m, 0.0) for m in mats)
    if seen.name or (seen.score < NEARLY and not is_laid_out) or seen.box.width < 0.015:
        return Finding(seen.name != "")
    return Finding(
        None, "it is like something that was taught", seen.box.center.with_z(seen.box.top)
    )


def step_back(after_a_change: bool = False) -> None:
    """Takes the arms out of the way, and looks. After a change, it also looks before it moves."""
    for arm in [] if any(thing.held for thing in known_things()) else robot.arms():
        for attempt in range(3):
            if after_a_change or attempt > 0:
                robot.observe()
            try:
                if robot.home(arm.name).outcome == "arrived":
                    break
            except (NoPath, Unreachable):
                pass
            tool = robot.state().tool  # it may stand too near something to plan from
            ways_out = [tool.raised(0.08), backed(tool, 0.06), tool.raised(0.04)]
            try_line(ways_out[attempt:], 0.3)
    take_stock()


def look(goal: Goal, turn: int) -> None:
    """From above a point, and then from its sides. With no point, from high over the table."""
    things = known_things()
    if any(thing.held for thing in things):
        return
    doubtful = [t for t in things if t.in_view and not t.seen.name and t.seen.score > 0.45]
    meant = [goal.thing] if goal.thing else doubtful[turn:]
    point = goal.spot or (meant[0].expected.with_z(meant[0].seen.box.top) if meant else None)
    side = 1 if turn % 2 else -1
    if not point and turn == 0 and robot.arms()[0].carries_all_cameras:
        robot.home(survey=True)
        return
    lids = [t.seen.box for t in things if t.in_view]
    covered = [
        t
        for t in doubtful
        for lid in lids
        if abs(lid.bottom - t.seen.box.top) < 0.008 and lies_within(t.seen.box.center, lid, 0.0)
    ]
    if covered and goal.relation == "searched":  # only its sides show
        middle = covered[0].seen.box.center
        ahead = direction(heading(middle) + 0.8 * side * min(turn, 1))
        for lean in (1.0, 0.7):
            if try_move(backed(pointing(middle, ahead, lean), 0.16)):
                return
    if point and (goal.relation == "searched" or turn < 2):
        aside = Vec3(-0.06, 0.05 * side * (1 if point.y > 0 else -1) * min(turn, 1), 0)
        spots = [point + aside + Vec3(0, 0, CLOSE_LOOK + more) for more in (0.0, 0.1, 0.2)]
    else:  # which also shows what the arm hid
        spots = [Vec3(0.42, 0.25 * side, robot.observe().surface + 0.42)]
    for spot in spots:
        if try_move(Pose(spot, DOWN)):
            return
