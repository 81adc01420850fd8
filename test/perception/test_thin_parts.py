"""`teach` warns of a part just if the robot then finds no grasp on it."""

from contextlib import closing

import pytest
from own_cell import job_copy

from skill2real_ros.config import load_cell
from skill2real_ros.perception.teaching.lesson import Lesson, teach
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.teaching import show
from skill2real_ros.suites.simulator import SuiteSimulator


@pytest.mark.parametrize(("height", "is_too_thin"), [(0.004, True), (0.006, False)])
def test_a_disc_that_has_no_grasp_is_taught_with_a_warning(tmp_path, height, is_too_thin):
    task = {"instruction": "take it", "parts": {"disc": 1}, "goals": {"disc": "tray"}}
    parts = {"disc": {"cylinder": [0.036, height], "color": "red"}}  # so that its colour shows it
    job = job_copy(tmp_path, parts=parts, tasks={"disc": task})
    cell = load_cell("tabletop").with_cameras(["scene", "overhead"])
    cell = cell.model_copy(update={"catalogue": "empty"})
    with closing(SuiteSimulator.of(cell, f"{job}:disc")) as world:
        warnings = teach(tmp_path / "parts", Lesson("disc", [show(world, cell)]), cell=cell)
        robot = DrivenRobot(world, cell)
        [disc] = (thing for thing in robot.objects() if not thing.name)
        assert bool(robot.grasps(disc.region)) != is_too_thin
    assert ["too thin for the gripper" in warning for warning in warnings] == [True] * is_too_thin
