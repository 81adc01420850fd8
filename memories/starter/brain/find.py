import re

from skill2real_ros.skill import Detection, robot

from .toward import toward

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
    axis = toward("front" if side == "middle" else side)
    robot.locate(name)  # raises, with the cause, if there is none
    row = sorted(robot.objects(name), key=lambda thing: thing.box.center.dot(axis))
    return row[len(row) // 2] if side == "middle" else row[-1]
