"""Fixtures, heaps and round parts, as a user's job has them."""

from contextlib import closing

import numpy as np
import pytest
import trimesh
from helpers import in_process, refused
from own_cell import cell_copy, job_copy

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

BOX = '<origin xyz="0 0 {0}"/><geometry><box size="0.12 0.1 {1}"/></geometry>'
LINK = '<link name="{0}"><visual>{1}{2}</visual><collision>{1}</collision></link>'
RED = '<material name="red"><color rgba="0.8 0.1 0.1 1"/></material>'
URDF = f"""<robot name="hatch">
{LINK.format("case", BOX.format(0.02, 0.04), "")}{LINK.format("lid", BOX.format(0.044, 0.01), RED)}
<joint name="lid" type="prismatic"><parent link="case"/><child link="lid"/><axis xyz="1 0 0"/>
<limit lower="0" upper="0.14" effort="0" velocity="1"/><dynamics damping="2" friction="1"/></joint>
</robot>"""
MJCF = """<mujoco><worldbody><geom type="plane" size="5 5 1"/>
<geom type="box" size=".06 .05 .02" pos="0 0 .02"/>
<body><joint name="lid" type="slide" axis="1 0 0" range="0 .14" damping="2" frictionloss="1"/>
<geom type="box" size=".06 .05 .005" pos="0 0 .044" rgba=".8 .1 .1 1"/></body>
</worldbody></mujoco>"""
HATCH = {"model": "hatch.urdf", "at": [0.5, 0.1], "yaw": 0.3, "scatter": [0.04, 0.3]}
OPEN = {
    "instruction": "slide the hatch open",
    "parts": {"clip": 3},
    "joints": {"hatch/lid": {"start": 0.02, "goal": [0.08, 0.12]}},
}


def job_with_hatch(folder, model=URDF, task=OPEN, **changes):
    (folder / "hatch.urdf").write_text(model)
    return job_copy(folder, fixtures={"hatch": HATCH | changes}, tasks={"open": task})


@pytest.fixture(scope="module")
def world():
    with closing(SuiteSimulator.of(load_cell("tabletop"), "tabletop:make")) as simulator:
        yield simulator


@pytest.mark.parametrize("model", [URDF, MJCF], ids=["urdf", "mjcf"])
def test_a_fixtures_joint_starts_as_told_and_must_end_in_its_range(world, tmp_path, model):
    world.reset(f"{job_with_hatch(tmp_path, model)}:open", 0)
    lid = world.scene.data.joint(world.scene.parts["hatch_fixture/lid"]).qpos
    assert lid[0] == pytest.approx(0.02, abs=1e-4)
    [goal] = (goal for goal in world.finish()[0].goals if not goal.holds)
    assert (goal.subject, goal.sense, goal.cause) == ("hatch_fixture/lid", 1, "")
    lid[0] = 0.1
    assert world.finish()[0].success
    lid[0] = 0.135
    assert [goal.cause for goal in world.finish()[0].goals if not goal.holds] == ["overshot"]


def test_a_seed_moves_a_fixture_and_keeps_parts_out_of_its_way(tmp_path):
    workcell = load_task(f"{job_with_hatch(tmp_path)}:open").workcell
    layouts = [workcell.layout("open", seed, 0) for seed in range(40)]
    stands = [layout.stands["hatch"] for layout in layouts]
    offsets = np.array([[*stand.position[:2], stand.yaw] for stand in stands]) - [0.5, 0.1, 0.3]
    shares = np.abs(offsets).max(axis=0) / [0.04, 0.04, 0.3]
    assert ((shares > 0.8) & (shares <= 1)).all()
    for layout, stand in zip(layouts, stands, strict=True):
        lid_when_open = stand.position + 0.14 * np.array([np.cos(stand.yaw), np.sin(stand.yaw), 0])
        assert min(np.linalg.norm(p.position - lid_when_open) for p in layout.pieces) > 0.075


