"""The suite, its memory, and two arms in one process."""

from contextlib import closing
from functools import cache

import numpy as np
import pytest
from helpers import in_process, memory_of, refused

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.cli.options import choose_scenes
from skill2real_ros.config import load_cell
from skill2real_ros.config.scenes import ROBOSUITE
from skill2real_ros.core.driver import Trajectory
from skill2real_ros.core.geometry import lies_within, transform
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.runners.local import InProcessBench
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.learning.agents.workbench import training_episodes
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.simulator import SuiteSimulator

POT = "robosuite:pot_lift"
MEMORY = Memory(load_memory("robosuite").files)


@pytest.fixture(scope="module")
def bench():
    with closing(InProcessBench(cache(Rig(Settings()).cell))) as bench:
        yield bench


@pytest.fixture(scope="module")
def two_arms():
    cell = load_cell("robosuite_pair")
    simulator = SuiteSimulator.of(cell, POT)
    return simulator, DrivenRobot(simulator, cell)


@pytest.fixture
def pair(two_arms):
    """With the hands high above the pot."""
    simulator, robot = two_arms
    simulator.reset(POT, 0)
    robot.home("left"), robot.home("right")
    return two_arms


def play(bench, task, memory=MEMORY, **options):
    [rollout] = bench.run([Job(memory, Episode(f"robosuite:{task}", 4, **options))])
    return rollout, diagnose(rollout.outcome, rollout.evidence, 120)


def edited(path, old, new):
    assert old in MEMORY.files[path]
    return MEMORY.with_files({path: MEMORY.files[path].replace(old, new)})


@pytest.mark.parametrize("task", ROBOSUITE)
def test_the_shipped_memory_does_each_task_from_a_start_that_is_no_success(bench, task):
    rollout, diagnosis = play(bench, task)
    assert rollout.record.success and rollout.record.claimed and diagnosis is None
    assert rollout.evidence.moments[0].met == [False]


@pytest.mark.parametrize(
    ("task", "entry", "old", "new", "cause"),
    [
        (
            "spill_wipe",
            "wipe",
            "robot.press_along(path, DOWN, PRESS,",
            "robot.move_along(path,",
            "not_pressed",
        ),
        ("spill_wipe", "wipe", "in route[1:]", "in route[1:2]", "left_marks"),
        ("handover", "hand_over", "    let_go(giver)\n", "", "not_handed_over"),
    ],
)
def test_the_verifier_names_a_planted_fault(bench, task, entry, old, new, cause):
    memory = edited(f"cerebellum/{entry}.py", old, new)
    rollout, diagnosis = play(bench, task, memory, time_limit=7 if "wipe" in task else 60)
    assert not rollout.record.success
    if "wipe" in task:  # it would go on until its time is up
        diagnosis = diagnose(Outcome(ErrorCode.NONE, "", []), rollout.evidence, 120)
    assert diagnosis.cause == cause


@pytest.mark.parametrize(
    ("task", "instruction", "error"),
    [
        ("pot_lift", "Pass the hammer to the middle arm.", "unknown_arm"),
        ("pot_lift", "Juggle!", "not_understood"),
        ("cube_lift", "lift the red cube with both arms", "not_understood"),
    ],
)
def test_an_arm_or_a_job_that_is_not_there_moves_nothing(bench, task, instruction, error):
    record = play(bench, task, instruction=instruction)[0].record
    assert (record.error, record.sim_seconds) == (error, 0)


def test_a_seed_gives_the_same_episode_whatever_came_before(bench):
    idle = memory_of(brain_run_task="def run_task(instruction: str) -> None:\n    pass\n")
    jobs = [Job(idle, Episode("robosuite:cube_lift", seed)) for seed in (1, 2, 3, 5, 1)]
    first, second, *_, again = (r.evidence.moments[-1].bodies for r in bench.run(jobs))
    assert first == again != second


def test_seeds_for_training_and_validation_stay_apart_from_the_reported_ones():
    sampler = Sampler()
    assert {sampler.training(POT, n).state for n in range(2000)} == set(range(500))
    assert {sampler.validation("c", POT, n).state for n in range(2000)} == set(range(500, 1000))
    with refused(ErrorCode.INVALID_ARGUMENT, "0-499, not 1000"):
        training_episodes([POT], [1000])


