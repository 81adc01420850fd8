"""A table of blocks with no geometry, on which a fault can be planted in any step."""

from types import SimpleNamespace

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.monitor import Monitor
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.skill import (
    ArmInfo,
    Box,
    Check,
    Detection,
    Finding,
    Goal,
    Knowledge,
    Operator,
    Vec3,
)

ORIGIN = Vec3(0, 0, 0)
ARM = ArmInfo("", ORIGIN, True, True)


def seen(name, x, y=0.0, size=0.04, region=1):
    return Detection(name, 0.9, region, Box(Vec3(x, y, size / 2), size, size, 0.0, 0.0, size))


class Blocks:
    def __init__(self, below, faults=()):
        self.below = dict(below)  # each block's support, or "" for the table
        self.faults = list(faults)  # one for each step: "", "error" or "silent"
        self.hidden, self.knocked, self.steps, self.looks = set(), set(), [], 0
        found = [seen(name, n / 5, region=n) for n, name in enumerate(self.below)]
        self.world = World(SimpleNamespace(objects=lambda: found, parts=lambda _: [], arms=list))
        self.world.look()
        self.things = {thing.seen.name: thing for thing in self.world.things}
        self.operators = [
            Operator("move", ["on"], self.move, needs=self.needs, waits_for=self.waits_for),
            Operator("look", ["seen"], self.look, attempts=2),
        ]

    def goal(self, text):
        upper, _, lower = text.partition(">")
        return Goal("on", self.things[upper], self.things.get(lower))

    def monitor(self, *goals, order=()):
        goals = [self.goal(text) for text in goals]
        agenda = Agenda(goals, {(goals[a], goals[b]) for a, b in order})
        checks = [
            Check(["on"], self.test, lambda goal: "{thing} on {place}"),
            Check(["undisturbed"], self.is_undisturbed, lambda goal: "{thing} as it stood"),
        ]
        repertoire = Repertoire([Knowledge(checks=checks, operators=self.operators)], [ARM])
        grounder = SimpleNamespace(start=lambda *_: agenda, extend=lambda *_: None)
        return Monitor(self.world, repertoire, grounder)

    def run(self, *goals, order=()):
        monitor = self.monitor(*goals, order=order)
        monitor.run()
        return [report.verdict for report in monitor.account.reports()]

    def holds(self, goal):
        return self.below[goal.thing.seen.name] == (goal.place.seen.name if goal.place else "")

    def test(self, goal):
        if goal.thing.seen.name in self.hidden:
            return Finding(None, "hidden", ORIGIN)
        return Finding(self.holds(goal))

    def is_undisturbed(self, goal):
        return Finding(goal.thing.seen.name not in self.knocked, "knocked over")

    def needs(self, goal, attempt):
        ends = [thing.seen.name for thing in (goal.thing, goal.place) if thing]
        return [self.goal(n) for n, base in self.below.items() if base in ends and n != ends[0]]

    def waits_for(self, goal, others):
        return [other for other in others if other.thing is goal.place]

    def move(self, goal, attempt):
        upper, lower = goal.thing.seen.name, goal.place.seen.name if goal.place else ""
        assert not self.needs(goal, attempt), "it ran with a precondition unmet"
        self.steps.append(f"{upper}>{lower}")
        fault = self.faults.pop(0) if self.faults else ""
        if fault == "error":
            raise Skill2RealError(ErrorCode.SKILL_FAILED, "it slipped")
        if not fault:
            self.below[upper] = lower

    def look(self, goal, attempt):
        self.looks += 1
