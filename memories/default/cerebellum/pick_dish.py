import math

from skill2real_ros.skill import Detection, Pose, Quaternion, Vec3, parameter, robot

from .choose_grasps import Hold, pointing
from .deliverable_first import deliverable_first
from .span import UP, direction, heading, height_of
from .take import Load, require_hold, take
from .try_move import guard, try_line

DISH_INSET: float = parameter("DISH_INSET")
DISH_ROLL: float = parameter("DISH_ROLL")
THICK_RIM: float = parameter("THICK_RIM")
RIM_STEP: float = parameter("RIM_STEP")
CARE: float = parameter("CARE")


def pick_dish(dish: Detection, goal: Vec3 | None, attempt: int) -> Load:
    """It soon hangs from the jaws, which the planner does not know, so it is carried high."""
    box, holds = dish.box, []
    base, skyline = box.center.with_z(box.top - 0.02), max(t.box.top for t in robot.objects())
    for step in (2, -2, 3, -3, 4, 1, -1, 0):
        outward = direction(heading(box.center) + step * math.pi / 4 + attempt * RIM_STEP)
        grip = (box.center + outward * (box.width / 2 - DISH_INSET)).with_z(box.top - 0.002)
        holds.append(Hold(pointing(grip, outward.cross(UP), 0.0), 0.045, 0.04))
    grasp = take(dish, deliverable_first(holds, dish, base, goal), base).grasp
    for _ in range(4):
        if robot.state().jaw_width < THICK_RIM:
            break
        robot.move_to(grasp, True, 0.3, max_force=guard(15.0))
        robot.grip(0.045)
        offset = Quaternion(0, 0, 0, 1).turned(UP, RIM_STEP).rotate(grasp.position - box.center)
        farther = Hold(grasp.at(box.center + offset).turned(RIM_STEP), 0.045, 0.025)
        try_line([grasp.raised(0.025)], 0.4)
        grasp = take(dish, [farther, Hold(grasp, 0.045, 0.025)], base).grasp
    heights = [max(skyline, box.top) + box.width + spare for spare in (0.01, -0.04, -0.1)]
    try_line([grasp.at(grasp.position.with_z(z)) for z in heights] + [grasp.raised(0.14)], 0.6)
    if goal:  # short of it, where the arm reaches higher
        overs = [(goal * share).with_z(z) for z in heights[:2] for share in (0.95, 0.85, 0.75)]
        try_line([grasp.at(over) for over in overs], 0.7)
    require_hold()
    inward = direction(heading(box.center - grasp.position))
    rolled = Pose(grasp.position, grasp.orientation.turned(inward.cross(UP), DISH_ROLL))
    return Load(rolled, inward * (0.3 * box.width) - UP * (0.5 * box.width), CARE)


def is_dish(thing: Detection) -> bool:
    is_flat = height_of(thing.box) < 0.28 * thing.box.width
    return is_flat and robot.appearance(thing.region).roundness > 0.9
