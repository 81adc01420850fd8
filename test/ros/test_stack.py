"""Whole stacks, started and stopped as users do."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import av
import pytest
from helpers import COMMAND, ROOT, all_gone, background, skill2real, wait_until

from skill2real_ros.api import Vec3
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.interfaces.robot import RobotProxy

pytestmark = pytest.mark.end_to_end
INSTRUCTION = "put the ketchup in the basket"


def example(*arguments):
    command = [sys.executable, ROOT / "examples" / "run_task.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def press_ctrl_c(process):
    """Signal the foreground group, as a terminal does. Nothing of the command may survive."""
    family = process.children(recursive=True)
    assert len(family) >= 2
    os.killpg(process.pid, signal.SIGINT)
    status = process.wait(60)
    wait_until(lambda: all_gone(family), 10)
    return status


def test_the_demo_prints_steps_a_verdict_and_a_page_with_the_video(tmp_path):
    status, result, said = skill2real("demo", "--out", tmp_path)
    assert status == 0 and result["success"] and result["via"] == "ros"
    assert "grip(0)" not in said and "Robot: done" in said and "Benchmark: success" in said
    assert "Understood:" in said and "goal 2 of 2" in said and result["page"] in said
    page = Path(result["page"]).read_text()
    assert "data:video/mp4" in page and "<span>frying pan</span>" in page
    assert all(goal["text"] in page for goal in result["goals"])
    with av.open(result["video"]) as video:
        frames = [frame.to_ndarray(format="gray").astype(int) for frame in video.decode(video=0)]
    assert len(frames) == pytest.approx(10 * (result["sim_seconds"] + 1), abs=2)
    assert abs(frames[len(frames) // 2] - frames[0]).max() > 100


def test_up_serves_a_users_node_and_run_until_ctrl_c(tmp_path):
    log = tmp_path / "log"
    with background([*COMMAND, "up", "sim"], log) as up:
        wait_until(lambda: "ready" in log.read_text(), 300)
        cancelled = example(INSTRUCTION, "0.1")
        assert cancelled.returncode == 1 and "cancelled" in cancelled.stdout

        finished = example(INSTRUCTION)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        assert "grip contact" in finished.stdout and finished.stdout.endswith("done\n")

        status, result, _ = skill2real("run", "put the milk in the basket")
        assert (status, result["error"]) == (1, "not_found")
        assert press_ctrl_c(up) == 0
    assert "Traceback" not in log.read_text()


@pytest.mark.parametrize("how", [["--via", "ros"], ["--workers", "2"]], ids=["nodes", "workers"])
def test_ctrl_c_in_mid_run_leaves_no_process(tmp_path, how):
    command = [*COMMAND, "eval", "--tasks", "46", "--out", str(tmp_path / "out"), *how]
    with background(command, tmp_path / "log") as evaluation:
        wait_until((tmp_path / "out" / "episodes.jsonl").exists, 300)
        assert press_ctrl_c(evaluation) == 130
    assert "Traceback" not in (tmp_path / "log").read_text()


def test_in_real_time_the_clock_runs_by_itself_and_the_api_still_works():
    with private_stack(Settings(real_time=True)) as (_, node):
        robot = RobotProxy(node).robot
        start = robot.state()
        wait_until(lambda: robot.state().time > start.time + 0.2)
        assert robot.locate("ketchup").box.top > 0.1
        target = start.tool.at(start.tool.position + Vec3(0.05, 0, 0.05))
        motion = robot.move_to(target, speed=0.3)
        assert motion.outcome == "arrived"
        assert (motion.state.tool.position - target.position).norm() < 0.005
