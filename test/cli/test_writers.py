"""No command replaces or deletes what it did not write. Episodes run in the toy world."""

import errno
import io
import json
import os
from contextlib import closing, nullcontext, redirect_stdout
from pathlib import Path

import pytest
from helpers import refused
from toy import MEMORY, ToyBench, toy_plan
from typer.main import get_command

from skill2real_ros.cli.app import commands
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.core.outputs import owning, write_whole
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.learning.loop import train
from skill2real_ros.memory.store import save_memory
from skill2real_ros.ros.visualization.recording import Recorder

pytestmark = pytest.mark.slow

APP = get_command(commands())
EVAL = "eval --memory toy --tasks 46 --states 0-1 --video --out"


@pytest.fixture(scope="module")
def toy_world():
    bench = ToyBench()
    with closing(bench.stage):
        yield bench


@pytest.fixture
def bench(toy_world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Rig, "bench", lambda *_: nullcontext(toy_world))
    monkeypatch.setattr("skill2real_ros.ros.bringup.stack.client_node", None)  # none may get so far
    save_memory(MEMORY, tmp_path / "toy")
    toy_world.played.clear()
    return toy_world


def call(line):
    with redirect_stdout(io.StringIO()) as printed, pytest.raises(SystemExit) as ended:
        APP.main([*line.split(), "--json"])
    return ended.value.code, json.loads(printed.getvalue())


def files(folder="."):
    def content(path):
        return path.readlink() if path.is_symlink() else path.read_bytes()

    paths = (path for path in Path(folder).rglob("*") if not path.is_dir())
    return {str(path.relative_to(folder)): content(path) for path in paths}


# Each command, and a file that it would write.
WRITERS = {
    f"{EVAL} out": [
        "out/summary.json",
        "out/episodes.jsonl",
        "out/libero_90-46-state-1.mp4",
        "out",
    ],
    "run --scene libero_90:46 --memory toy --out out": ["out/summary.json", "out"],
    "plan --scene libero_90:46 --memory toy --out out": ["out/plan.json", "out"],
    "demo --memory toy --out out": ["out/libero_90-21-state-0.mp4", "out/episode.html"],
    "attempt --memory toy --tasks 46 --out out": ["out/attempt.json", "out/attempt.jsonl", "out"],
    "train --memory toy --tasks 46 --out out": ["out/curve.jsonl", "out"],
    "explore --memory toy --tasks 46 --out out": ["out/memory/a", "out/model/calls.jsonl"],
    "report toy --out out.html": ["out.html"],
    "transfer a b --out cell.yaml": ["cell.yaml"],
    "calibrate --board cell.yaml": ["cell.yaml"],
    "residual --out cell.yaml": ["cell.yaml"],
    "identify --out out": ["out/randomization.yaml", "out/fit.png", "out/recording.csv", "out"],
    "commission task --out out": ["out/trials.jsonl", "out/stages.jsonl", "out"],
    "see frame --out out": ["out/labels.png", "out/objects.png", "out"],
    "recreate bag --job tabletop --out cell.yaml": ["cell.yaml"],
    "memory fork toy out": ["out/notes", "out"],
}


@pytest.mark.parametrize("kind", ["file", "link", "dangling link"])
@pytest.mark.parametrize(("line", "name"), [(line, n) for line in WRITERS for n in WRITERS[line]])
def test_a_name_that_is_taken_is_refused_before_any_work(bench, line, name, kind):
    taken, target = Path(name), Path("precious").resolve()
    taken.parent.mkdir(parents=True, exist_ok=True)
    if kind != "dangling link":
        (taken if kind == "file" else target).write_text("format_version: 1")
    if kind != "file":
        taken.symlink_to(target)
    before = files()
    status, result = call(line)
    assert status == 2 and Path(name).parts[0] in result["message"], result
    assert files() == before and not bench.played


def test_every_command_with_an_output_is_tried():
    writing = {
        name
        for name, command in APP.commands.items()
        if "out" in [parameter.name for parameter in command.params]
    }
    elsewhere = {"practice", "record", "up"}  # below; `up` writes as train and explore do
    assert writing - elsewhere <= {line.split()[0] for line in WRITERS}


