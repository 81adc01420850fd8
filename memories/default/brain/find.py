import re

SIDES = "(left|right|front|back)"


def find(phrase: str) -> Detection:
    after = re.fullmatch(f"(.+) (?:on|at|in|to) {SIDES}", phrase)
    before = re.fullmatch(f"{SIDES} (.+)", phrase)
    if after:
        return farthest_to(str(after.group(2)), str(after.group(1)))
    if before:
        return farthest_to(str(before.group(1)), str(before.group(2)))
    return robot.locate(phrase)


def farthest_to(side: str, name: str) -> Detection:
    view = robot.observe()
    robot.locate(name)  # raises, with the cause, if there is none
    axis = view.left if side in ("left", "right") else view.front
    sign = 1 if side in ("left", "front") else -1
    return max(robot.objects(name), key=lambda thing: sign * thing.box.center.dot(axis))
