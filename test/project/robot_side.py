"""Sees, reads an instruction and plans, from a stored look. It needs no ROS and no simulator."""

import json
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np

from skill2real_ros.config import load_cell
from skill2real_ros.core.driver import Frame, Reading
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.motion import planner
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.robot.display import Display
from skill2real_ros.robot.driven import DrivenRobot


def first_plan(path):
    look, display, paths = dict(np.load(path)), Display(), []
    reading = Reading(0.0, look["joints"], 0 * look["joints"], 0.08, np.zeros(6))
    frame = Frame(*(look[name] for name in ("color", "depth", "intrinsics", "base_from_camera")))
    driver = SimpleNamespace(
        description=lambda: str(look["urdf"]), read=lambda: reading, capture=lambda _: frame
    )
    display.paths = paths.extend
    planner._simple_route = lambda *_: []  # so that OMPL has a turn
    robot = DrivenRobot(driver, load_cell().with_cameras(["scene"]), Caution(mode="plan"), display)
    with Executor(load_memory("default")) as executor:
        outcome = executor.run_task(robot, "put the ketchup in the basket")
    return {
        "versions": [sys.version[:4], np.__version__[:4], bool(find_spec("mujoco"))],
        "error": outcome.error.label,
        "names": sorted(thing.name for thing in robot.objects()),
        "end": paths[0][-1].tolist(),
    }


if __name__ == "__main__":
    print(json.dumps(first_plan(sys.argv[1])))
