"""First looks at simulated scenes, kept on disk, and a robot that shows one again at no cost."""

import argparse
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Appearance, ArmInfo, Detection, Observation, Part, Purchase
from skill2real_ros.skill import FakeRobot
from skill2real_ros.skill.errors import error_of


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


def path_of(folder: Path, scene: str) -> Path:
    return folder / f"{plain(scene).replace(' ', '_')}.pickle"


def load(folder: Path, scene: str) -> Replay:
    return Replay(Snapshot(**pickle.loads(path_of(folder, scene).read_bytes())))


def take(folder: Path, scenes: list[str], cell_name: str) -> None:
    from skill2real_ros.config import load_cell
    from skill2real_ros.robot.driven import DrivenRobot
    from skill2real_ros.suites.simulator import SuiteSimulator

    cell = load_cell(cell_name)
    for scene in scenes:
        robot = DrivenRobot(SuiteSimulator.of(cell, scene), cell)
        view, seen = robot.observe(), robot.objects()
        called = {name: [thing.region for thing in robot.objects(name)] for name in robot.names()}
        details = {t.region: (robot.parts(t.region), robot.appearance(t.region)) for t in seen}
        snapshot = Snapshot(view, robot.arms(), seen, called, details)
        path_of(folder, scene).write_bytes(pickle.dumps(vars(snapshot)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cell")
    parser.add_argument("scenes", nargs="+")
    arguments = parser.parse_args()
    take(arguments.folder, arguments.scenes, arguments.cell)
