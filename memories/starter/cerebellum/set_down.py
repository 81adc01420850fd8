from skill2real_ros.skill import Vec3, fail, parameter, robot

SET_CLEARANCE: float = parameter("SET_CLEARANCE")
SET_CARRY_SPEED: float = parameter("SET_CARRY_SPEED")
LET_GO: str = parameter("LET_GO")


def set_down(spot: Vec3, hang: Vec3) -> None:
    """`hang` is what `pick` returned."""
    above = robot.state().tool.at(spot - hang).raised(SET_CLEARANCE)
    carry = robot.move_to(above, speed=SET_CARRY_SPEED)
    if carry.outcome != "arrived" or robot.grip(0.0).outcome != "contact":
        fail("could not carry the load to its place")
    if LET_GO == "on contact":
        robot.move_until(Vec3(0, 0, -1), SET_CLEARANCE + 0.06, speed=0.1)
    robot.grip(min(carry.state.max_jaw_width, carry.state.jaw_width + 0.015))
    robot.move_to(above.raised(0.04), straight=True)
