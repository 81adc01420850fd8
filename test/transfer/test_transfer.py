"""Identification, calibration, the residual and the report, on values planted in lockstep."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from helpers import BASKET, ROOT, in_process, refused
from hypothesis import given
from hypothesis import strategies as st
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.config.residual import Residual
from skill2real_ros.core.geometry import inverse, separation, to_array, to_matrix, to_pose
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.imaging import base_error
from skill2real_ros.suites.simulator import SuiteSimulator
from skill2real_ros.transfer import arm_registration, calibration, records
from skill2real_ros.transfer.commissioning import Commissioning, Terms
from skill2real_ros.transfer.excitation import excitation
from skill2real_ros.transfer.identification import identify
from skill2real_ros.transfer.recordings import Recording, read_recording, write_csv

UR5E = load_cell(robot="ur5e")
PROFILE = UR5E.profile
PLANTED = Conditions(servo_gain=0.8, damping=1.2, joint_friction=0.5, payload=0.7, delay=0.023)
STATE = "control_msgs/msg/JointTrajectoryControllerState"


@pytest.fixture(scope="module")
def bench():
    simulator = SuiteSimulator(PROFILE, "bench:empty")
    return simulator, Kinematics(simulator.description(), UR5E)


@pytest.fixture(scope="module")
def recorded(bench):
    """By the simulator itself, with the noise of an encoder."""
    (simulator, kinematics), rows = bench, []
    simulator.reset("bench:empty", 0, conditions=PLANTED)
    for motion in excitation(simulator.servos.reference, kinematics, PROFILE.limits, 1.0)[:4]:
        for tick in range(round(100 * motion.duration) + 45):
            if tick == 10:
                simulator.follow(motion)
            reading = simulator.wait(0.01)
            rows.append([reading.time, *simulator.servos.reference, *reading.joints])
    table = np.array(rows)
    table[:, 7:] += np.random.default_rng(0).normal(0, 1e-5, table[:, 7:].shape)
    return Recording(table[:, 0] - table[0, 0], table[:, 1:7], table[:, 7:])


@pytest.fixture
def rows(recorded, tmp_path):
    write_csv(tmp_path / "clean.csv", recorded[:200], PROFILE)
    return list(csv.reader((tmp_path / "clean.csv").read_text().splitlines()[1:]))


def read_rows(tmp_path, rows, separator=","):
    (path := tmp_path / "saved.csv").write_text("\n".join(map(separator.join, rows)))
    return read_recording(path, PROFILE)


def assert_same(a, b):
    for ours, theirs in zip(vars(a).values(), vars(b).values(), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("speed", [0.1, 1.0])
def test_the_motions_keep_to_the_limits_and_return(bench, speed):
    kinematics, limits = bench[1], PROFILE.limits
    for motion in excitation(kinematics.home, kinematics, limits, speed):
        np.testing.assert_allclose(motion.positions[[0, -1]], [kinematics.home] * 2, atol=1e-9)
        assert (np.abs(motion.velocities) <= speed * np.array(limits.joint_speeds) + 1e-9).all()
        pushes = np.diff(motion.velocities, axis=0) / np.diff(motion.times)[:, None]
        assert np.abs(pushes).max() < 1.05 * limits.joint_acceleration


def test_a_recording_gives_back_the_planted_arm(recorded, tmp_path):
    write_csv(tmp_path / "arm.csv", recorded, PROFILE)
    words = ["--recording", tmp_path / "arm.csv", "--robot", "ur5e", "--generations", 2]
    status, result, _ = in_process("identify", *words, "--out", tmp_path)
    assert status == 0 and result["improvement"] > 5
    assert result["values"]["delay"] == pytest.approx(PLANTED.delay, abs=0.002)
    ranges = load_randomization(tmp_path / "randomization.yaml").ranges
    assert ranges["light"] == (0.3, 2.0) and 0 < np.ptp(ranges["delay"]) < 0.005
    assert np.mean(ranges["delay"]) == pytest.approx(result["values"]["delay"], abs=1e-5)
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def test_a_spreadsheets_copy_reads_the_same(recorded, rows, tmp_path):
    order = np.random.default_rng(0).permutation(len(rows[0]))
    header = [f'"{name.replace("_", " ").title()} (rad)"' for name in rows[0]]
    body = [[cell.replace(".", ",") for cell in row] for row in rows[1:]]
    lines = [
        ";".join(row[index] for index in order)
        for row in (header, *body[:50], body[49], *body[50:])
    ]
    text = "\r\n".join(["\ufeffArm 3, Monday", "", *lines[:20], ";" * 12, *lines[20:], "", ""])
    (tmp_path / "saved.csv").write_bytes(text.encode())
    assert_same(read_recording(tmp_path / "saved.csv", PROFILE), recorded[:200])
    with_units = [rows[0], ["s", *["rad"] * 12], *rows[1:]]
    assert_same(read_rows(tmp_path, with_units, "\t"), recorded[:200])


def test_what_is_wrong_with_a_recording_is_named(rows, recorded, tmp_path):
    header, *body = rows
    for broken, message in [
        ([header, *([r[0], *(str(57.3 * float(c)) for c in r[1:])] for r in body)], "degrees"),
        ([row[:-1] for row in rows], "no column for wrist_3_joint_position"),
        ([header, *body[100:], *body[:100]], "time runs backwards"),
        ([header, *([str(1000 * float(r[0])), *r[1:]] for r in body)], "time in seconds"),
        ([header, *body[:30], ["n/a"] * 13, *body[30:]], "line 32 lacks a number"),
        (body, "no row names"),
    ]:
        with refused(ErrorCode.INVALID_FILE, message):
            read_rows(tmp_path, broken)
    with refused(ErrorCode.INVALID_ARGUMENT, "too little motion"):
        identify(None, recorded[:40])


@pytest.mark.parametrize("storage", list(StoragePlugin))
def test_a_bag_reads_the_same_in_any_order_of_joints(recorded, tmp_path, storage):
    store = get_typestore(Stores.ROS2_JAZZY)
    store.register(get_types_from_msg((ROOT / f"cmake/wire/{STATE}.msg").read_text(), STATE))
    kinds, none = store.types, np.zeros(0)
    zero = kinds["builtin_interfaces/msg/Duration"](0, 0)
    wide = kinds["trajectory_msgs/msg/MultiDOFJointTrajectoryPoint"]([], [], [], zero)
    with Writer(tmp_path / "bag", version=9, storage_plugin=storage) as writer:
        link = writer.add_connection(
            f"/cell/{PROFILE.controller_state_topic}", STATE, typestore=store
        )
        for time, *joints in zip(*vars(recorded[:200]).values(), strict=True):
            stamp = kinds["builtin_interfaces/msg/Time"](*divmod(round((5 + time) * 1e9), 10**9))
            points = [
                kinds["trajectory_msgs/msg/JointTrajectoryPoint"](
                    q[::-1].copy(), none, none, none, zero
                )
                for q in (*joints, none, none)
            ]
            header = kinds["std_msgs/msg/Header"](stamp, "")
            state = kinds[STATE](header, PROFILE.joints[::-1], *points, [], *[wide] * 4, 1.0)
            writer.write(link, round(time * 1e9), store.serialize_cdr(state, STATE))
    for path in (tmp_path / "bag", *(tmp_path / "bag").glob("*.mcap")):
        assert_same(read_recording(path, PROFILE), recorded[:200])


@pytest.mark.parametrize(("camera", "scene"), [("overhead", "in_hand"), ("wrist", "on_table")])
def test_a_camera_is_found_from_rendered_views_of_the_board(bench, camera, scene):
    simulator, kinematics = bench
    simulator.reset(f"bench:board_{scene}", 0, conditions=Conditions(noise=0.01, blur=0.6))
    robot, views = DrivenRobot(simulator, UR5E), []
    start = robot.state().tool.raised(-0.15 * (camera == "wrist"))
    for pose in calibration.poses_around(to_matrix(start), 10):
        robot.move_to(to_pose(pose, ""), straight=True)
        frame, link = simulator.capture(camera), kinematics.pose(simulator.read().joints, "tool0")
        views.append(calibration.view_of(frame.color, frame.intrinsics, np.zeros(5), link, 0.035))
    found = calibration.calibrate(views)
    truth = (inverse(link) if found.on_wrist else np.eye(4)) @ frame.base_from_camera
    metres, radians = separation(found.pose, truth)
    assert found.on_wrist == (camera == "wrist") and radians < 0.003
    assert metres < min(0.002, 5 * found.position_error)

    with refused(ErrorCode.NOT_FOUND, "seen in 5 poses"):
        calibration.calibrate(views[:5])
    with refused(ErrorCode.NOT_FOUND, "one axis at most"):
        calibration.calibrate([views[0], views[1]] * 4)
    with refused(ErrorCode.NOT_FOUND, "square's size"):
        calibration.calibrate([type(v)(**vars(v) | {"corners": v.corners * 1.5}) for v in views])


@pytest.fixture(scope="module")
def sightings(simulator, robot, cell):
    """Of three episodes in which all cameras are 15 mm off."""
    conditions, episodes = Conditions(base_shift=0.015), []
    simulator.reset(BASKET, 0, conditions=conditions)
    body, home = Body(Kinematics(simulator.description(), cell)), robot.state().tool
    for y in (-0.15, 0.0, 0.15):
        robot.move_to(home.at(Vec3(0.5, y, 0.22)).turned(3 * y), True, max_force=20.0)
        hulls = body.moving_hulls(simulator.read().joints, simulator.read().jaw_width)
        seen = (
            arm_registration.observe_arm(n, simulator.capture(n), hulls)
            for n in ("scene", "overhead")
        )
        episodes.append(list(filter(None, seen)))
    return episodes, base_error(conditions)[:3, 3]


def test_a_residual_finds_the_offset_and_keeps_within_its_bound(sightings):
    episodes, planted = sightings
    residual, _ = arm_registration.fit_residual(episodes, 0.02)
    assert np.linalg.norm(residual.offset - planted) < 0.002
    tight, whole = arm_registration.fit_residual(episodes, 0.005)
    assert 0.0049 < np.linalg.norm(tight.offset) <= 0.005 < whole


@given(st.tuples(*[st.floats(-0.05, 0.05)] * 3), st.floats(0.001, 0.06))
def test_no_residual_loads_that_exceeds_its_bound_or_ours(offset, bound):
    try:
        residual = Residual(format_version=1, offset=offset, bound=bound)
    except ValueError:
        assert bound > 0.03 or np.linalg.norm(offset) > bound - 1e-12
    else:
        assert np.linalg.norm(residual.offset) <= min(bound, 0.03) + 1e-12


def test_a_residual_shifts_commands_and_leaves_the_limits_where_they_are(simulator, cell, tmp_path):
    content = yaml.safe_load((ROOT / "config/cells/libero.yaml").read_text())
    content |= {
        "residual": "r.yaml",
        "workspace": {"low": [0.17, -0.5, -0.08], "high": [0.98, 0.1, 0.7]},
    }
    (tmp_path / "cell.yaml").write_text(yaml.safe_dump(content))
    (tmp_path / "r.yaml").write_text("format_version: 1\noffset: [0, -0.015, 0]\nbound: 0.02\n")
    simulator.reset(BASKET, 0)
    corrected, plain = (
        DrivenRobot(simulator, c) for c in (load_cell(tmp_path / "cell.yaml"), cell)
    )
    pose = plain.state().tool.at(Vec3(0.45, 0.05, 0.3))
    said = corrected.move_to(pose, straight=True, max_force=20.0).state.tool.position
    assert to_array(said) == pytest.approx([0.45, 0.05, 0.3], abs=1e-3)
    assert to_array(plain.state().tool.position) == pytest.approx([0.45, 0.065, 0.3], abs=1e-3)
    with refused(ErrorCode.UNREACHABLE, "outside the workspace"):
        corrected.move_to(pose.at(Vec3(0.45, 0.09, 0.3)), straight=True)
    assert cell.residual is None


def trials_in(folder, outcomes, instruction="Put the ketchup in the basket", condition="plain"):
    folder.mkdir(exist_ok=True)
    for success in outcomes:
        facts = {"error": "none", "seconds": 9.0, "recoveries": 1, "safety_stop": not success}
        records.journals(folder)[0].append(
            records.TrialRecord(
                condition=condition, instruction=instruction, success=success, **facts
            )
        )


def test_the_report_says_when_it_cannot_tell(tmp_path):
    simulation, target, page = (tmp_path / name for name in ("sim", "target", "page.html"))
    milk = "put the milk in the tray"
    trials_in(simulation, [True] * 100), trials_in(simulation, [True] * 100, milk)
    trials_in(target, [True, True, True, True, True])
    trials_in(target, [True] * 6 + [False] * 6, milk.upper(), "<script>dim</script>")
    trials_in(target, [True], "wave")
    status, result, _ = in_process("transfer", simulation, target, "--out", page)
    assert status == 0 and result["left_out"] == 1
    few, worse = result["by_object"]["ketchup"], result["by_object"]["milk"]
    assert few["verdict"].startswith("too few trials") and worse["verdict"].endswith("worse")
    assert worse["ratio"] == 0.5 and worse["ratio_interval"][1] < 1 < few["ratio_interval"][1]
    assert (worse["target"]["safety_stops"], worse["target"]["recoveries"]) == (6, 12)
    assert "&lt;script&gt;dim" in page.read_text() and "<script" not in page.read_text()


def commission(folder, endings, memory="m"):
    """The stages that have trials, each of which ends as `endings` says next."""
    conditions, endings = [], iter(endings)

    def run_task(_):
        if (ending := next(endings)) is None:
            raise KeyboardInterrupt
        return Outcome(ending, "", []), 0.001

    skills = SimpleNamespace(memory_sha256=lambda: memory)
    target = SimpleNamespace(cell=UR5E, speed=0.25, skills=skills, run_task=run_task)
    attendant = SimpleNamespace(
        confirm=lambda _: None,
        prepare=lambda _, condition: conditions.append(condition) or "do it",
        judge=lambda outcome: (not outcome.error, 0),
    )
    stages = Commissioning(target, attendant, folder, Terms(2, 5), lambda _: None)
    stages._poses = stages._trajectories = lambda: (True, "")
    return {record.stage: record.passed for record in stages.run()[2:]}, conditions


def test_trials_survive_an_interruption_and_a_safety_stop_fails_its_stage(tmp_path):
    fine, failed = ErrorCode.NONE, ErrorCode.SKILL_FAILED
    with pytest.raises(KeyboardInterrupt):
        commission(tmp_path, [fine, fine, failed, fine, fine, None])
    passed, conditions = commission(tmp_path, [fine, fine, failed, fine, ErrorCode.LIMIT_EXCEEDED])
    assert passed == {"task": True, "disturbances": True, "endurance": False}
    assert conditions == ["other surface", *["heavier load"] * 2, "plain", "plain"]
    assert commission(tmp_path, [failed, *[fine] * 4])[0]["endurance"]
    assert commission(tmp_path, [fine, failed], "another memory")[0] == {"task": False}


def test_the_board_is_one_a4_page(tmp_path):
    assert in_process("calibrate", "--board", tmp_path / "board.pdf")[0] == 0
    assert b"/MediaBox [ 0 0 841.8897" in (tmp_path / "board.pdf").read_bytes()


def test_a_camera_that_shows_only_the_fingers_has_a_glimpse_of_the_arm():
    simulator = SuiteSimulator(PROFILE, BASKET)
    robot, seen = DrivenRobot(simulator, UR5E), {"scene": [], "overhead": []}
    home = robot.state().tool
    for step in (Vec3(0.08, 0, 0), Vec3(0, 0.08, 0), Vec3(0, -0.08, 0), Vec3(0, 0, 0)):
        robot.move_to(home.at(home.position + step))
        now = simulator.read()
        hulls = robot._arms[0].body.moving_hulls(now.joints, now.jaw_width)
        for camera, own in seen.items():
            own.append(arm_registration.observe_arm(camera, simulator.capture(camera), hulls))
    assert arm_registration.is_a_glimpse(seen["scene"])
    assert not arm_registration.is_a_glimpse(seen["overhead"])
