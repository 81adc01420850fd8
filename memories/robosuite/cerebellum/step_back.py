def step_back(arm: ArmInfo) -> None:
    tool = robot.state(arm.name).tool
    out = (tool.position - arm.base).with_z(0.0)
    folded = arm.base + out * (FOLDED_REACH / out.norm()) + UP * FOLDED_HEIGHT
    robot.move_to(tool.at(folded), straight=True, arm=arm.name)
