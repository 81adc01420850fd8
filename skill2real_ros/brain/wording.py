"""Goals and things in words, for people."""

import re

from skill2real_ros.brain.records import record
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.verdicts import GoalReport


class Wording:
    """A goal keeps its first wording, which is still to be had once the memory has stopped."""

    def __init__(self, world: World, repertoire: Repertoire) -> None:
        self._world, self._repertoire = world, repertoire
        self._texts: dict[Goal, str] = {}

    def __contains__(self, goal: Goal) -> bool:
        return goal in self._texts

    def thing(self, thing: Thing | None) -> str:
        """With where it first stood, unless its name is enough."""
        if not thing:
            return "the table"
        name, at = thing.seen.name, thing.size.center
        if name and sum(other.seen.name == name for other in self._world.things) == 1:
            return f"the {name}"
        return f"the {name or 'thing'} at ({at.x:.2f}, {at.y:.2f})"

    def goal(self, goal: Goal) -> str:
        if goal not in self._texts:
            roles = {role: self.thing(getattr(goal, role)) for role in ("thing", "place", "other")}
            roles["part"] = goal.part
            pattern = rf"\{{({'|'.join(roles)})\}}"
            self._texts[goal] = re.sub(pattern, lambda m: roles[m[1]], self._repertoire.says(goal))
        return self._texts[goal]

    def report(self, goal: Goal) -> GoalReport:
        return record(goal, self.goal(goal), self._world)
