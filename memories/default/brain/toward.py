from skill2real_ros.skill import Vec3, parameter, robot

SEEN_FROM: str = parameter("SEEN_FROM")


def toward(side: str) -> Vec3:
    view = robot.observe()
    axis = view.left if side in ("left", "right") else view.front
    reversed_side = side in ("right", "back")
    return axis * (-1 if reversed_side == (SEEN_FROM == "camera") else 1)