def joints(**travel):
    return {"task": OPEN | {"joints": {travel.pop("name", "hatch/lid"): travel}}}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (joints(name="hatch/lit", goal=[0, 1]), "Did you mean 'hatch/lid'"),
        (joints(goal=[80, 99]), "from 0 to 0.14, so it cannot end between 80 and 99"),
        (joints(start=-1, goal=[0, 1]), "cannot start at -1"),
        (joints(start=0.1), "it has no goal"),
        ({"task": {"instruction": "wait", "parts": {"clip": 1}}}, "it has no goal"),
        ({"model": URDF.replace("0.12 0.1", "120 100")}, "120 m long"),
        ({"model": MJCF.replace('"slide"', '"ball"')}, "fixed to the table"),
        ({"model": URDF[:200]}, "cannot be simulated"),
        ({"at": [1.5, 0]}, "outside the cell's workspace"),
    ],
)
def test_a_faulty_fixture_or_a_task_with_no_goal_is_refused(tmp_path, changes, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        load_task(f"{job_with_hatch(tmp_path, **changes)}:open")


def test_teaching_a_job_teaches_how_its_fixtures_look(world, tmp_path):
    job, folder = job_with_hatch(tmp_path, **joints(goal=[0.08, 0.12])), tmp_path / "taught"
    status, result, _ = in_process("teach", "hatch", "--job", job, "--catalogue", folder)
    assert (status, result["taught"], result["warnings"]) == (0, ["hatch"], [])
    world.reset(f"{job}:open", 1)
    robot = DrivenRobot(world, load_cell(cell_copy(tmp_path, catalogue=str(folder))))
    [hatch] = robot.objects("hatch")
    assert "red" in robot.appearance(hatch.region).colors


def test_a_drawer_that_starts_open_has_its_parts_in_it(world, tmp_path):
    shut = {"drawer/slide": {"start": 0.1, "goal": [0, 0.01]}}
    task = {"instruction": "shut the drawer", "inside": {"drawer": {"nut": 1}}, "joints": shut}
    world.reset(f"{job_copy(tmp_path, tasks={'shut': task})}:shut", 0)
    assert world.scene.lies_in("nut_0", "drawer")
    assert [holds for _, holds in world.scene.goals()] == [False, True]


def shift_in(world, seconds):
    before = [world.scene.position(name) for name in world.scene.movable]
    world.pass_time(seconds)
    return np.abs(np.subtract([world.scene.position(n) for n in world.scene.movable], before)).max()


def test_a_heap_is_poured_into_its_place_and_starts_at_rest(world, tmp_path):
    heap = {"left bin": {"spacer": 8, "clip": 6, "large block": 6}}
    task = {"instruction": "sort", "inside": heap, "piled": True, "goals": {"clip": "tray"}}
    world.reset(f"{job_copy(tmp_path, tasks={'heap': task})}:heap", 0)
    scene = world.scene
    assert all(scene.lies_in(name, "left bin") for name in scene.movable)
    assert sum(scene.rotation(name)[2, 2] < 0.9 for name in scene.movable) > 8
    assert shift_in(world, 2.0) < 0.002


def test_round_parts_start_at_rest_and_stay_so(world, tmp_path):
    turn = trimesh.transformations.euler_matrix
    plum = trimesh.creation.icosphere(3, 0.026).apply_scale([1.0, 0.95, 1.08])
    plum.apply_transform(turn(0.5, 0.3, 0)).export(tmp_path / "plum.stl")
    marker = trimesh.creation.cylinder(0.009, 0.12, 64)
    marker.apply_transform(turn(0, 1.55, 0)).export(tmp_path / "marker.stl")
    parts = {name: {"mesh": f"{name}.stl"} for name in ("plum", "marker")}
    task = {"instruction": "wait", "parts": dict.fromkeys(parts, 1), "unmoved": list(parts)}
    world.reset(f"{job_copy(tmp_path, parts=parts, tasks={'wait': task})}:wait", 0)
    assert shift_in(world, 5.0) < 0.002 and world.scene.success()


def test_a_jobs_time_limit_holds_for_its_episodes(tmp_path):
    scene = f"{job_copy(tmp_path, time_limit=1)}:pick_and_place"
    assert Sampler().training(scene, 0).time_limit == 1
    assert in_process("run", "--scene", scene)[1]["error"] == "time_limit"
