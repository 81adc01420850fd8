"""Instructions against the first look at a scene: are they grounded to the right goals?

Each line of a set has a scene, an instruction and what is expected, with tabs between them.
That is ASK if nothing may be done, NONE if there is nothing to do, or goals such as
`in(ketchup, basket); open(white cabinet/top drawer) > on(black bowl#2, plate)`, where `>` means
"and only then". Namesakes are numbered from the left, `#*` is any one, and `|` parts alternatives.
"""

import argparse
import importlib
import pickle
import re
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from common import folder

from skill2real_ros.brain.agenda import Agenda
from skill2real_ros.brain.grounding.grounder import Grounder
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.names import plain
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.core.types import Appearance, ArmInfo, Detection, Observation, Part, Purchase
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.skill import FakeRobot
from skill2real_ros.skill.brain import knowledge_of, task_world
from skill2real_ros.skill.errors import error_of
from skill2real_ros.suites.simulator import SuiteSimulator


@dataclass
class Snapshot:
    """It answers the calls of the robot API that only look."""

    view: Observation
    fitted: list[ArmInfo]
    seen: list[Detection]
    called: dict[str, list[int]]  # regions, by name or synonym
    details: dict[int, tuple[list[Part], Appearance]]

    def observe(self) -> Observation:
        return self.view

    def arms(self) -> list[ArmInfo]:
        return self.fitted

    def names(self) -> list[str]:
        return list(self.called)

    def objects(self, name: str = "") -> list[Detection]:
        called = {plain(known): regions for known, regions in self.called.items()}
        if name and plain(name) not in called:
            raise unknown_name(ErrorCode.UNKNOWN_OBJECT, "taught object", name, called)
        return [thing for thing in self.seen if not name or thing.region in called[plain(name)]]

    def parts(self, region: int) -> list[Part]:
        return self.details[region][0]

    def appearance(self, region: int) -> Appearance:
        return self.details[region][1]


