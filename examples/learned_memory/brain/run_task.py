import math
import re

from skill2real_ros.skill import Box, Detection, Vec3, fail, not_understood, robot

from ..cerebellum.pick import pick
from ..cerebellum.place_in import place_in
from ..cerebellum.pull import pull
from ..cerebellum.set_down import set_down
from ..cerebellum.turn_knob import turn_knob
from .find import find, part_of


def level_in(phrase: str) -> str:
    for word in ["bottom", "middle"]:
        if word in phrase:
            return word
    return "top"


def work_joint(verb: str, phrase: str) -> None:
    """Open, close, turn on or turn off, until it is seen to be so."""
    for attempt in range(3):
        fixture = find(phrase)
        if verb.startswith("turn"):
            part = part_of(fixture, ["knob"])
        elif "drawer" in phrase:
            part = part_of(fixture, [level_in(phrase), "handle"])
        else:
            part = part_of(fixture, ["handle"])
        if part is None:
            fail(f"{phrase} has nothing to {verb}")
        goal = 0.0
        met = part.position < (0.004 if part.joint == "slide" else 0.06)
        if verb == "open":
            goal = part.travel
            met = part.position > 0.92 * goal
        elif verb == "turn on":
            goal = min(part.travel, 1.3)
            met = part.position > 0.7
        if met and attempt > 0:
            return
        if verb.startswith("turn"):
            turn_knob(part, goal)
        else:
            pull(part, goal)
        robot.home()


def hollow_of(place: Detection, phrase: str) -> Box:
    part = part_of(place, ["inside"])
    side = re.search(r"(left|right|front|back) compartment", phrase)
    if side is not None:
        part = part_of(place, [side.group(1)])
    elif "drawer" in phrase:
        part = part_of(place, [level_in(phrase), "drawer"], "handle")
        if part is not None:
            # Only what has been drawn out of the case is open from above.
            box = part.box
            along = abs(part.axis.dot(Vec3(math.cos(box.yaw), math.sin(box.yaw), 0.0))) > 0.7
            depth = box.length if along else box.width
            span = box.width if along else box.length
            # The handles of the drawers above stand out over it too.
            covered = 0.015 if level_in(phrase) == "top" else 0.056
            free = min(depth, max(part.position - covered, 0.085))
            yaw = math.atan2(part.axis.y, part.axis.x) % math.pi - math.pi / 2
            return Box(box.center + part.axis * ((depth - free) / 2), span, free, yaw, box.bottom, box.top)
    return robot.opening(place.region) if part is None else part.box


def put(what: str, relation: str, where: str) -> None:
    """Move a thing, and try again if it is then seen elsewhere."""
    if "drawer" in where and relation == "in":
        drawer = part_of(find(where), [level_in(where), "handle"])
        if drawer is not None and drawer.position < 0.6 * drawer.travel:
            work_joint("open", where)
    view = robot.observe()
    thing = find(what)
    place = find(where, thing)
    hollow = place.box
    spot = place.box.center.with_z(place.box.top)
    if relation == "in":
        hollow = hollow_of(place, where)
        spot = hollow.center
    elif relation == "on":
        top = part_of(place, ["top"], " ")
        if top is not None:
            spot = top.box.center.with_z(top.box.top)
        elif "bowl" in place.name:
            spot = spot.with_z(place.box.bottom + 0.012)
    else:
        way = view.left if relation in ["left", "right"] else view.front
        way = way if relation in ["left", "front"] else way * -1.0
        gap = max(0.11, reach_of(place.box, way) + reach_of(thing.box, way) + 0.008)
        spot = (spot + way * gap).with_z(view.surface)
    for attempt in range(2):
        others = [d.box.center for d in robot.objects() if (d.box.center - thing.box.center).norm() > 0.03]
        hang = pick(thing)
        if relation == "in":
            place_in(thing, hollow, hang)
        else:
            set_down(spot, hang)
        robot.home()
        # Only a thing of this name that stands where none stood before, or where this one did, can be it.
        same = [d for d in robot.objects() if d.name == thing.name and d.name != "" and d.score > 0]
        same = [d for d in same if all([(d.box.center - o).norm() > 0.025 for o in others])]
        near = hollow.length / 2 + 0.02 if relation == "in" else (0.03 if "plate" in place.name or "bowl" in place.name else 0.06)
        if len(same) == 0 or any([(d.box.center - spot).with_z(0.0).norm() < near for d in same]):
            return
        thing = same[0]
    fail(f"{what} is not {relation} {where}")


def reach_of(box: Box, way: Vec3) -> float:
    """How far a thing's outline reaches from its middle in a direction."""
    if box.length < 1.15 * box.width:
        return box.length / 2
    along = abs(way.x * math.cos(box.yaw) + way.y * math.sin(box.yaw))
    return (box.length * along + box.width * math.sqrt(max(0.0, 1 - along * along))) / 2


def run_task(instruction: str) -> None:
    text = instruction.lower().strip(" .")
    clauses = re.split(r",? (?:and then|and|then) (?=(?:put|place|open|close|turn|stack|pick)\b)", text)
    held = ""
    last = ""
    for clause in clauses:
        joint = re.match(r"(open|close|turn on|turn off) (.*)", clause)
        taken = re.match(r"pick up (.*)", clause)
        moved = re.match(
            r"(?:put|place|stack) (.*?) (?:(?:to|on) the (left|right|front|back) of|(in front of|behind|on top of|inside|into|onto|under|in|on)) "
            r"(?!the (?:left|right|middle|front|back) (?:in|on|to) )(.*)",
            clause,
        )
        if joint is not None:
            last = last if joint.group(2) == "it" else joint.group(2)
            work_joint(joint.group(1), last)
        elif taken is not None:
            held = taken.group(1)
        elif moved is not None:
            word = moved.group(2) or moved.group(3)
            relation = {"in front of": "front", "behind": "back", "on top of": "on", "onto": "on", "inside": "in", "into": "in", "under": "in"}.get(word, word)
            held = held if moved.group(1) in ["it", "them"] else moved.group(1)
            last = last if moved.group(4) == "it" else moved.group(4)
            put(held, relation, last)
        else:
            not_understood(f"cannot read '{clause}'")
