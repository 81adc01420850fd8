def look(thing: Detection) -> None:
    robot.observe([CAMERA])
