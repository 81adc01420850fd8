from skill2real_ros.skill import Vec3, fail, parameter, robot

from .choose_grasps import pointing
from .span import UP, direction, heading
from .try_move import guard, try_line, try_move

PRESS_FORCE: float = parameter("PRESS_FORCE")
STAND_OFF = 0.02


def press_down(face: Vec3, outward: Vec3) -> bool:
    """With the jaws shut. It dwells, since a controller may miss a mere tap.

    True if it stood firm about where its face was seen.
    """
    is_level = outward.z > 0.7
    ahead = direction(heading(face)) if is_level else direction(heading(outward * -1))
    robot.grip(0.0)
    for lean in (0.0, 0.4) if is_level else (1.5, 1.1, 0.7):
        start = pointing(face + outward * STAND_OFF, ahead, lean)
        if try_move(start):
            dwell = start.at(start.position + outward.cross(Vec3(0.6, 0.8, 0.0)) * 0.0005)
            last = robot.press_along([dwell], outward * -1, guard(PRESS_FORCE), 0.005)
            try_line([start, start.at(start.position + UP * 0.01)], 0.4)
            height = (last.state.tool.position - face).dot(outward)
            return last.outcome == "arrived" and -0.015 < height < STAND_OFF - 0.002
    fail("found no way to the button")
