from importlib import metadata

import mujoco
import numpy as np
import psutil
import pytest
from helpers import BASKET, CABINET, memory_of, refused

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode, roll_out
from skill2real_ros.executor.executor import Executor
from skill2real_ros.sim.rendering import Renderer, model_camera
from skill2real_ros.sim.simulator import mujoco_version
from skill2real_ros.suites.registry import load_task

SCENE = """
<mujoco><worldbody>
  <light pos="0 0 2"/>
  <geom type="plane" size="3 3 1" group="1"/>
  <geom type="box" size=".03 .03 .03" pos=".2 -.12 .03" rgba="1 0 0 1" group="1"/>
  <camera name="above" pos="0 0 1.2"/>
  <camera name="aside" pos=".9 .1 .8" xyaxes="0 1 0 -.7 0 .7"/>
</worldbody></mujoco>"""


def render(model, camera):
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    renderer = Renderer(model)
    frame = renderer.render(data, model_camera(model, camera), np.eye(4))
    renderer.close()
    return frame


def test_case_2_a_stored_state_survives_the_reset(simulator):
    def positions(state, placement=0):
        simulator.reset(BASKET, state, placement)
        return simulator.scene.data.qpos.copy()

    first, second, third = positions(0), positions(1), positions(0)
    assert np.array_equal(first, third)
    stored = load_task(BASKET).states[1][1 : 1 + len(second)]
    footprints = lambda qpos: qpos[9:].reshape(-1, 7)[:, :2]  # noqa: E731
    assert footprints(second) == pytest.approx(footprints(stored), abs=0.003)
    assert footprints(first) != pytest.approx(footprints(stored), abs=0.003)

    placed = positions(0, placement=5)
    assert footprints(placed) != pytest.approx(footprints(first), abs=0.003)
    assert np.array_equal(placed, positions(0, placement=5))


def test_tasks_of_one_layout_keep_their_own_goals(simulator):
    for scene, subject in [("libero_90:48", "ketchup_1"), (BASKET, "alphabet_soup_1")]:
        simulator.reset(scene, 0)
        [goal] = simulator.finish()[0].goals
        assert (goal.subject, goal.target, goal.holds) == (subject, "basket_1", False)


def test_case_3_a_late_mujoco_warns(monkeypatch, recwarn):
    assert mujoco_version() == mujoco.__version__
    assert not recwarn
    monkeypatch.setattr(metadata, "version", lambda _: "3.10.0")
    with pytest.warns(UserWarning, match="not comparable"):
        mujoco_version()


@pytest.mark.parametrize("camera", ["above", "aside"])
def test_case_5_colour_and_depth_locate_an_off_centre_cube(camera):
    frame = render(mujoco.MjModel.from_xml_string(SCENE), camera)
    red = frame.points()[frame.color[..., 0] > 2 * frame.color[..., 1].astype(int) + 20]
    top_face = red[red[:, 2] > red[:, 2].max() - 0.002]
    assert top_face.mean(axis=0) == pytest.approx([0.2, -0.12, 0.06], abs=0.005)


@pytest.mark.parametrize(("near", "far"), [(0.01, 50), (0.2, 5), (0.002, 400)])
def test_case_6_depth_is_metric_whatever_the_clipping_planes(near, far):
    model = mujoco.MjModel.from_xml_string(SCENE)
    model.stat.extent, model.vis.map.znear, model.vis.map.zfar = 1, near, far
    assert np.median(render(model, "above").depth) == pytest.approx(1.2, abs=0.001)


def test_case_8_a_move_past_the_horizon_is_a_timeout_and_the_next_episode_runs(simulator, robot):
    code = """
def run_task(instruction: str) -> None:
    robot.move_to(robot.state().tool.raised(0.1), straight=True, speed=0.05)
"""
    with Executor(memory_of(brain_run_task=code)) as executor:
        cut_short, whole = (
            roll_out(
                simulator,
                lambda words: executor.run_task(robot, words),
                Episode(BASKET, 0, time_limit=limit),
                lambda: 0.0,
            ).record
            for limit in (1.0, 120.0)
        )
    assert (cut_short.error, cut_short.success, cut_short.sim_seconds) == ("time_limit", False, 1.0)
    assert whole.error == "none" and whole.sim_seconds > 4


def test_libero_90_takes_its_instructions_from_file_names():
    task = load_task("libero_90:17")
    assert task.path.stem.endswith(task.instruction.replace(" ", "_"))
    assert task.instruction not in task.bddl.lower()


@pytest.mark.parametrize("scene", ["libero_90:90", "libero_90:-1", "libero_90:", "libero_9:0"])
def test_a_bad_scene_is_refused(scene):
    with refused(ErrorCode.INVALID_ARGUMENT):
        load_task(scene)


def test_a_scene_looks_the_same_after_a_visit_to_another(simulator):
    def look(scene, state):
        simulator.reset(scene, state)
        return simulator.capture("scene").color

    first, other_state = look(BASKET, 0), look(BASKET, 1)
    look(CABINET, 0)
    assert np.array_equal(look(BASKET, 0), first) and not np.array_equal(first, other_state)


def test_a_new_placement_puts_a_thing_on_its_fixture_whatever_came_before(simulator):
    places = []
    for earlier in (1, 2):
        simulator.reset("libero_90:36", earlier, earlier)
        simulator.reset("libero_90:36", 0, placement=7)
        places.append(simulator.scene.data.body("white_bowl_1_main").xpos.copy())
    top = simulator.scene.data.site("microwave_1_top_side").xpos
    assert np.array_equal(*places) and places[0] == pytest.approx(top, abs=0.12)


def test_no_log_is_kept_that_would_lock_out_the_computers_other_users(simulator):
    simulator.reset(BASKET, 0)
    assert "/tmp/robosuite.log" not in [file.path for file in psutil.Process().open_files()]
