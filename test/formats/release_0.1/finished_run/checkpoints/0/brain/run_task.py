def run_task(instruction: str) -> None:
    look(robot.locate(instruction))
    pick(robot.locate(instruction))
