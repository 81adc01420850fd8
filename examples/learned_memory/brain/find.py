import re

from skill2real_ros.skill import Detection, Part, SkillError, fail, robot

# The usual length, width and height of things that are at times not recognised.
SIZES: dict[str, list[float]] = {
    "book": [0.11, 0.03, 0.14],
    "alphabet soup": [0.065, 0.065, 0.08],
    "tomato sauce": [0.065, 0.065, 0.08],
    "cream cheese": [0.08, 0.043, 0.02],
    "butter": [0.076, 0.04, 0.018],
    "pudding": [0.08, 0.047, 0.028],
    "ketchup": [0.056, 0.037, 0.145],
    "dressing": [0.056, 0.037, 0.145],
    "milk": [0.053, 0.053, 0.135],
    "juice": [0.053, 0.053, 0.135],
    "bowl": [0.107, 0.107, 0.05],
    "mug": [0.125, 0.095, 0.11],
    "plate": [0.137, 0.137, 0.018],
    "basket": [0.17, 0.16, 0.14],
    "tray": [0.3, 0.18, 0.08],
}


def named(name: str) -> list[Detection]:
    """All things of a name or, if there are none, whatever is likest in size."""
    seen = robot.objects()
    sizes = SIZES.items()
    found = [d for d in seen if d.name == name]
    if len(found) == 0:
        try:
            found = robot.objects(name)
        except SkillError:
            found = []
    if len(found) > 0:
        return found
    best = 0.12
    for key, size in sizes:
        if key in name:
            for d in seen:
                box = d.box
                gap = abs(box.length - size[0]) + abs(box.width - size[1]) + abs(box.top - box.bottom - size[2])
                if d.name != "" and key not in d.name:
                    gap += 0.06 * d.score
                if gap < best:
                    best = gap
                    found = [d]
    return found


def find(phrase: str, apart_from: Detection | None = None) -> Detection:
    name = ""
    for known in robot.names():
        if f" {known} " in f" {phrase} " and len(known) > len(name):
            name = known
    if name == "":
        name = "cabinet" if "drawer" in phrase else phrase.replace("the ", "")
    found = named(name)
    if len(found) == 0:
        robot.home()
        found = named(name)
    if len(found) == 0:
        fail(f"cannot see {phrase}")
    if apart_from is not None and len(found) > 1:
        other = apart_from.box.center
        found = [d for d in found if (d.box.center - other).norm() > 0.02]
    side = re.search(r"\b(left|right|front|back|middle)\b", phrase)
    if side is None or len(found) == 1:
        return found[0]
    word = side.group(1)
    view = robot.observe()
    way = view.left if word in ["left", "right"] else view.front
    if word == "middle":
        ys = [d.box.center.dot(view.left) for d in found]
        xs = [d.box.center.dot(view.front) for d in found]
        if max(ys) - min(ys) > 1.5 * (max(xs) - min(xs)):
            way = view.left
    row = sorted(found, key=lambda d: d.box.center.dot(way))
    if word == "middle":
        return row[len(row) // 2]
    return row[-1] if word in ["left", "front"] else row[0]


def part_of(thing: Detection, having: list[str], lacking: str = "#") -> Part | None:
    """The part with the shortest name that has all of some words."""
    parts = [p for p in robot.parts(thing.region) if all([w in p.name for w in having]) and lacking not in p.name]
    parts = sorted(parts, key=lambda p: len(p.name))
    return parts[0] if len(parts) > 0 else None
