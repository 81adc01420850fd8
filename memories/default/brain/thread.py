import math

from skill2real_ros.skill import (
    Finding,
    Goal,
    Knowledge,
    NotFound,
    Operator,
    SkillError,
    expect_at,
    fail,
    known_things,
    parameter,
    robot,
)

from ..cerebellum.fit_over import fit_over
from ..cerebellum.span import heading, height_of
from .lies_within import apart, lies_within
from .looking import step_back
from .making_way import to_take
from .part_of import place_in, thing_in
from .set_aside import set_aside

THREAD_COST: float = parameter("THREAD_COST")
SECTORS = 8


def thread() -> Knowledge:
    operator = Operator(
        "slide over",
        ["on"],
        slide_over,
        applies=is_ring_and_post,
        needs=lambda goal, attempt: to_take(thing_in(goal)),
        cost=THREAD_COST,
    )
    return Knowledge(operators=[operator])


def is_ring_and_post(goal: Goal) -> bool:
    """A flat thing with a hole right through it, and a slender one that stands."""
    if goal.relation != "on" or not goal.thing or not goal.place:
        return False
    ring, post = goal.thing.size, goal.place.size
    is_slender = height_of(post) > 2 * post.length and post.length < 0.7 * ring.width
    if not is_slender or height_of(ring) > 0.4 * ring.width:
        return False
    if (goal.thing.expected - post.center).with_z(0).norm() < ring.length / 2:
        return True  # the post fills the hole, if it has one
    try:
        hole, points = (
            robot.opening(goal.thing.seen.region),
            robot.footprint(goal.thing.seen.region),
        )
    except SkillError as error:
        return not isinstance(error, NotFound)  # or else it was last seen long ago
    return all((point - hole.center).with_z(0).norm() > post.width / 4 for point in points)


def is_threaded(goal: Goal) -> Finding:
    """It surrounds the post, well below the top. The two may be seen as one thing."""
    ring, post = thing_in(goal), place_in(goal).size
    if ring.in_view and not lies_within(post.center, ring.seen.box, 0.0):
        return Finding(False, "it is seen elsewhere")
    near = [
        t for t in known_things() if t.in_view and apart(t.seen, post.center) < ring.size.length
    ]
    low, high = post.bottom + height_of(ring.size) / 2, post.top - height_of(ring.size)
    around, above = set(), 0
    for point in [point for thing in near for point in robot.footprint(thing.seen.region, 0.005)]:
        offset = (point - post.center).with_z(0)
        if 0.8 * post.length < offset.norm() < 0.7 * ring.size.width:
            above += point.z > high
            if low < point.z < high:
                around.add(math.floor(heading(offset) / (2 * math.pi) * SECTORS) % SECTORS)
    if above > SECTORS:
        return Finding(False, "it is caught at the top")
    if len(around) == SECTORS:
        return Finding(True, "it is seen all round the post")
    return Finding(None, "it is not seen all round the post", post.center.with_z(post.top))


def slide_over(goal: Goal, attempt: int) -> None:
    ring, post, trouble = thing_in(goal), place_in(goal), ""
    try:
        fit_over(ring.seen, post.seen)
        expect_at(ring, post.size.center.with_z(post.size.bottom))
    except SkillError as error:
        trouble = error.message
        set_aside(ring.seen)
    step_back(trouble != "")
    if trouble:
        fail(trouble)
