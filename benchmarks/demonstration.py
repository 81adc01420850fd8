"""The rehearsals that one demonstration saves the search, for three mechanisms.

A script plays the person: it knows where the fixture stands, and jogs the twin's arm. MODELS is as
for `mechanisms.py`, whose runs are those with no demonstration.
"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer
import yaml
from common import folder, fresh, kept, save_rows
from mechanisms import QUICK, teach, train, write_job
from twin_recording import PATIENT, recording, twin

from skill2real_ros.core.geometry import from_offset, rigid, to_pose, to_vec3
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.suites.jobs.workcell import load_workcell

Triple = tuple[float, float, float]
SHOWN = 400  # the demonstration's seed, which is none of those that search rehearses in
DOWN, NONE = (0, 0, -1), (0, 0, 0)


class Gesture(NamedTuple):
    """In the fixture's own frame."""

    at: Triple
    approach: Triple
    closing: Triple
    opening: float  # 0 to push
    travel: Triple
    turn: Triple = NONE


GESTURES = {
    "dial": [Gesture((0, 0, 0.054), DOWN, (1, 0, 0), 0.06, NONE, (0, 0, 1.57))],
    "drawer": [
        Gesture((0, -0.16, 0.103), (0, 0.352, -0.936), (0, 0.936, 0.352), 0.04, (0, -0.135, 0))
    ],
    "hatch": [
        Gesture((-0.077, 0.002, 0.09), DOWN, (0, 1, 0), 0.045, (-0.047, 0, 0)),
        Gesture((0, -0.128, 0.088), DOWN, (1, 0, 0), 0.0, (0, 0.114, 0)),
    ],
}


def perform(robot: Any, fixture: np.ndarray, gesture: Gesture) -> None:
    axes = [np.cross(gesture.closing, gesture.approach), gesture.closing, gesture.approach]
    pose = to_pose(fixture @ rigid(np.transpose(axes), gesture.at), "")
    back = pose.orientation.rotate(to_vec3([0, 0, -0.07]))
    robot.grip(gesture.opening)
    robot.move_to(pose.at(pose.position + back))
    robot.move_to(pose, straight=True, speed=0.25, max_force=20.0)
    robot.grip(0.0)
    travel, turn = (to_vec3(fixture[:3, :3] @ own) for own in (gesture.travel, gesture.turn))
    robot.follow(travel, turn, 40.0, 0.3)
    tool = robot.grip(gesture.opening).state.tool
    robot.move_along(
        [tool, tool.at(tool.position + tool.orientation.rotate(to_vec3([0, 0, -0.07])))], 0.3, 40.0
    )


def demonstrate(name: str, job: Path) -> dict[str, Any]:
    teach(job)
    stand = load_workcell(job).layout("work", SHOWN, 0).stands[name]
    with twin(f"{job}:work", SHOWN, "empty") as node:
        (proxy := RobotProxy(node)).wait_until_ready()
        with recording(node, fresh(job.with_name("bag"))):
            proxy.robot.observe()
            for gesture in GESTURES[name]:
                perform(proxy.robot, from_offset(stand.position, [0, 0, stand.yaw]), gesture)
        return {"success": RemoteWorld(node).finish()[0].success}


def learn(job: Path) -> dict[str, Any]:
    shown = "--demonstration", job.with_name("bag")
    return train(job, fresh(job.with_name("run")), *shown, *QUICK.split())


def main(models: Path, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    rows = {}
    for name in names or GESTURES:
        job = write_job(name, models.resolve(), folder() / name)
        cell = yaml.safe_load((path := job.with_name("cell.yaml")).read_text())
        path.write_text(yaml.safe_dump(cell | {"watchdog": PATIENT}, sort_keys=False))
        shown = kept((name, "shown"), partial(demonstrate, name, job))
        rows[name] = kept(name, partial(learn, job)) | {"demonstration": shown}
    save_rows("demonstration", rows)


if __name__ == "__main__":
    typer.run(main)
