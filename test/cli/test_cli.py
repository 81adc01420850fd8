import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, in_process, refused, skill2real
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from skill2real_ros.cli.app import commands
from skill2real_ros.cli.options import choose_scenes, parse_numbers
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.store import load_memory, memory_path, save_memory
from skill2real_ros.ros.bringup.settings import ARGUMENTS
from skill2real_ros.suites.registry import load_task

DRAWER_TASK = """; a cabinet alone on the table
(define (problem LIBERO_Kitchen_Tabletop_Manipulation)
  (:domain robosuite)
  (:language Polish the bottom drawer)
  (:regions
    (spot (:target kitchen_table) (:ranges ((-0.01 -0.31 0.01 -0.29))))
    (bottom_region (:target wooden_cabinet_1)))
  (:fixtures kitchen_table - kitchen_table wooden_cabinet_1 - wooden_cabinet)
  (:objects)
  (:obj_of_interest wooden_cabinet_1)
  (:init (On wooden_cabinet_1 kitchen_table_spot))
  (:goal (And (Open wooden_cabinet_1_bottom_region))))
"""


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 5)), min_size=1), st.data())
def test_ranges_are_read_however_they_are_typed(spans, data):
    dash = data.draw(st.sampled_from(["-", " - ", "\u2013"]))
    comma = data.draw(st.sampled_from([",", ", ", " ", ";"]))
    text = comma.join(f"{a}{dash}{a + n}" if n else str(a) for a, n in spans)
    expected = [number for a, n in spans for number in range(a, a + n + 1)]
    assert parse_numbers(text, "--tasks") == list(dict.fromkeys(expected))


@pytest.mark.parametrize("text", ["", "9-3", "-1", "1.5", "a", "1-", "0-999999999"])
def test_bad_ranges_are_refused(text):
    with refused(ErrorCode.INVALID_ARGUMENT, "--states"):
        parse_numbers(text, "--states")


@pytest.mark.parametrize(
    "text",
    ["46, robosuite:cube_lift,2 libero_90:47", "libero_90: 46;robosuite : 0, 2,libero_90:47,46"],
)
def test_tasks_may_come_from_several_suites(text):
    scenes = ["libero_90:46", "robosuite:cube_lift", "robosuite:cube_restack", "libero_90:47"]
    assert choose_scenes(None, text, None) == scenes
    assert choose_scenes(None, "robosuite:all", None) == choose_scenes("robosuite", None, None)
    with refused(ErrorCode.INVALID_ARGUMENT, "--tasks is empty"):
        choose_scenes(None, "46,robosuite:", None)


def test_case_1_the_instruction_comes_from_the_file_and_not_its_name(tmp_path):
    path = tmp_path / "open_the_top_drawer.bddl"
    path.write_text(DRAWER_TASK, encoding="utf-8-sig", newline="\r\n")
    status, summary, _ = skill2real(
        "eval", "--bddl", path, "--states", "0", "--out", tmp_path / "out"
    )
    record = json.loads((tmp_path / "out" / "episodes.jsonl").read_text())
    assert status == 0  # whatever the score
    assert summary["tasks"][0]["instruction"] == "polish the bottom drawer"
    assert record["verdict"] == "refused" and "polish" in record["message"]
    assert (summary["episodes"], summary["successes"]) == (1, 0)
    assert summary["memory_sha256"] == load_memory("default").sha256
    assert summary["mujoco_version"].startswith("3.")  # case 3
    assert {"sim_seconds", "cpu_seconds", "wall_seconds"} <= summary.keys()


@pytest.mark.parametrize(("fault", "named"), [("bracket", "b.bddl"), ("no states", "b.npz")])
def test_case_4_one_broken_task_of_three_is_named_and_nothing_is_averaged(tmp_path, fault, named):
    for name in "abc":
        surplus = ")" if (name, fault) == ("b", "bracket") else ""
        (tmp_path / f"{name}.bddl").write_text(DRAWER_TASK + surplus)
    if fault == "no states":
        np.savez(tmp_path / "b.npz", states=np.empty((0, 20)))
    status, result, _ = in_process("eval", "--bddl", tmp_path)
    assert status == 2 and named in result["message"] and "successes" not in result


