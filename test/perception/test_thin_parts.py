"""`teach` warns of a part just if the robot then finds no way to take it."""

from contextlib import closing

import pytest
from own_cell import job_copy

from skill2real_ros.config import load_cell
from skill2real_ros.core.types import Box
from skill2real_ros.perception.teaching.lesson import Lesson, teach
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.teaching import show
from skill2real_ros.suites.simulator import SuiteSimulator


@pytest.mark.parametrize(("height", "is_too_thin"), [(0.002, True), (0.003, False)])
def test_a_disc_that_has_no_pick_is_taught_with_a_warning(tmp_path, height, is_too_thin):
    task = {"instruction": "take it", "parts": {"disc": 1}, "goals": {"disc": "tray"}}
    parts = {"disc": {"cylinder": [0.036, height], "color": "red"}}  # so that its colour shows it
    job = job_copy(tmp_path, parts=parts, tasks={"disc": task})
    cell = load_cell("tabletop").model_copy(update={"catalogue": "empty"})
    with closing(SuiteSimulator.of(cell, f"{job}:disc")) as world:
        warnings = teach(tmp_path / "parts", Lesson("disc", [show(world, cell)]), cell=cell)
        robot = DrivenRobot(world, cell)
        [disc] = (thing for thing in robot.objects() if not thing.name)
        space = Box(disc.box.center, 0.2, 0.15, 0.0, disc.box.bottom, disc.box.bottom)
        robot.move_to(robot.contents(space, most=0).views[0])
        assert bool(robot.contents(space, disc.region).picks) != is_too_thin
    assert ["too thin for the gripper" in warning for warning in warnings] == [True] * is_too_thin