def test_tasks_have_names_and_numbers():
    assert choose_scenes("robosuite", "Pot_Lift, 0", None) == [POT, "robosuite:cube_lift"]
    with refused(ErrorCode.INVALID_ARGUMENT, "Did you mean 'handover'"):
        choose_scenes("robosuite", "hand_over", None)


def test_a_cell_with_the_wrong_arms_is_named():
    words = ["--suite", "robosuite", "--tasks", "5", "--states", "0", "--cell", "robosuite"]
    status, result, _ = in_process("eval", *words)
    assert status == 2 and "two arms with jaws, as in the cell robosuite_pair" in result["message"]


def test_a_scene_whose_arms_stand_otherwise_is_refused(pair):
    with refused(ErrorCode.INVALID_ARGUMENT, "as in the cell robosuite_pair_apart"):
        pair[0].reset("robosuite:handover", 0)


def test_both_arms_report_in_the_first_ones_frame(pair):
    simulator, robot = pair
    for index, arm in enumerate(robot.arms()):
        site = simulator.scene.data.site(f"gripper{index}_grip_site").xpos
        tool = robot.state(arm.name).tool
        assert [*vars(tool.position).values()] == pytest.approx(
            transform(simulator.base_from_world, site), abs=1e-3
        )
    pot, *others = robot.objects()
    assert pot.name == "pot"
    assert all(lies_within(own.box.center, pot.box, 0.03) for own in others)  # so neither arm
    with refused(ErrorCode.UNKNOWN_ARM, "Known: left, right"):
        robot.home("rihgt")


def test_unequal_lines_are_run_in_step(pair, monkeypatch):
    simulator, robot = pair
    starts = [robot.state(arm).tool for arm in ("left", "right")]
    shares, wait = [], simulator.wait

    def watch(seconds):
        moved = [robot.state(arm).tool.position.y for arm in ("left", "right")]
        shares.append(np.divide(moved, [0.3, -0.06]))
        return wait(seconds)

    monkeypatch.setattr(simulator, "wait", watch)
    ends = [p.at(p.position + Vec3(0, y, 0)) for p, y in zip(starts, (0.3, -0.06), strict=True)]
    assert [motion.outcome for motion in robot.move_both(*ends)] == ["arrived"] * 2
    assert len(shares) > 20 and np.abs(np.diff(shares)).max() < 0.02


def test_contact_at_one_hand_stops_both(pair):
    simulator, robot = pair
    ends = [robot.state(arm).tool.raised(0.2) for arm in ("left", "right")]
    data, body = simulator.scene.data, simulator.loaded.arms[1].sensor_body
    simulator.scene.control_step = lambda: data.xfrc_applied[body].put(2, -30)
    left, right = robot.move_both(*ends, speed=0.2, max_force=10.0)
    del simulator.scene.control_step
    assert (left.outcome, right.outcome) == ("blocked", "contact")
    assert ends[0].position.z - left.state.tool.position.z > 0.18


def test_no_motion_brings_the_arms_together(pair):
    simulator, robot = pair
    left, right = (robot.state(arm).tool for arm in ("left", "right"))
    before = simulator.time
    with refused(ErrorCode.NO_PATH, "the other arm"):
        robot.move_to(left.at(right.position), straight=True)
    with refused(ErrorCode.NO_PATH, "would hit something"):
        robot.move_to(left.at(right.position))
    with refused(ErrorCode.NO_PATH, "the arms would meet"):
        robot.move_both(left.at(right.position), right.at(left.position))
    assert simulator.time == before

    robot.move_to(right.at(Vec3(0.58, 0.0, 0.26)), arm="right")
    beside, across = (left.at(Vec3(0.55, y, 0.26)) for y in (0.32, -0.32))
    assert robot.move_to(beside).outcome == "arrived"
    with refused(ErrorCode.NO_PATH, "the other arm"):
        robot.move_to(across, straight=True)
    assert robot.move_to(across).outcome == "arrived"
    assert simulator.finish()[0].arms_touched is None


def test_arms_that_touch_are_a_finding_even_in_a_success(pair):
    simulator, _ = pair
    joints = simulator.read().joints
    ends = np.array([joints, joints + np.array([0, 0.6, 0, 0.9, 0, 0, 0])])
    simulator.follow(Trajectory(np.array([0.0, 1.5]), ends, np.zeros_like(ends)))
    simulator.wait(1.5)
    evidence = simulator.finish()[0].model_copy(update={"goals": [], "peak_force": 0.0})
    assert diagnose(Outcome(ErrorCode.NONE, "", []), evidence, 120).cause == "arms_touched"
