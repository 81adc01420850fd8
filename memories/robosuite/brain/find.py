from skill2real_ros.skill import Detection, fail, robot


def find(name: str, piled: bool = False) -> Detection:
    """The arms may hide it, so they go home before it is given up."""
    for attempt in range(2):
        found = in_a_pile(name) if piled else robot.objects(name)
        if found:
            return found[0]
        if attempt == 0:
            for arm in robot.arms():
                robot.home(arm.name)
    fail(f"cannot see the {name}")


def in_a_pile(name: str) -> list[Detection]:
    """Things that touch are seen as one, until they are parted by colour."""
    for thing in robot.objects():
        robot.split(thing.region)
    found = robot.objects(name)
    hued = [t for t in robot.objects() if robot.appearance(t.region).colors[:1] == name.split()[:1]]
    return found or hued
