"""The tools for transfer, as commands, on a UR5e twin whose planted faults they never see."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from common import SMOKE, kept, save, save_rows
from common import folder as own_folder
from episodes import measure
from success import TWIN_TASKS, of_libero

from skill2real_ros.api import Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.core.files import find
from skill2real_ros.core.geometry import from_offset, inverse, separation
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig, evaluate
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.reporting.transfer_page import compare, read_trials
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.session import Node
from skill2real_ros.sim.imaging import base_error, camera_error
from skill2real_ros.suites.simulator import SuiteSimulator

ARMS = [
    {"servo_gain": 0.7, "damping": 1.3, "joint_friction": 0.8, "payload": 0.6, "delay": 0.031},
    {"servo_gain": 1.4, "damping": 0.8, "joint_friction": 0.3, "payload": 1.2, "delay": 0.008},
]
CAMERA = {"camera_shift": 0.02, "camera_turn": 0.04, "noise": 0.01, "blur": 0.6, "jpeg_quality": 80}
# Each camera's bench, and how an operator would move the tool from home to show it the board.
BOARDS = {
    "scene": ("board_in_hand", Vec3(0.0, 0.0, -0.27)),
    "overhead": ("board_in_hand", Vec3(0.0, 0.0, 0.05)),
    "wrist": ("board_on_table", Vec3(0.0, 0.0, -0.17)),
}
OFFSET = {"base_shift": 0.015}
RESIDUAL_EPISODES = 6


def planted_file(folder: Path, values: dict[str, Any]) -> str:
    path = folder / "planted.yaml"
    path.write_text(
        yaml.safe_dump({"format_version": 1, "same_every_episode": True, "ranges": values})
    )
    return str(path)


def planted(file: str) -> Conditions:
    randomization = load_randomization(file)
    assert randomization
    return randomization.draw("evaluation", "", 0, 0)


@contextmanager
def twin(values: dict[str, Any], **settings: Any) -> Iterator[tuple[Node, Path, Conditions]]:
    with tempfile.TemporaryDirectory() as folder:
        file = planted_file(Path(folder), values)
        with private_stack(Settings(target="twin", robot="ur5e", randomize=file, **settings)) as (
            _,
            node,
        ):
            Operator(node).resume(60)
            yield node, Path(folder), planted(file)


def command(node: Node, *words: object) -> dict[str, Any]:
    ending = ["--namespace", node.get_namespace(), "--yes", "--json"]
    line = [sys.executable, "-m", "skill2real_ros.cli", *map(str, words), *ending]
    result = json.loads(subprocess.check_output(line, timeout=3600))
    result.pop("out", None)
    return result


def identify(values: dict[str, float]) -> dict[str, Any]:
    with twin(values, scene="bench:empty", cameras="scene") as (node, folder, _):
        return {"planted": values} | command(node, "identify", "--out", folder / "fit")


def calibrate(camera: str) -> dict[str, Any]:
    bench, step = BOARDS[camera]
    with twin(CAMERA, scene=f"bench:{bench}", cameras=camera) as (node, folder, conditions):
        robot = RobotProxy(node).robot
        tool = robot.state().tool
        robot.move_to(tool.at(tool.position + step), True, max_force=25.0)  # which needs no look
        found = command(node, "calibrate", camera, "--out", folder / "cell.yaml")
        mount = load_cell(folder / "cell.yaml").cameras[camera].mount
    assert mount
    truth = true_mount(camera, bench, mount.link)
    ours, said = from_offset(mount.xyz, mount.rpy), truth @ camera_error(conditions, camera)
    return found | {"before": _apart(said, truth), "after": _apart(ours, truth)}


def true_mount(camera: str, bench: str, link: str) -> Any:
    cell = load_cell(robot="ur5e")
    simulator = SuiteSimulator(cell.profile, f"bench:{bench}")
    carrier = Kinematics(simulator.description(), cell).pose(simulator.read().joints, link)
    return inverse(carrier) @ simulator.capture(camera).base_from_camera


def residual(full: bool) -> dict[str, Any]:
    """It is fitted on the twin. Success is measured in lockstep, which is five times as quick."""
    file, cell = own_folder() / "residual.yaml", own_folder() / "corrected.yaml"
    if not file.exists():
        with twin(OFFSET, scene="libero_90:46", cameras="scene,overhead") as (node, _, _):
            options = ["--scene", "libero_90:46", "--episodes", RESIDUAL_EPISODES]
            command(node, "residual", "--out", file, *options)
    plain = yaml.safe_load(find("libero", "cell", "config/cells", ".yaml").read_text())
    cell.write_text(yaml.safe_dump(plain | {"residual": file.name}, sort_keys=False))

    faults = planted_file(own_folder(), OFFSET)
    fitted = load_cell(cell).residual
    assert fitted
    miss = np.linalg.norm(base_error(planted(faults))[:3, 3] - fitted.offset)
    results = {"residual": fitted.model_dump(), "error_mm": round(1000 * float(miss), 1)}
    episodes = of_libero(TWIN_TASKS, 2) if full else of_libero(TWIN_TASKS, 1, every=4)
    offset = Settings(randomize=faults)
    for name, settings in {"offset": offset, "corrected": replace(offset, cell=str(cell))}.items():
        results[name] = measure(Rig(settings), episodes)
    return results


def commission() -> dict[str, Any]:
    """All five stages, with few trials, and the report against plain simulation."""
    scene = "libero_90:46"
    with twin({"delay": 0.02, "camera_shift": 0.002}, scene=scene, speed=0.5) as (node, folder, _):
        sizes = ["--trials", 1, "--endurance", 2]
        stages = command(node, "commission", "--out", folder / "trials", "--scene", scene, *sizes)
        evaluate(Rig(Settings()), [Episode(scene, state) for state in range(3)], folder / "sim")
        sides = [read_trials(folder / side) for side in ("sim", "trials")]
    return stages | {"report": compare(*sides, load_catalogue("libero"))}


def _apart(a: Any, b: Any) -> dict[str, float]:
    metres, radians = separation(a, b)
    return {"mm": round(1000 * metres, 2), "degrees": round(float(np.degrees(radians)), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("identify", "calibrate", "residual", "commission"))
    parser.add_argument("--full", action="store_true", help="Every arm, camera and task")
    given = parser.parse_args()
    name, count = f"transfer_{given.part}", None if given.full and not SMOKE else 1
    if given.part == "identify":
        arms = enumerate(ARMS[:count], 1)
        save_rows(name, {f"arm {n}": kept(own, partial(identify, own)) for n, own in arms})
    elif given.part == "calibrate":
        save_rows(name, {own: kept(own, partial(calibrate, own)) for own in list(BOARDS)[:count]})
    else:
        save(name, residual(given.full) if given.part == "residual" else commission())


if __name__ == "__main__":
    main()
