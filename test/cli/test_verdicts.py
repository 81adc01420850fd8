"""What `run`, `plan`, `eval` and `report` say of a task, and how a question is answered."""

import json
import os
import pty
import re
import sys

import errands
import pytest
from helpers import BASKET, in_process

from skill2real_ros.cli import conversation
from skill2real_ros.cli.conversation import meant
from skill2real_ros.cli.run import run
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.evaluation.summary import summarize
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import save_memory

pytestmark = pytest.mark.slow
STACK = "--namespace", "/errands"


@pytest.fixture(scope="module")
def served():
    robot = errands.table()
    with Executor(errands.MEMORY) as executor, errands.serving(STACK[1], executor, robot):
        yield robot


@pytest.fixture
def robot(served, monkeypatch):
    errands.use_reader(monkeypatch)
    served.calls.clear()
    served.jaw_width = 0.08
    return served


def moved(robot):
    return any(call.name in MOTIONS for call in robot.calls)


@pytest.mark.parametrize(
    ("instruction", "status", "verdict", "goals"),
    [
        ("pinch the ketchup", 0, "done", ["done"]),
        ("pinch the ketchup and hide the cream cheese", 1, "unsure", ["done", "unsure"]),
        ("hide the ketchup and wedge the cream cheese", 1, "failed", ["unsure", "failed"]),
        ("pinch it", 2, "question", []),
        ("fly", 2, "refused", []),
    ],
)
def test_only_done_is_claimed_and_exits_with_0(robot, instruction, status, verdict, goals):
    code, result, said = in_process("run", instruction, *STACK)
    assert (code, result["verdict"], result["claimed"]) == (status, verdict, verdict == "done")
    assert [goal["verdict"] for goal in result["goals"]] == goals and moved(robot) == bool(goals)
    assert re.search(f"(Robot|Verdict): {verdict}", said) and "grip(" not in said
    assert all(goal["reason"] and goal["reason"] in said for goal in result["goals"])


def test_steps_are_told_in_words_and_calls_only_on_request(robot):
    said = in_process("run", "hide the ketchup and wedge the cream cheese", *STACK, "--verbose")[2]
    assert "Understood:\n  1. the ketchup hidden\n  2. the cream cheese stuck\n" in said
    assert "goal 2 of 2, squeeze: the cream cheese stuck\n    hand: grip(" in said


def test_a_plan_moves_nothing_and_exits_with_0_only_if_ready(robot):
    asked = in_process("plan", "pinch it", *STACK)
    assert (asked[0], asked[1]["status"], asked[1]["candidates"]) == (2, "question", errands.THINGS)
    assert "--answer 'cream cheese'" in asked[2]
    refused = in_process("plan", "fly", *STACK)
    assert (refused[0], refused[1]["status"], refused[1]["message"]) == (
        2,
        "refused",
        "it has no wings",
    )
    status, plan, _ = in_process("plan", "pinch it", *STACK, "--answer", "ketchup")
    assert (status, plan["status"], plan["steps"]) == (0, "ready", ["squeeze: the ketchup pinched"])
    assert [(goal["relation"], goal["thing"]) for goal in plan["goals"]] == [("pinched", "ketchup")]
    assert not moved(robot)


@pytest.mark.parametrize("answer", [" ", "x" * 1001, "a\0b"])
def test_a_bad_answer_is_refused_before_the_robot_hears_of_it(robot, answer):
    status, result, _ = in_process("run", "pinch it", *STACK, "--answer", answer)
    assert (status, result["error"], robot.calls) == (2, "invalid_argument", [])


@pytest.mark.parametrize(
    ("typed", "status", "last"),
    [("1\n2\n", 1, "unsure  the cream cheese hidden"), ("1\n", 2, "--answer ketchup --answer")],
    ids=["answered", "left waiting"],
)
def test_a_terminal_is_asked_but_not_for_ever(robot, monkeypatch, capsys, typed, status, last):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    monkeypatch.setattr(conversation, "_PATIENCE", 0.2)
    with os.fdopen(terminal) as stdin, os.fdopen(keyboard), pytest.raises(SystemExit) as ended:
        monkeypatch.setattr(sys, "stdin", stdin)
        run("pinch it and hide it", namespace=STACK[1])
    printed = capsys.readouterr()
    assert ended.value.code == status and last in printed.out
    assert printed.err.count("Which thing?\n  1. ketchup\n  2. cream cheese") == 2


def test_what_is_typed_may_stand_for_a_candidate():
    assert [meant(text, ["a", "b"]) for text in ("2.\n", "yes", " c ")] == ["b", "yes", "c"]
    assert [meant(text, ["a"]) for text in ("Yes!", "no")] == ["a", ""]
    assert meant("1", ["3", "1"]) == "1"


def test_in_a_scene_the_verdicts_reach_the_record_and_the_report(monkeypatch, tmp_path):
    errands.use_reader(monkeypatch)
    save_memory(errands.MEMORY, tmp_path / "memory")
    options = "--scene", BASKET, "--memory", tmp_path / "memory", "--out", tmp_path / "out"
    options += "--answer", "ketchup"
    status, plan, _ = in_process("plan", "hide it", *options)
    assert status == 0 and plan == json.loads((tmp_path / "out/plan.json").read_text())
    status, result, _ = in_process("run", "hide it", *options)
    record = json.loads((tmp_path / "out/episodes.jsonl").read_text())
    assert (status, record["verdict"], record["answers"]) == (1, "unsure", ["ketchup"])
    assert (result["verdicts"]["unsure"], result["false_claims"]) == (1, 0)
    assert record["goals"][0]["reason"] == "it is behind the hand"
    in_process("report", tmp_path / "out", "--out", page := tmp_path / "page.html")
    assert "<code>unsure</code> the ketchup hidden: it is behind the hand" in page.read_text()


def released(success, error, calls=()):
    """A record as the first release wrote it."""
    steps = [{"time": 0, "skill": "s", "call": c, "arguments": "", "result": ""} for c in calls]
    times = dict.fromkeys(("sim_seconds", "cpu_seconds", "wall_seconds"), 1.0)
    fields = {"scene": BASKET, "state": 0, "placement": 0, "instruction": "", "message": ""}
    fields |= {"success": success, "claimed": error == "none", "error": error, "steps": steps}
    return EpisodeRecord.model_validate_json(json.dumps(fields | times))


def test_released_records_get_the_verdicts_that_they_imply_and_are_summed_up():
    records = [released(True, "none")] * 3 + [released(False, "none")]
    records += [released(True, "skill_failed"), released(False, "not_understood", ["objects"])]
    summary = summarize([*records, released(False, "unknown_object", ["grip"])], [])
    assert summary["verdicts"] == {"done": 4, "failed": 2, "unsure": 0, "question": 0, "refused": 1}
    assert (summary["false_claims"], summary["share_reported_done"]) == (1, 0.75)
