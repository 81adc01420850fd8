"""A small memory of words, and a table to use them on."""

from dataclasses import replace

from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.skill import (
    Box,
    Check,
    FakeRobot,
    Finding,
    Knowledge,
    Part,
    Selector,
    Vec3,
    Word,
    robot,
)
from skill2real_ros.skill.brain import task_world

TABLES = {
    "verb": {
        "put": "put, place, drop",
        "move": "move, slide",
        "take": "take, pick, grab",
        "leave": "leave",
        "touch": "touch",
        "open": "open",
        "shut": "close, shut",
        "unable": "pour, wash",
    },
    "relation": {"in": "in, inside", "on": "on", "beside": "next to"},
    "motion": {"in": "into", "to": "to"},
    "side": {"left": "left", "right": "right", "top": "top, upper", "bottom": "bottom"},
    "state": {"open": "open", "shut": "shut, closed"},
    "attribute": {"red": "red", "blue": "blue"},
    "aim": {"vague": "tidy up"},
    "part": {"drawer": "drawer"},
    "any": {"thing": "thing"},
    "surface": {"table": "table"},
    "noun": {"ketchup": "catsup"},
    "kind": {"condiment": "ketchup, mustard", "container": "basket, tray, glass"},
    "use": {"put on fries": "ketchup"},
}
WORDS = [Word(kind, *pair) for kind, table in TABLES.items() for pair in table.items()]
RELATIONS = "in on beside left right down held open shut".split()


def rate(meaning, things, marks):
    if meaning == "loose":
        return [float(not thing.parts) for thing in things]
    if meaning in ("red", "blue"):
        return [float(meaning in robot.appearance(t.seen.region).colors) for t in things]
    return [thing.seen.box.center.y * (1 if meaning == "right" else -1) for thing in things]


def aim(goal):
    is_jointed = goal.place and any(part.joint != "none" for part in goal.place.parts)
    is_hollow = goal.place and goal.place.parts
    if (goal.relation in ("open", "shut") and not is_jointed) or (
        goal.relation == "in" and not is_hollow
    ):
        raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, "that makes no sense")
    return goal


KNOWLEDGE = Knowledge(
    words=WORDS,
    selectors=[
        Selector(["loose", "red", "blue"], rate, least=0.5),
        Selector(["left", "right"], rate, margin=0.02),
    ],
    checks=[Check(RELATIONS, lambda _: Finding(False), lambda goal: goal.relation, aim)],
)


def hollow(name, at, z=0.0, joint="none", position=0.0):
    box = Box(Vec3(*at, z + 0.03), 0.2, 0.2, 0.0, z, z + 0.06)
    return Part(name, box, Vec3(0, 0, 1), joint, Vec3(-1, 0, 0), box.center, position, 0.15)


class Kitchen(FakeRobot):
    def __init__(self, *more):
        super().__init__(taught=["key", "butter"])
        self.repertoire = Repertoire([KNOWLEDGE, *more], self._usual_answer("arms"))
        self.add("ketchup", (0.5, -0.1), colors=["red"])
        self.add("milk", (0.5, 0.0), colors=["blue"])
        self.add("nut", (0.4, -0.2))
        self.add("nut", (0.4, 0.1))
        for name, at in (("basket", (0.7, 0.3)), ("tray", (0.7, -0.3))):
            self.add(name, at, (0.2, 0.2, 0.06), parts=[hollow("inside", at)])
        at, levels = (0.9, 0.0), {"top drawer": 0.1, "bottom drawer": 0.0}
        self.drawers = [hollow(name, at, z, "slide") for name, z in levels.items()]
        self.add("cabinet", at, (0.2, 0.2, 0.2), parts=self.drawers)

    def pull_out_bottom_drawer(self):
        self._things[6].parts[1] = replace(self.drawers[1], position=0.15)

    def grounder(self, text, *answers):
        return Grounder(text, answers, task_world(), self.repertoire)


def spelt(goal):
    """A nut is called by its number among the things, since there are several."""
    names = [
        f"nut{role.id}" if role.seen.name == "nut" else role.seen.name
        for role in (goal.thing, goal.place)
        if role
    ]
    return " ".join(filter(None, [goal.relation, *names, goal.part]))


def goals(text, *answers, more=()):
    with Kitchen(*more) as kitchen:
        return "; ".join(map(spelt, kitchen.grounder(text, *answers).start().goals))
