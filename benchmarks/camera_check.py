"""What the robot's first look makes of planted errors in its cameras' poses."""

import argparse
import time
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np
from common import FIRST_STATE, SMOKE, save

from skill2real_ros.config import Bounds, load_cell
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.perception.alignment.check import CameraCheck
from skill2real_ros.perception.alignment.samples import View
from skill2real_ros.sim.imaging import degraded
from skill2real_ros.suites.simulator import SuiteSimulator

MIDDLE = np.array([0.55, 0.0, 0.03])  # of the table, where an error is measured
# The fault; whether only one camera has it; and how many cameras there are.
CASES: dict[str, tuple[dict[str, float], bool, int]] = {
    "none": ({}, False, 3),
    "all_8_mm": ({"camera_shift": 0.008, "camera_turn": 0.002}, False, 3),
    "one_15_mm": ({"camera_shift": 0.015, "camera_turn": 0.005}, True, 3),
    "base_15_mm": ({"base_shift": 0.015}, False, 3),
    "one_50_mm": ({"camera_shift": 0.05}, True, 3),
    "alone_none": ({}, False, 1),
    "alone_15_mm": ({"camera_shift": 0.015, "camera_turn": 0.005}, False, 1),
    "alone_50_mm": ({"camera_shift": 0.05}, False, 1),
}


def trial(views: list[View], workspace: Bounds, case: str, noise: int, seed: int) -> dict[str, Any]:
    fault, only_one, count = CASES[case]
    views, check, stated = views[:count], CameraCheck(workspace), []
    faulty = views[seed % count].camera
    for view in views:
        own = {} if only_one and view.camera != faulty else fault
        conditions = Conditions.model_validate({"seed": seed, "depth_camera": noise, **own})
        stated.append(replace(view, frame=degraded(view.frame, view.camera, conditions, 0)))
    began = time.process_time()
    try:
        check.check(stated)
    except Skill2RealError as error:
        return {"refused": True, "named": f"the {faulty} camera" in error.message}
    seconds = time.process_time() - began
    motions = (
        check.corrected(a.camera, a.frame).base_from_camera @ inverse(b.frame.base_from_camera)
        for a, b in zip(stated, views, strict=True)
    )
    worst = max(np.linalg.norm(transform(motion, MIDDLE) - MIDDLE) for motion in motions)
    return {"mm": 1000 * worst, "corrected": bool(check.corrections), "seconds": seconds}


def figures(trials: list[dict[str, Any]]) -> dict[str, Any]:
    counts = {k: sum(t.get(k, 0) for t in trials) for k in ("corrected", "refused", "named")}
    if not (passed := [t for t in trials if "mm" in t]):
        return counts
    errors, seconds = ([t[key] for t in passed] for key in ("mm", "seconds"))
    values = {"median_mm": np.median(errors), "most_mm": max(errors), "seconds": np.mean(seconds)}
    return counts | {key: round(float(value), 2) for key, value in values.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=8, help="take every Nth task of LIBERO-90")
    cell, scenes = load_cell(), []
    with closing(SuiteSimulator.of(cell, "libero_90:0")) as simulator:
        for task in range(0, 1 if SMOKE else 90, parser.parse_args().every):
            simulator.reset(f"libero_90:{task}", FIRST_STATE)
            body, reading = Body(Kinematics(simulator.description(), cell)), simulator.read()
            hulls = body.hulls(reading.joints, reading.jaw_width)
            scenes.append([View(name, simulator.capture(name), hulls) for name in cell.cameras])
    result: dict[str, Any] = {"scenes": len(scenes)}
    for noise, depth in enumerate(("exact", "modelled")):
        for case in CASES:
            trials = [trial(own, cell.workspace, case, noise, i) for i, own in enumerate(scenes)]
            result[f"{case}, {depth}"] = figures(trials)
    save("camera_check", result)


if __name__ == "__main__":
    main()