def test_stored_states_beside_a_task_file_are_used(tmp_path):
    original = load_task("libero_90:46")
    (tmp_path / "mine.bddl").write_text(original.bddl)
    np.savez(tmp_path / "mine.npz", states=original.states[:2])
    status, result, _ = in_process("eval", "--bddl", tmp_path, "--states", "2")
    assert status == 2 and "has states 0-1" in result["message"]


def test_a_changed_byte_stops_every_command_before_it_starts_anything(tmp_path):
    folder = shutil.copytree(memory_path("default"), tmp_path / "memory")
    path = folder / "cerebellum" / "pick.py"
    path.write_text(path.read_text().replace("0.0", "0.1", 1))
    for command in (
        ["demo", "--out", tmp_path],
        ["up", "sim"],
        ["train", "--tasks", "46", "--out", tmp_path],
    ):
        status, result, _ = in_process(*command, "--memory", folder)
        assert (status, result["error"]) == (2, "memory_tampered") and "pick.py" in result[
            "message"
        ]
    assert in_process("memory", "verify", folder)[0] == 1
    status, report, _ = in_process("doctor", "--memory", folder)
    assert status == 1
    assert [check["name"] for check in report["checks"] if not check["ok"]] == ["memory"]


@pytest.mark.slow
def test_fork_roll_back_and_freeze(tmp_path):
    folder = tmp_path / "my memory"
    assert in_process("memory", "fork", "default", folder)[0] == 0
    undone = load_memory("default").standing[-1]
    assert in_process("memory", "rollback", folder)[1]["memory_sha256"] == undone.parent_sha256
    changed = in_process("memory", "diff", "default", folder)[1]["changed"]
    assert set(changed) >= set(undone.changes) and "cerebellum/span.py" not in changed
    assert in_process("memory", "freeze", folder)[0] == 0
    shown = in_process("memory", "show", folder)[1]
    assert shown["frozen"] == ["cerebellum", "brain"]
    assert [record["event"] for record in shown["ledger"][-3:]] == ["fork", "rollback", "freeze"]
    assert in_process("memory", "verify", folder)[1]["ok"]
    status, result, _ = in_process("memory", "path", "defualt")
    assert status == 2 and "mean 'default'" in result["message"]


def test_a_usage_error_is_json_too():
    status, result, _ = skill2real("eval", "--via", "pigeon")
    assert (status, result["error"]) == (2, "invalid_argument") and "pigeon" in result["message"]


@pytest.mark.parametrize("target", ARGUMENTS)
def test_the_help_of_a_stack_lists_what_it_takes(target):
    shown = CliRunner().invoke(commands(), ["up", target, "--help"]).output
    listed = {name.replace("-", "_") for name in re.findall(r"(?m)^  --([\w-]+)", shown)}
    launch_only = {"rviz", "config", "robot_ip"}
    assert listed - {"json", "help"} == set(ARGUMENTS[target]) - launch_only


def test_hardware_takes_only_a_cell_a_frozen_memory_and_no_model(tmp_path):
    save_memory(load_memory("starter").fork("test"), tmp_path / "open")
    for options, named in [
        ([], "example.yaml"),
        (["--cell", "example", "--memory", tmp_path / "open"], "not frozen"),
        (["--cell", "example", "--executor", "model"], "takes no --executor"),
        (["--cell", "example", "--speed", "25"], "speed"),
    ]:
        status, result, _ = in_process("up", "hardware", *options)
        assert status == 2 and named in result["message"], result


def test_a_reader_that_stops_early_is_no_error():
    command = [*COMMAND, "memory", "show", "default"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (0, b"")