def test_a_command_replaces_its_own_page_and_no_other_nor_its_input(bench):
    assert call(f"{EVAL} a")[0] == 0
    Path("link.html").symlink_to("report.html")
    for name in (".lock", ".report.html.draft", "a/.lock"):
        Path(name).write_text("mine")
    lines = {"report a --out": "report.html", "transfer a a --out": "transfer.html"}
    lines["calibrate --board"] = "board.pdf"
    for line, own in [*lines.items()] * 2:
        assert call(f"{line} {own}")[0] == 0
    assert call("report a --out link.html")[0] == 0 and Path("link.html").is_symlink()
    before = files()
    for line, own in lines.items():
        for other in {*lines.values(), "a/episodes.jsonl", "a"} - {own}:
            assert call(f"{line} {other}")[0] == 2
    assert "earlier run" in call(f"{EVAL} a")[1]["message"]
    assert files() == before and list(before.values()).count(b"mine") == 3


@pytest.mark.parametrize("line", [f"{EVAL} out", "identify --out out", "practice --out out"])
def test_two_writers_never_share_a_folder(bench, line):
    with owning(Path("out"), "the test"):
        assert call(line)[1]["error"] == "busy"
    assert not files("out")


@pytest.mark.parametrize("room", [0, 2, 7])
def test_after_a_full_disk_the_next_evaluation_runs_and_nothing_is_lost(bench, monkeypatch, room):
    syncs = iter(range(room))

    def fsync(_):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    Path("out").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        status, result = call(f"{EVAL} out")
    assert status == 1 and "disk is full" in result["message"]
    left = files("out")
    assert call(f"{EVAL} out")[1]["episodes"] == files("out")["episodes.jsonl"].count(b"\n") == 2
    assert files("out/interrupted-1") == left


@pytest.mark.parametrize("left", [b"", b'{"format_version":1,"sce', b"\0" * 99])
def test_a_line_that_was_cut_short_blocks_nothing(bench, left):
    write_whole(Path("out/episodes.jsonl"), left)
    assert call(f"{EVAL} out")[0] == call("report out")[0] == 0


def test_practice_goes_on_over_its_own_tasks_only(bench):
    line = "practice --goals 1 --out out --seeds"
    assert call(f"{line} 0")[0] == call(f"{line} 0-1")[0] == 0
    Path("out/practice-1.bddl").write_text("edited")
    assert call(f"{line} 0-2")[0] == 2
    assert files("out").keys() == {"practice-0.bddl", "practice-1.bddl"}


def test_a_recording_that_was_cut_short_is_set_aside(cell, tmp_path):
    class Node:
        resolve_topic_name = staticmethod(str)

        def create_subscription(self, *_, **__):
            pass

    bag = tmp_path / "bag"
    with closing(Recorder(Node(), cell, bag)), refused(ErrorCode.BUSY):
        Recorder(Node(), cell, bag)
    with refused(ErrorCode.INVALID_FILE, "exists already"):
        Recorder(Node(), cell, bag)
    (bag / "metadata.yaml").unlink()
    left = files(bag)
    Recorder(Node(), cell, bag).close()
    assert files(tmp_path / "bag-interrupted-1") == left


def test_all_that_a_run_leaves_has_been_synced(toy_world, cell, tmp_path, monkeypatch):
    def state(path):
        names = path.is_dir() and {inner.name for inner in path.iterdir()}
        return path.stat().st_ino, names if path.is_dir() else path.stat().st_size

    def fsync(descriptor):
        synced.update([state(Path(f"/proc/self/fd/{descriptor}"))])

    synced, plan = {}, toy_plan(tmp_path, brain_rounds=0)
    monkeypatch.setattr(os, "fsync", fsync)
    train(toy_world, cell, plan, tmp_path / "run")
    for path in (tmp_path, *tmp_path.glob("run/**/*"), tmp_path / "run"):
        inode, content = state(path)
        assert content <= synced[inode] if path.is_dir() else synced[inode] == content


@pytest.mark.parametrize("fault", [*FAULTS, None], ids=str)
def test_a_fault_or_too_much_force_is_no_success_whatever_the_goal_says(bench, monkeypatch, fault):
    def push(attempt, *_, **__):
        if fault:
            raise Skill2RealError(fault, "it hit something")
        attempt.force = 500.0

    monkeypatch.setattr("toy.Attempt.move_until", push)
    summary, found = call(f"{EVAL} out")[1], call("attempt --memory toy --tasks 46 --states 0")[1]
    assert summary["successes"] == found["successes"] == 0
    forced = fault in (ErrorCode.LIMIT_EXCEEDED, ErrorCode.MOTION_TIMEOUT, None)
    if forced:
        [failure] = found["failures"]
        assert summary["causes"] == {"unsafe_force": 2} and failure["unsafe"]
        assert not fault or failure["diagnosis"]["call"] == "move_until"


def test_the_summarys_interval_has_width_with_one_task_and_no_failure(bench):
    assert call(f"{EVAL} out")[1]["interval"] == [0.158, 1.0]
