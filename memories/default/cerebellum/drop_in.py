from skill2real_ros.skill import Detection, Leg, Vec3, fail, parameter, robot

from .ferry import ferry, snatch
from .pick_part import pick_part
from .put_down import Turn, posed
from .put_on import ANY_TURN
from .span import UP
from .take import LIFT_HEIGHT, Load, require_hold
from .try_move import guard, try_line, try_move

DROP: float = parameter("DROP")
DROP_SPEED: float = parameter("DROP_SPEED")


def drop_in(thing: Detection, spots: list[Vec3], rim: float, attempt: int) -> Vec3:
    load = None if attempt else snatch(thing)
    if not load:
        return let_fall(pick_part(thing, attempt), spots, rim)
    state, up = robot.state(), load.grasp.raised(LIFT_HEIGHT)
    jaws = min(state.max_jaw_width, state.jaw_width + 0.012)
    for spot, angle in [(spot, angle) for angle in ANY_TURN[:3] for spot in spots]:
        end = posed(load, spot + UP * DROP, [Turn(UP, angle)])
        start = posed(load, spot.with_z(max(rim, spot.z) + 0.03), [Turn(UP, angle)])
        legs = [Leg(up, True, 0.8), Leg(start), Leg(end, True, DROP_SPEED, guard(12.0))]
        if robot.clearance(end, jaws) > 0.003 and ferry(legs):
            is_held = robot.slip().status in ("firm", "slipped")
            robot.grip(jaws)
            try_line([start.raised(0.03), start], 1.0)
            if not is_held:
                fail("the jaws did not keep their hold")
            return spot
    try_line([up, load.grasp.raised(LIFT_HEIGHT / 3)], 0.8)
    return let_fall(load, spots, rim)


def let_fall(load: Load, spots: list[Vec3], rim: float) -> Vec3:
    """Uses and returns the first of the spots at which the hand gets lowest."""
    state = robot.state()
    jaws = min(state.max_jaw_width, state.jaw_width + 0.012)
    for height in (DROP, 0.025, max(0.0, rim - spots[0].z) + 0.02):
        for spot, angle in [(spot, angle) for angle in ANY_TURN[:5] for spot in spots]:
            end = posed(load, spot + UP * height, [Turn(UP, angle)])
            start = posed(load, spot.with_z(max(rim, spot.z) + 0.03), [Turn(UP, angle)])
            if robot.clearance(end, jaws) > 0.003 and try_move(start):
                require_hold()
                robot.move_to(end, True, DROP_SPEED, max_force=guard(12.0))
                robot.grip(jaws)
                try_line([start.raised(0.03), start], 1.0)
                return spot
    fail("found no way to bring the load to its place")
