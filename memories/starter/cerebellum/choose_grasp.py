from skill2real_ros.skill import Detection, Grasp, fail, parameter, robot

GRASP_DEPTH: float = parameter("GRASP_DEPTH")
CROWDING_COST: float = parameter("CROWDING_COST")


def choose_grasp(thing: Detection) -> Grasp:
    def cost(grasp: Grasp) -> float:
        crowding = max(0.0, 0.015 - grasp.clearance)
        return 10 * abs(grasp.depth - GRASP_DEPTH) + grasp.width + CROWDING_COST * crowding

    for grasp in sorted(robot.grasps(thing.region), key=cost):
        if robot.reachable(grasp.pose):
            return grasp
    fail(f"found no way to grasp the {thing.name}")
