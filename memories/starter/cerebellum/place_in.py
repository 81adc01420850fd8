def place_in(container: Detection, hang: Vec3) -> None:
    """`hang` is what `pick` returned."""
    hollow = robot.opening(container.region)
    tool = robot.state().tool
    at_rim = tool.at(hollow.center.with_z(hollow.top) - hang)
    above = at_rim.raised(RIM_CLEARANCE)
    carry = robot.move_to(above, speed=CARRY_SPEED)
    if carry.outcome != "arrived" or robot.grip(0.0).outcome != "contact":
        fail(f"could not carry the load to the {container.name}")
    if RELEASE == "low":
        # The hand is wider than many openings, so the tool stops at the rim.
        way_down = RIM_CLEARANCE + min(hollow.top - hollow.bottom, -hang.z)
        robot.move_until(Vec3(0, 0, -1), way_down, speed=0.15)
    robot.grip(min(carry.state.max_jaw_width, carry.state.jaw_width + 0.015))
    robot.move_to(above.raised(0.03), straight=True)
