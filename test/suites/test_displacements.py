"""The goals of shifting, turning, stacking and pressing, on parts that are moved by hand."""

from contextlib import closing

import mujoco
import numpy as np
import pytest
from own_cell import job_copy
from scipy.spatial.transform import Rotation

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.suites.jobs.buttons import Buttons
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

BLOCKS = {"small block": 1, "large block": 1}
TASKS = {
    "shift": {"parts": {"clip": 1}, "shifted": {"clip": {"toward": "left", "by": [0.04, 0.06]}}},
    "turn": {"parts": {"clip": 1}, "turned": {"clip": {"toward": "right", "by": [3.0, 3.3]}}},
    "raise": {"parts": {"clip": 1}, "raised": {"clip": [0.05, 0.1]}},
    "stack": {"parts": BLOCKS, "towers": [{"parts": ["large block", "small block"]}]},
    "unstack": {"stacked": [["large block", "small block"]], "on_table": list(BLOCKS)},
    "press": {"presses": {"mat": 1}},
}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    tasks = {name: {"instruction": name, **own} for name, own in TASKS.items()}
    return job_copy(tmp_path_factory.mktemp("job"), tasks=tasks)


@pytest.fixture(scope="module")
def world(job):
    with closing(SuiteSimulator.of(load_cell("tabletop"), f"{job}:shift")) as simulator:
        yield simulator


def pose_of(world, kind):
    index = next(n for n, own in enumerate(world.scene.movable) if world.scene.kinds[own] == kind)
    return world.scene.data.joint(f"piece{index}").qpos


def causes(world):
    world.pass_time(0.3)
    return [world.scene.explain(goal)[0] for goal, holds in world.scene.goals() if not holds]


@pytest.mark.parametrize("task", TASKS)
def test_doing_nothing_fails(world, job, task):
    world.reset(f"{job}:{task}", 0)
    assert causes(world) and not world.scene.success()


def test_a_shift_must_go_the_right_way_and_far_enough_and_no_further(world, job):
    world.reset(f"{job}:shift", 0)
    pose = pose_of(world, "clip")
    start = pose[:2].copy()
    for shift, expected in [
        ((0, -0.05), []),
        ((0, -0.03), ["not_far_enough"]),
        ((0, -0.07), ["overshot"]),
        ((0, 0.05), ["wrong_way"]),
        ((0.04, -0.05), ["veered"]),
    ]:
        pose[:2] = start + shift
        assert causes(world) == expected


def test_half_a_turn_may_end_on_either_side_of_the_half(world, job):
    world.reset(f"{job}:turn", 0)
    pose = pose_of(world, "clip")
    start = Rotation.from_quat(np.roll(pose[3:], -1))
    for angle, is_met in [(-3.05, True), (-3.25, True), (-1.57, False), (1.57, False)]:
        pose[3:] = np.roll((Rotation.from_euler("z", angle) * start).as_quat(), 1)
        assert (not causes(world)) == is_met


@pytest.mark.parametrize(
    ("upper", "lower", "height"), [(*BLOCKS, 0.038), (*[*BLOCKS][::-1], 0.024)]
)
def test_a_tower_has_its_order(world, job, upper, lower, height):
    world.reset(f"{job}:stack", 0)
    pose_of(world, upper)[:] = pose_of(world, lower) + np.eye(7)[2] * height
    assert set(causes(world)) == (set() if lower == "large block" else {"not_stacked"})


def test_a_stack_stands_until_it_is_taken_apart(world, job):
    world.reset(f"{job}:unstack", 0)
    assert causes(world) == ["still_stacked"]
    pose_of(world, "small block")[:3] += [0, 0.05, -0.037]
    assert not causes(world)


def test_a_side_that_is_none_is_named(tmp_path):
    task = {**TASKS["turn"], "instruction": "x", "turned": {"clip": {"toward": "up", "by": [1, 2]}}}
    with pytest.raises(Skill2RealError, match="left, right, and not 'up'"):
        load_task(f"{job_copy(tmp_path, tasks={'odd': task})}:odd").workcell.layout("odd", 0, 0)


def test_a_press_counts_once_if_it_is_firm_and_again_only_after_it_has_been_let_up():
    model = mujoco.MjModel.from_xml_string(
        """<mujoco><option gravity="0 0 0"/><worldbody>
        <body name="button"><geom type="box" size=".02 .02 .02"/></body>
        <body name="hand" pos="0 0 .031"><joint type="slide" axis="0 0 -1" damping="100"/>
        <geom size=".01" mass="1"/></body></worldbody></mujoco>"""
    )
    data, counts = mujoco.MjData(model), []
    buttons = Buttons(model, {"button": model.body("button").id}, model.body("hand").id)
    for force in (2, 10, 2, 10, -1, 10):
        data.qfrc_applied[0] = force
        for _ in range(10):
            mujoco.mj_step(model, data, 25)
            buttons.step(data)
        counts.append(buttons.presses["button"])
    assert counts == [0, 1, 1, 1, 1, 2]
