from skill2real_ros.skill import (
    Detection,
    Grasp,
    NoPath,
    Pose,
    Unreachable,
    Vec3,
    fail,
    parameter,
    robot,
)

from .choose_grasps import backed
from .span import UP
from .take import Load
from .try_move import guard, lower_what_may_hang, try_line, try_move

PRESS: float = parameter("PRESS")
CUP_STANDOFF: float = parameter("CUP_STANDOFF")
SEAL_TRIES: int = parameter("SEAL_TRIES")

LOOK_FROM = 0.13  # metres higher, from where a wrist camera sees the thing squarely
OFF = 0.01  # any width but 0


def suck(thing: Detection, attempt: int = 0) -> Load:
    """Steers the middle of the thing's base. After a leak, it looks from above and tries aside."""
    name = thing.name or "thing"
    tried: list[Vec3] = []
    for _ in range(SEAL_TRIES):
        box, seals = thing.box, robot.grasps(thing.region)
        if not seals and not tried:
            fail(f"the {name} shows no flat spot as wide as the suction cup")
        rated = [
            (seal_cost(seal, box.center, tried), seal.pose)
            for seal in seals
            if seal.clearance > -0.002
        ]
        if not rated:
            break
        rated.sort(key=lambda pair: pair[0])
        pose = rated[attempt % len(rated)][1]
        tool = seal_on(pose)
        if tool:
            return Load(tool, box.center.with_z(box.bottom) - tool.position)
        tried.append(pose.position)
        try_move(robot.state().tool.raised(LOOK_FROM))
        near = [o for o in robot.objects() if (o.box.center - box.center).norm() < box.width / 2]
        thing = near[0] if len(near) == 1 else thing
    fail(f"the cup found no seal on the {name}" if tried else f"the cup has no way to the {name}")


def seal_cost(seal: Grasp, middle: Vec3, tried: list[Vec3]) -> float:
    point, upright = seal.pose.position, -seal.pose.orientation.rotate(UP).z
    leaked = sum(max(0.0, 0.005 - (point - other).norm()) for other in tried)
    return 0.5 * (point - middle).with_z(0).norm() - seal.width - 0.02 * upright + 2 * leaked


def seal_on(pose: Pose) -> Pose | None:
    """Seals on the surface at a pose, and lifts. Returns where the tool was when it sealed."""
    start = backed(pose, CUP_STANDOFF)
    lower_what_may_hang()
    robot.grip(OFF)
    if not try_move(start):
        return None
    for press in (PRESS, 2.5 * PRESS):  # the cameras may have made it too high
        try:
            felt = robot.move_to(backed(pose, -press), True, 0.4, max_force=guard(12.0))
        except (NoPath, Unreachable):
            break
        if robot.grip(0.0).outcome == "contact":
            tool = felt.state.tool
            try_line([tool.raised(0.06), start], 0.4)
            if robot.slip().status != "firm":
                lower_what_may_hang()
                robot.grip(OFF)
                try_line([start], 0.6)
                fail("the seal broke as it was lifted; it may be too heavy, or caught")
            return tool
        if felt.outcome != "arrived":
            break
    robot.grip(OFF)
    try_line([start], 0.6)
    return None


def has_cup() -> bool:
    return robot.arms()[0].has_suction
