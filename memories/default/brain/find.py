import re

SIDES = "(left|right|front|back|middle)"


def find(phrase: str) -> Detection:
    after = re.fullmatch(f"(.+) (?:on|at|in|to) {SIDES}", phrase)
    before = re.fullmatch(f"{SIDES} (.+)", phrase)
    if after:
        return one_at(str(after.group(2)), str(after.group(1)))
    if before:
        return one_at(str(before.group(1)), str(before.group(2)))
    return robot.locate(phrase)


def one_at(side: str, name: str) -> Detection:
    robot.locate(name)  # raises, with the cause, if there is none
    axis = toward("front" if side == "middle" else side)
    if side == "middle" and spread(name, toward("left")) > spread(name, axis):
        axis = toward("left")
    row = sorted(robot.objects(name), key=lambda thing: thing.box.center.dot(axis))
    return row[len(row) // 2] if side == "middle" else row[-1]


def spread(name: str, axis: Vec3) -> float:
    places = [thing.box.center.dot(axis) for thing in robot.objects(name)]
    return max(places) - min(places)
