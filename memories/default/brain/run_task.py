def run_task(instruction: str) -> None:
    thing_phrase, container_phrase = read_instruction(instruction)
    robot.observe()
    thing = find(thing_phrase)
    container = find(container_phrase)
    if thing.region == container.region:
        fail(f"the {thing.name} cannot go inside itself")
    robot.opening(container.region)  # raises before anything moves if it is no container
    standing = len(robot.objects(thing.name))

    place_in(container, pick(thing))

    robot.home()
    if len(robot.objects(thing.name)) >= standing:
        fail(f"the {thing.name} is still outside the {container.name}")
