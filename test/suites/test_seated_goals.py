"""Seats and poses in a job: how parts start, how they are judged, and what the robot sees."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
import yaml
from helpers import ROOT
from scipy.spatial.transform import Rotation

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.geometry import to_array, transform
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

FULL = {
    "instruction": "leave it all",
    "inside": {"kit tray": {"pin": 1, "hub": 1}, "pallet": {"block": 13}},
    "seated": {"kit tray": 2, "pallet": 13},
    "poses": {"hub": {"rests": "right way up"}, "pin": {"rests": "lying", "yaw": 3.1416}},
}


def job_with(folder, **tasks):
    job = yaml.safe_load((ROOT / "config/jobs/shop.yaml").read_text())
    for part in job["parts"].values():
        part |= {"mesh": str(ROOT / "config/jobs" / part["mesh"])} if "mesh" in part else {}
    (path := folder / "job.yaml").write_text(yaml.safe_dump(job | {"tasks": tasks}))
    return path


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    scene = f"{job_with(tmp_path_factory.mktemp('job'), full=FULL)}:full"
    with closing(SuiteSimulator.of(load_cell("shop"), scene)) as simulator:
        yield simulator, scene


@pytest.fixture
def world(shop):
    shop[0].reset(shop[1], 0)
    return shop[0]


def shift(world, kind, by, turn=(0, 0, 0), which=0):
    scene = world.scene
    index = [n for n, name in enumerate(scene.movable) if scene.category(name) == kind][which]
    pose = scene.data.joint(f"piece{index}").qpos
    pose[:3] += by
    pose[3:] = np.roll(
        (Rotation.from_rotvec(turn) * Rotation.from_quat(np.roll(pose[3:], -1))).as_quat(), 1
    )
    world.pass_time(0.3)


def causes(world):
    return {world.scene.explain(goal)[0] for goal, holds in world.scene.goals() if not holds}


def test_parts_start_in_their_pockets_and_in_layers(world):
    assert world.scene.success()
    heights = [world.scene.position(n)[2] for n in world.scene.movable if n.startswith("block")]
    assert np.round(heights, 3).tolist() == [0.01] * 12 + [0.028]


@pytest.mark.parametrize(
    ("kind", "by", "turn", "cause"),
    [
        ("pin", (0.006, 0, 0.011), (0, 0, 0), "not_seated"),  # with one end on the rim
        ("hub", (0, 0, 0.029), (np.pi, 0, 0), "wrong_pose"),
        ("block", (0.007, 0, 0), (0, 0, 0), "not_seated"),
        ("block", (0, 0, 0), (0, 0, 0.3), "not_seated"),
    ],
)
def test_a_part_that_is_cocked_askew_or_upside_down_fails(world, kind, by, turn, cause):
    shift(world, kind, by, turn, which=5 * (kind == "block"))
    assert cause in causes(world)


def test_noisy_cameras_find_pockets_to_a_millimetre_and_a_layer_s_height(world):
    robot, true = DrivenRobot(world, simulated(load_cell("shop"))), world.scene.place("kit tray")
    seen = robot.seats(robot.locate("kit tray").region)
    for own, modelled in zip(seen, true.seats(), strict=True):
        spot = transform(true.pose(0.0), to_array(modelled.box.center))
        assert np.linalg.norm(to_array(own.box.center) - spot) < 0.001
    assert [seat.kind for seat in robot.seats(robot.locate("tote").region)] == ["bin"]
    cells = [seat.box for seat in robot.seats(robot.locate("pallet").region)]
    areas = [replace(cell, length=0.026, width=0.016, top=0.1) for cell in cells]
    lone, *layer = robot.heights(areas)
    assert layer == pytest.approx([0.028] * 11, abs=0.006)
    assert max(layer) + 0.004 < lone < 0.052  # a far camera blurs a lone block into its neighbours
    assert robot.heights(areas, within=0.2) == [area.top for area in areas]


@pytest.mark.parametrize(
    ("task", "why"),
    [
        ({"inside": {"kit tray": {"hub": 2}}, "seated": {"kit tray": 2}}, "no seat is left"),
        ({"parts": {"hub": 1}, "seated": {"kit tray": 2}}, "asks for 2 parts"),
        ({"parts": {"hub": 1}, "poses": {"hub": {}}}, "give rests, yaw or flipped"),
        ({"parts": {"hub": 1}, "starts": {"hob": "lying"}, "goals": {"hub": "bin"}}, "hob"),
    ],
)
def test_a_task_that_cannot_be_is_refused(tmp_path, task, why):
    with pytest.raises(Skill2RealError, match=why):
        load_task(f"{job_with(tmp_path, bad={'instruction': 'do it'} | task)}:bad")


def test_a_part_whose_sides_look_alike_is_flipped_only_by_turning_it_over():
    with closing(SuiteSimulator.of(load_cell("shop"), "shop:flip")) as world:
        world.reset("shop:flip", 0)
        assert causes(world) == {"wrong_pose"}
        shift(world, "block", (0, 0, 0.019), (np.pi, 0, 0))
        assert world.scene.success()


def test_a_kit_has_as_many_goals_whichever_parts_have_moved():
    with closing(SuiteSimulator.of(load_cell("shop"), "shop:kit")) as world:
        world.reset("shop:kit", 0)
        counts = {len(world.scene.goals())}
        for which in range(3):
            shift(world, "pin", (0.25, 0, 0), which=which)
            counts.add(len(world.scene.goals()))
    assert len(counts) == 1
