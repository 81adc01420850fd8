import math

from skill2real_ros.skill import Box, Detection, Quaternion, Vec3, fail, parameter, robot

RIM_CLEARANCE: float = parameter("RIM_CLEARANCE")
CARRY_SPEED: float = parameter("CARRY_SPEED")
RELEASE: str = parameter("RELEASE")
HEADING: str = parameter("HEADING")


def place_in(thing: Detection, hollow: Box, hang: Vec3) -> None:
    """`hang` is what `pick` returned."""
    turn = 0.0
    if HEADING == "along the opening":
        turn = (hollow.yaw - thing.box.yaw + math.pi / 2) % math.pi - math.pi / 2
    turned_hang = Quaternion(0, 0, 0, 1).turned(Vec3(0, 0, 1), turn).rotate(hang)
    at_rim = robot.state().tool.turned(turn).at(hollow.center.with_z(hollow.top) - turned_hang)
    above = at_rim.raised(RIM_CLEARANCE)
    carry = robot.move_to(above, speed=CARRY_SPEED)
    if carry.outcome != "arrived" or robot.grip(0.0).outcome != "contact":
        fail(f"could not carry the {thing.name} to its place")
    if RELEASE == "low":
        # The hand is wider than many openings, so the tool stops at the rim.
        way_down = RIM_CLEARANCE + min(hollow.top - hollow.bottom, -hang.z)
        robot.move_until(Vec3(0, 0, -1), way_down, speed=0.15)
    robot.grip(min(carry.state.max_jaw_width, carry.state.jaw_width + 0.015))
    robot.move_to(above.raised(0.03), straight=True)
