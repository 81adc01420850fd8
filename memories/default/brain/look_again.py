from dataclasses import dataclass

from skill2real_ros.skill import (
    Box,
    Detection,
    NoPath,
    Part,
    Pose,
    Unreachable,
    Vec3,
    parameter,
    robot,
)

from ..cerebellum.choose_grasps import DOWN, backed
from ..cerebellum.span import height_of
from ..cerebellum.try_move import try_line, try_move
from .lies_within import apart
from .things_in_view import things_in_view

CLOSE_LOOK: float = parameter("CLOSE_LOOK")


@dataclass
class Known:
    """One thing, followed from look to look."""

    seen: Detection  # as it was last seen
    expected: Vec3  # where it should be now
    size: Box  # as it first stood
    parts: list[Part]  # as they were last made out
    in_view: bool = True


def look_again(world: list[Known]) -> None:
    """Pairs what is in view with what is known, nearest first."""
    seen, pairs = things_in_view(), []
    for k, known in enumerate(world):
        known.in_view = False
        for s, thing in enumerate(seen):
            distance = apart(thing, known.expected) + 0.3 * apart(thing, known.seen.box.center)
            if thing.name == known.seen.name:
                pairs.append((distance, k, s))
            elif not thing.name and thing.box.length < 1.3 * longest(known.size):
                is_near = min(apart(thing, known.expected), apart(thing, known.seen.box.center))
                pairs += [(distance + 2, k, s)] if is_near < 0.08 else []
    used: list[int] = []
    for _, k, s in sorted(pairs):
        if s not in used and not world[k].in_view:
            used.append(s)
            thing, known = seen[s], world[k]
            known.seen = Detection(known.seen.name, thing.score, thing.region, thing.box)
            known.expected, known.in_view = thing.box.center, True
            known.parts = robot.parts(thing.region) or known.parts


def first_seen(thing: Detection) -> Known:
    return Known(thing, thing.box.center, thing.box, robot.parts(thing.region))


def longest(box: Box) -> float:
    return max(box.length, height_of(box))


def step_back(world: list[Known], after_a_change: bool = False) -> None:
    """Takes the arm out of the way, and looks. After a change, it also looks before it moves."""
    for attempt in range(3):
        if after_a_change or attempt > 0:
            robot.observe()
        try:
            if robot.home().outcome == "arrived":
                break
        except (NoPath, Unreachable):
            pass
        tool = robot.state().tool  # it may stand too near something to plan from
        ways_out = [tool.raised(0.08), backed(tool, 0.06), tool.raised(0.04)]
        try_line(ways_out[attempt:], 0.3)
    look_again(world)


def look_closer(point: Vec3 | None, side: int = 1) -> None:
    """Brings the wrist camera over a point or, with none, high over one side of the table."""
    if point:
        spots = [point + Vec3(-0.06, 0, height) for height in (CLOSE_LOOK, CLOSE_LOOK + 0.1)]
    else:  # which also shows what the arm hid
        spots = [Vec3(0.42, 0.25 * side, robot.observe().surface + 0.42)]
    for spot in spots:
        if try_move(Pose(spot, DOWN)):
            return