class Replay(FakeRobot):
    """For a memory's entries, which run as plain Python."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot = snapshot

    def _usual_answer(self, *call: Any) -> Any:
        name, *arguments = call
        if name == "opening":
            thing = next(own for own in self._snapshot.seen if own.region == arguments[0])
            if not thing.name.endswith(("bowl", "mug")):
                raise error_of("not_found", "the region has no opening at its top")
            return thing.box
        if name == "slip":
            return Purchase("empty", 0.0, 0.0, 0.0)
        if not hasattr(self._snapshot, name):
            return super()._usual_answer(*call)
        try:
            return getattr(self._snapshot, name)(*(arguments if name != "observe" else ()))
        except Skill2RealError as error:
            raise error_of(error.code.label, error.message) from None


def first_look(scene: str) -> Replay:
    """It is kept on disk, so that a scene is simulated only once."""
    if not (path := folder() / f"{plain(scene).replace(' ', '_')}.pickle").exists():
        cell = Rig(Settings()).cell(scene)
        with closing(SuiteSimulator.of(cell, scene)) as simulator:
            robot = DrivenRobot(simulator, cell)
            view, seen = robot.observe(), robot.objects()
            called = {name: [own.region for own in robot.objects(name)] for name in robot.names()}
            details = {t.region: (robot.parts(t.region), robot.appearance(t.region)) for t in seen}
            write_whole(path, pickle.dumps((view, robot.arms(), seen, called, details)))
    return Replay(Snapshot(*pickle.loads(path.read_bytes())))


def label(thing: Thing, world: World) -> str:
    twins = [other for other in world.things if other.seen.name == thing.seen.name]
    twins.sort(key=lambda other: other.size.center.y)
    return (thing.seen.name or "stranger") + (f"#{twins.index(thing) + 1}" if twins[1:] else "")


def spelt(goal: Goal, world: World) -> str:
    roles = [label(role, world) for role in (goal.thing, goal.place, goal.other) if role]
    part = goal.part.removesuffix(" handle")
    is_shelf = bool(goal.place) and any(own.name == "underneath" for own in goal.place.parts)
    has_room = bool(goal.place) and len(goal.place.parts) > 2
    relation = goal.relation
    if relation in ("in", "on", "top"):
        relation = "on" if part == "top" and (has_room or is_shelf) else "in/on"
        relation = "in" if has_room and part != "top" else relation
    if part.endswith((" drawer", " compartment")):
        roles[-1] += f"/{part}"
    if goal.spot and goal.thing:
        way = goal.spot - goal.thing.seen.box.center
        sides = {"left": -way.y, "right": way.y, "front": way.x, "back": -way.x}
        relation = f"shift_{max(sides, key=sides.__getitem__)}"
    return f"{relation}({', '.join(roles)})"


def agrees(expected: str, agenda: Agenda, world: World) -> bool:
    goals = {goal: spelt(goal, world) for goal in agenda.goals}
    stages: list[list[Goal]] = []
    for stage in [] if expected == "NONE" else expected.split(">"):
        stages.append([])
        for relation, roles in re.findall(r"(\w+)\(([^)]*)\)", stage):
            roles = ", ".join(role.strip() for role in roles.split(","))
            forms = [relation, "in/on"] if relation in ("in", "on") else [relation]
            own = [g for g in goals if any(fnmatch(goals[g], f"{f}({roles})") for f in forms)]
            if not own:
                return False
            stages[-1].append(own[0])
            del goals[own[0]]
    # The planner opens before it fills and fills before it shuts, whatever was said.
    pairs = [
        (a, b) for n, own in enumerate(stages) for a in own for s in stages[n + 1 :] for b in s
    ]
    return not goals and all(
        (a, b) in agenda.order or (a.place is b.place and not (a.thing and b.thing))
        for a, b in pairs
    )


def outcome(memory: str, shown: Replay, text: str, expected: str) -> tuple[str, str]:
    """The outcome (right, asked or wrong), and what it made of the instruction."""
    text, *answers = text.replace("\\n", "\n").split(" // ")
    with shown:
        world = task_world()
        repertoire = Repertoire(knowledge_of(importlib.import_module(memory)), world.robot.arms())
        try:
            agenda = Grounder(text, answers, world, repertoire).start()
        except Skill2RealError as error:
            return "right" if "ASK" in expected else "asked", error.message
        made = "; ".join(spelt(goal, world) for goal in agenda.goals)
        made += f" ... {agenda.waiting}" if agenda.waiting else ""
        if not all(repertoire.operators(g) or repertoire.test(g).holds for g in agenda.goals):
            return "right" if "ASK" in expected else "asked", f"it has no skill for {made}"
        options = [own.strip() for own in expected.split("|") if own.strip() != "ASK"]
        options += ["NONE"] * ("ASK" in expected)
        return "right" if any(agrees(own, agenda, world) for own in options) else "wrong", made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument(
        "--memory", type=Path, default=Path(__file__).parents[1] / "memories/default"
    )
    parser.add_argument("--show", default="", help="Outcomes to list: right, asked, wrong")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.memory.parent))
    for path in arguments.sets:
        counts: Counter[str] = Counter()
        times = []
        for line in filter(str.strip, path.read_text().splitlines()):
            scene, text, expected = line.split("\t")[:3]
            shown, start = first_look(scene), time.process_time()
            verdict, made = outcome(
                f"{arguments.memory.name}.brain.run_task", shown, text, expected
            )
            times.append(time.process_time() - start)
            counts[f"{'must not' if expected == 'ASK' else 'can do'}: {verdict}"] += 1
            if verdict in arguments.show:
                print(
                    f"{verdict} [{scene}] {text}\n    {made}"
                    + f"\n    not {expected}" * (verdict == "wrong")
                )
        print(
            path.name,
            dict(sorted(counts.items())),
            f"median {sorted(times)[len(times) // 2] * 1000:.0f} ms",
        )


if __name__ == "__main__":
    main()
