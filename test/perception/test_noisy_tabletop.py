"""Segmentation, places and recognition together, through the depth camera's noise."""

import re
from contextlib import closing

import numpy as np
import pytest

from skill2real_ros.config import load_cell
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.simulator import SuiteSimulator


@pytest.fixture(scope="module")
def tabletop():
    cell = load_cell("tabletop")
    with closing(SuiteSimulator.of(cell, "tabletop:sort")) as world:
        yield world, DrivenRobot(world, cell)


@pytest.mark.parametrize(
    ("task", "seed"),
    [
        pytest.param("pick_and_place", 1, id="a bracket's plates"),
        pytest.param("sort", 0, id="the drawer's handle"),
        pytest.param("sort", 4, id="the cup's floor, and the smear between two walls"),
        pytest.param("equation", 0, id="white tiles on a mat on a grey table"),
        pytest.param("equation", 1, id="tiles with no depth between them"),
        pytest.param("equation", 3, id="the mat's ripples"),
    ],
)
def test_each_part_is_seen_once_by_its_name_and_nothing_else_is(tabletop, task, seed):
    world, robot = tabletop
    world.reset(f"tabletop:{task}", seed)
    robot.vision.forget()
    seen = [thing for thing in robot.objects() if thing.name not in robot.vision.places.names]
    parts = {name: body for name, body in world.scene.things.items() if not name.endswith("_place")}
    assert robot.vision.recognizer.noisy
    assert len(seen) == len(parts)
    for name, body in parts.items():
        x, y, *_ = world.base_from_world @ [*world.scene.data.xpos[body], 1]
        nearest = min(seen, key=lambda t: np.hypot(t.box.center.x - x, t.box.center.y - y))
        assert nearest.name == re.sub(r"_\d+$", "", name).replace("_", " ")


@pytest.mark.parametrize("seed", [1, 4, 6])
def test_a_drawer_does_not_draw_its_case_forward(seed):
    """Its handle would then stand outside its shape, and be taken for a part."""
    scene = "tabletop_drills:twelve"
    cell = Rig(Settings()).cell(scene)
    with closing(SuiteSimulator.of(cell, scene)) as world:
        world.reset(scene, seed)
        robot = DrivenRobot(world, cell)
        robot.observe()
        things = robot.vision.usable().things.values()
        (placed,) = [t.placed for t in things if t.placed and t.placed.positions]
        assert placed.origin[0] == pytest.approx(cell.places["drawer"].center[0], abs=0.007)
