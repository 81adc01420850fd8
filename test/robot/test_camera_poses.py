"""The check of the cameras' poses, and a robot whose only camera is on its wrist."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from helpers import BASKET, memory_of, refused

from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.geometry import from_offset, inverse, rigid, transform
from skill2real_ros.core.types import Pose, Quaternion, Vec3
from skill2real_ros.executor.executor import Executor
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.perception.alignment.check import CameraCheck
from skill2real_ros.perception.alignment.samples import View
from skill2real_ros.perception.white_balance import balanced, light_color
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.imaging import degraded
from skill2real_ros.suites.simulator import SuiteSimulator

THINGS = {"alphabet soup", "cream cheese", "ketchup", "tomato sauce", "basket"}
MIDDLE = np.array([0.55, 0.0, 0.05])
DOWN = Quaternion(1, 0, 0, 0)


@pytest.fixture(scope="module")
def views(simulator, cell):
    simulator.reset(BASKET, 0)
    reading = simulator.read()
    body = Body(Kinematics(simulator.description(), cell)).hulls(reading.joints, reading.jaw_width)
    return [View(name, simulator.capture(name), body) for name in cell.cameras]


def under(conditions, views, only=""):
    return [
        replace(view, frame=degraded(view.frame, view.camera, conditions, 0))
        if only in ("", view.camera)
        else view
        for view in views
    ]


def checked(cell, views):
    check = CameraCheck(cell.workspace)
    check.check(views)
    return check


def worst_error(check, stated, true):
    poses = (
        check.corrected(a.camera, a.frame).base_from_camera @ inverse(b.frame.base_from_camera)
        for a, b in zip(stated, true, strict=True)
    )
    return max(np.linalg.norm(transform(pose, MIDDLE) - MIDDLE) for pose in poses)


@pytest.mark.parametrize("depth_camera", [0, 1, 2])
@pytest.mark.parametrize("chosen", [(0, 1, 2), (0,), (2,)])
def test_well_calibrated_cameras_are_left_alone(cell, views, depth_camera, chosen):
    noisy = under(Conditions(depth_camera=depth_camera), [views[i] for i in chosen])
    assert checked(cell, noisy).corrections == {}


def with_a_box(views, half, middle, rpy):
    box, changed = inverse(from_offset(middle, rpy)), []
    for view in views:
        frame = view.frame
        eye = transform(box, frame.base_from_camera[:3, 3])
        rays = transform(box, replace(frame, depth=np.ones_like(frame.depth)).points()) - eye
        ends = np.array([(side * np.array(half) - eye) / rays for side in (-1, 1)])
        near, far = ends.min(axis=0).max(axis=2), ends.max(axis=0).min(axis=2)
        depth = np.fmin(frame.depth, np.where((near < far) & (near > 0), near, np.nan))
        changed.append(replace(view, frame=replace(frame, depth=depth.astype(np.float32))))
    return changed


@pytest.mark.parametrize("seed", range(8))
def test_the_top_of_a_large_thing_is_not_taken_for_the_surface(cell, views, seed):
    random = np.random.default_rng(seed)
    half = random.uniform([0.03, 0.08, 0.004], [0.2, 0.3, 0.115])
    tilt = random.choice([0, 0.03, 0.2]) * random.uniform(-1, 1)
    middle = [*random.uniform([0.48, -0.08], [0.6, 0.08]), half[2]]
    boxed = with_a_box(views, half, middle, [tilt, 0, random.uniform(0, 3)])
    assert checked(cell, boxed).corrections == checked(cell, boxed[2:]).corrections == {}


@pytest.mark.parametrize(("height", "x", "turn"), [(0.2, 0.5, 0), (0.22, 0.46, 1), (0.23, 0.52, 2)])
def test_a_tall_thing_under_the_hand_is_not_taken_for_the_arm(cell, views, height, x, turn):
    boxed = with_a_box(views, [0.03, 0.08, height / 2], [x, 0, height / 2], [0, 0, turn])
    assert not any(checked(cell, own).corrections for own in (boxed, boxed[:1], boxed[2:]))


def test_a_camera_that_is_covered_or_has_no_depth_raises_no_alarm(cell, views):
    for depth in (np.nan, 0.1):
        blind = replace(views[0].frame, depth=np.full_like(views[0].frame.depth, depth))
        assert checked(cell, [replace(views[0], frame=blind), *views[1:]]).corrections == {}


@pytest.mark.parametrize("camera", ["scene", "overhead", "wrist"])
def test_one_camera_that_is_off_is_corrected_and_the_others_are_not_moved(cell, views, camera):
    stated = under(Conditions(seed=1, camera_shift=0.015, camera_turn=0.005), views, camera)
    check = checked(cell, stated)
    assert list(check.corrections) == [camera] and worst_error(check, stated, views) < 0.001


@pytest.mark.parametrize("fault", [{"camera_shift": 0.008}, {"base_shift": 0.015}])
def test_the_arm_shows_where_the_cameras_are_when_none_is_right(cell, views, fault):
    stated = under(Conditions(seed=2, **fault), views)
    assert worst_error(checked(cell, stated), stated, views) < 0.002


@pytest.mark.parametrize("camera", ["scene", "overhead", "wrist"])
@pytest.mark.parametrize("shift", [(0.04, 0, 0), (0, 0, 0.06), (0, 0.15, 0)])
def test_a_large_error_is_refused_with_the_cameras_name(cell, views, camera, shift):
    def moved(view):
        pose = rigid(np.eye(3), shift) @ view.frame.base_from_camera
        return replace(view, frame=replace(view.frame, base_from_camera=pose))

    with refused(ErrorCode.MISCALIBRATED, f"the {camera} camera.*skill2real calibrate"):
        checked(cell, [moved(view) if view.camera == camera else view for view in views])


@pytest.mark.parametrize(
    ("tint", "expected"),
    [((1, 1, 1), (1, 1, 1)), ((0.7, 0.8, 0.9), (0.875, 1, 1.125)), ((1, 0.5, 0.1), (1, 1, 1))],
    ids=["white light", "blue light", "an orange arm"],
)
def test_the_arm_shows_the_colour_of_the_light(views, tint, expected):
    frames = [replace(v.frame, color=(v.frame.color * tint).astype(np.uint8)) for v in views]
    light = light_color([replace(v, frame=f) for v, f in zip(views, frames, strict=True)])
    assert light == pytest.approx(expected, abs=0.02)
    means = balanced(frames[0], light).color.mean(axis=(0, 1))
    assert means == pytest.approx(frames[0].color.mean(axis=(0, 1)) / expected, rel=0.03)


def test_with_cameras_15_mm_off_the_arm_is_no_thing(simulator, robot):
    simulator.reset(BASKET, 0, conditions=Conditions(seed=4, camera_shift=0.015))
    found = robot.objects()
    assert {thing.name for thing in found} >= THINGS
    assert max(thing.box.top for thing in found) < 0.2


def test_a_camera_that_is_knocked_stops_the_arm_before_its_next_motion(simulator, robot):
    simulator.reset(BASKET, 0)
    robot.observe()
    simulator.conditions = Conditions(camera_shift=0.05)
    joints = simulator.wait(31).joints
    for call in (robot.objects, lambda: robot.move_to(Pose(Vec3(0.5, 0.1, 0.3), DOWN))):
        with refused(ErrorCode.MISCALIBRATED):
            call()
    assert simulator.read().joints == pytest.approx(joints, abs=1e-6)


@pytest.fixture(scope="module")
def one_eyed(simulator, cell):
    return DrivenRobot(simulator, cell.with_cameras(["wrist"]))


def names(robot):
    return {thing.name for thing in robot.objects()} - {""}


def test_which_arm_carries_all_cameras(simulator, robot, one_eyed):
    assert one_eyed.arms()[0].carries_all_cameras and not robot.arms()[0].carries_all_cameras
    mount = load_cell("tabletop").cameras["wrist"].mount
    cell = load_cell().with_cameras(["scene"])
    for link, rides in ((cell.profile.tool_frame, True), (cell.profile.base_frame, False)):
        own = cell.cameras["scene"].model_copy(
            update={"mount": mount.model_copy(update={"link": link})}
        )
        mounted = DrivenRobot(simulator, cell.model_copy(update={"cameras": {"scene": own}}))
        assert mounted.arms()[0].carries_all_cameras == rides


def test_a_survey_finds_what_is_out_of_view_and_a_later_view_corrects_it(simulator, one_eyed):
    simulator.reset(BASKET, 0)
    start = simulator.read()
    assert THINGS - names(one_eyed) and simulator.read().time == start.time
    one_eyed.home(survey=True)
    assert names(one_eyed) == THINGS
    seen = one_eyed.observe()
    assert seen.cameras == ["wrist"] and (seen.left, seen.front) == (Vec3(0, -1, 0), Vec3(1, 0, 0))

    before = one_eyed.locate("alphabet soup").box.center
    simulator.scene.data.joint("alphabet_soup_1_joint0").qpos[0] += 0.09
    one_eyed.move_to(Pose(Vec3(before.x - 0.03, before.y, 0.35), DOWN))
    [after] = one_eyed.objects("alphabet soup")
    assert after.box.center.x - before.x == pytest.approx(0.09, abs=0.005)
    assert all((thing.box.center - before).norm() > 0.03 for thing in one_eyed.objects())
    assert names(one_eyed) == THINGS

    one_eyed.stop()
    one_eyed.resume()
    assert THINGS - names(one_eyed)


def test_a_task_begins_with_a_survey_and_a_plan_moves_nothing(simulator, robot, one_eyed):
    code = (
        "from skill2real_ros.skill import fail, robot\n\n\n"
        "def run_task(instruction: str) -> None:\n"
        "    fail(str(len([thing for thing in robot.objects() if thing.name])))\n"
    )
    with Executor(memory_of(brain_run_task=code)) as executor:
        simulator.reset(BASKET, 0)
        start = simulator.read().time
        executor.plan(one_eyed, "count")
        assert executor.run_task(robot, "count").message == "5"
        assert simulator.read().time == start
        assert executor.run_task(one_eyed, "count").message == "5"


def test_a_right_camera_is_not_slid_along_a_table_with_few_sides_to_go_by():
    cell = load_cell("shop_suction")
    with closing(SuiteSimulator.of(cell, "shop_suction:one", 0)) as world:
        seen = DrivenRobot(world, cell).vision.cameras.frames(list(cell.cameras), [])["wrist"]
        stated = world.capture("wrist").base_from_camera
    assert seen.base_from_camera == pytest.approx(stated, abs=0.001)  # it was once moved by 8 mm
