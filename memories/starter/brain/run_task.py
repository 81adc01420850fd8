def run_task(instruction: str) -> None:
    action, thing, place = read_instruction(instruction)
    robot.observe()
    for attempt in range(ATTEMPTS):
        try:
            if place:
                return move_thing(thing, action, place)
            return work_joint(thing, action == "open")
        except RuntimeError as error:
            if attempt == ATTEMPTS - 1 or str(error).startswith(("not_under", "unknown")):
                raise
        robot.grip(robot.state().max_jaw_width)
        robot.home()
