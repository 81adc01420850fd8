from skill2real_ros.skill import Box, Goal, expect_at, fail, not_understood, robot

from ..cerebellum.pick import pick
from ..cerebellum.place_in import place_in
from ..cerebellum.set_down import set_down
from .find_part import find_part
from .spot_beside import spot_beside


def move_thing(goal: Goal, attempt: int) -> None:
    if not goal.thing or not goal.thing.in_view:
        fail("lost sight of it")
    thing, target = goal.thing.seen, destination(goal)
    spot = target.center.with_z(target.top)
    if attempt > 0:
        robot.grip(robot.state().max_jaw_width)
        robot.home()

    hang = pick(thing)
    if goal.relation == "in":
        place_in(thing, target, hang)
    else:
        set_down(spot, hang)

    expect_at(goal.thing, spot)
    robot.home()


def destination(goal: Goal) -> Box:
    if not goal.thing or not goal.place or goal.thing is goal.place:
        not_understood("it needs a thing, and another for its place")
    place = goal.place.seen
    if goal.relation not in ("in", "on", "top"):
        spot = spot_beside(goal.thing.seen, goal.relation, place)
        return Box(spot, 0.0, 0.0, 0.0, spot.z, spot.z)
    part = find_part(goal, ["inside" if goal.relation == "in" else "top"])
    return part.box if part else robot.opening(place.region) if goal.relation == "in" else place.box
