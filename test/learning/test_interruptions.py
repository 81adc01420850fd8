"""A kill or a full disk, at every moment at which a run or an update writes."""

import errno
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from helpers import CARD, ROOT, all_gone, background, refused, skill2real, wait_until
from toy import CARTON, MEMORY, ToyBench, toy_plan

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.files import parse_yaml
from skill2real_ros.learning.loop import train
from skill2real_ros.learning.run_folder import RunFolder
from skill2real_ros.memory.store import load_memory, save_memory, update_memory

pytestmark = pytest.mark.slow


@contextmanager
def watching(on_change):
    """Calls `on_change(takes_space)` before each change to a file, and halfway through a write."""
    real_open = io.open

    class TwoHalves(io.FileIO):
        def write(self, content):
            on_change(True)
            super().write(content[: len(content) // 2])
            on_change(True)
            return super().write(content[len(content) // 2 :])

    def open_(path, mode="r", *arguments, **options):
        if mode not in ("wb", "a+b") or isinstance(path, int):
            return real_open(path, mode, *arguments, **options)
        on_change(True)
        return TwoHalves(path, mode)

    def watched(name, real):
        return lambda *a, **k: on_change(name == "mkdir") or real(*a, **k)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(io, "open", open_)
        for name in ("mkdir", "rename", "replace", "unlink", "rmdir"):
            patch.setattr(os, name, watched(name, getattr(os, name)))
        yield


def contents(folder):
    paths = [Path(root, name) for root, *kinds in os.walk(folder) for k in kinds for name in k]
    return {str(p.relative_to(folder)): p.read_bytes() if p.is_file() else None for p in paths}


def restore(folder, files):
    shutil.rmtree(folder)
    folder.mkdir()
    for name, content in sorted(files.items()):
        (folder / name).mkdir() if content is None else (folder / name).write_bytes(content)


def after_every_kill(folder, act):
    """Yields, with `folder` as a kill would have left it, for each moment of `act()`."""
    moments = []

    def note(_):
        if (now := contents(folder)) not in moments[-1:]:
            moments.append(now)

    with watching(note):
        act()
    for moment in moments:
        restore(folder, moment)
        yield


def after_every_full_disk(folder, act):
    """Yields after `act()` has failed for lack of room, later each time."""
    start = contents(folder)
    for room in count():
        left = count(room, -1)

        def spend(takes_space, left=left):
            if takes_space and next(left) <= 0:
                raise OSError(errno.ENOSPC, "No space left on device")

        restore(folder, start)
        try:
            with watching(spend):
                return act()
        except Exception as error:
            assert "No space" in str(error) or "disk is full" in str(error)
        yield


def lasting(folder):
    """All that a run leaves, without the clock's readings."""
    files = contents(folder)
    for name in ("trials.jsonl", "curve-trials.jsonl"):
        files[name] = [json.loads(line) | {"seconds": 0} for line in files[name].splitlines()]
    return files


class RememberingBench(ToyBench):
    """Hundreds of resumed runs ask for the same few episodes."""

    def run(self, jobs, actor):
        known = self.__dict__.setdefault("known", {})
        for job in jobs:
            if (key := (job.memory.sha256, job.episode)) not in known:
                [known[key]] = super().run([job], actor)
            yield known[key]


@pytest.mark.parametrize("interruptions", [after_every_kill, after_every_full_disk])
def test_an_interrupted_run_ends_as_an_unbroken_one(interruptions, cell, tmp_path, monkeypatch):
    for module in (
        "loop",
        "governor.decision",
    ):  # other tests cover the type check, which takes longest
        monkeypatch.setattr(f"skill2real_ros.learning.{module}.Executor", lambda _: io.StringIO())
    monkeypatch.setattr("skill2real_ros.memory.memory.parse_yaml", cache(parse_yaml))
    catalogue = type("Catalogue", (), {"sha256": "0"})
    monkeypatch.setattr("skill2real_ros.learning.loop.load_catalogue", lambda _: catalogue)
    bench = RememberingBench()
    bench.rule = lambda a: "slipped" * (a.depth < 0.03 or (a.state, a.placement) == (20, 0))
    governor = "paired" if interruptions is after_every_kill else "none"  # with fewer writes
    plan = toy_plan(tmp_path, scenes=[CARTON], rollouts=1, max_pairs=6, governor=governor)
    out, admitted = tmp_path / "run", set()
    with closing(bench.stage):
        whole = train(bench, cell, plan, tmp_path / "whole")
        expected = lasting(tmp_path / "whole")
        assert whole.admitted == 1
        out.mkdir()
        for _ in interruptions(out, lambda: train(bench, cell, plan, out)):
            folders = [*out.glob("checkpoints/[!.]*"), *out.glob("memory")]
            standing = max((len(load_memory(folder).standing) for folder in folders), default=0)
            assert standing >= max(admitted, default=0)
            admitted.add(standing)
            resumed = train(bench, cell, plan, out, resume=True)
            assert replace(resumed, memory=whole.memory) == whole
            assert lasting(out) == expected
    assert admitted == {0, 1}


@pytest.mark.parametrize("interruptions", [after_every_kill, after_every_full_disk])
def test_an_interrupted_update_leaves_the_old_memory_or_the_new(interruptions, tmp_path):
    folder, old = tmp_path / "memory", MEMORY.fork("test").freeze("test", ["cerebellum"])
    swap = {"brain/look.py": None, "brain/look.yaml": None, "brain/a.py": "", "brain/a.yaml": CARD}
    new = old.with_files(swap).freeze("test")
    save_memory(new, tmp_path / "expected")
    save_memory(old, folder)
    for place in (folder, tmp_path / "expected"):
        (place / "notes.txt").write_text("mine")
    found = []
    for _ in interruptions(folder, lambda: update_memory(new, folder)):
        found.append([old, new].index(load_memory(folder)))
        update_memory(new, folder)
        assert contents(folder) == contents(tmp_path / "expected")
    assert found == sorted(found) and set(found) == {0, 1}


def test_two_trainers_cannot_write_one_folder(cell, tmp_path):
    bench, plan, tries = ToyBench(), toy_plan(tmp_path), []

    def rival(now):
        if now.event.startswith("round"):
            with refused(ErrorCode.BUSY, "another trainer"):
                train(bench, cell, plan, tmp_path / "run", resume=True)
            tries.append(now)

    with closing(bench.stage):
        assert train(bench, cell, plan, tmp_path / "run", on_progress=rival).admitted == 2
    assert len(tries) == 2


ON_A_SMALL_DISK = """
import shutil, sys
from pathlib import Path
from helpers import refused
from toy import ToyBench, toy_plan
from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.store import load_memory
from skill2real_ros.learning.loop import train

disk = Path(sys.argv[1])
arguments = ToyBench(), load_cell(), toy_plan(disk.parent, brain_rounds=0)
whole = load_memory(train(*arguments, disk.parent / "whole").memory)
for room in (10_000, 70_000):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - room))
    with refused(ErrorCode.UNAVAILABLE, "disk is full"):
        train(*arguments, disk / "run")
    for folder in disk.glob("run/checkpoints/[!.]*"):
        load_memory(folder)
    (disk / "filler").unlink()
    assert load_memory(train(*arguments, disk / "run", resume=True).memory) == whole
    shutil.rmtree(disk / "run")
"""


def test_a_disk_that_is_really_full(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"'
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if subprocess.run([*private, "true"], capture_output=True, timeout=30).returncode:
        pytest.skip("this system allows no private mount namespace")
    command = [*private, sys.executable, "-c", ON_A_SMALL_DISK, disk]
    done = subprocess.run(command, cwd=ROOT / "test", capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr


PAUSING_AFTER_A_ROUND = """
import signal
from skill2real_ros.cli.app import main
from skill2real_ros.learning.run_folder import RunFolder

def save(folder, *arguments, save=RunFolder.save):
    save(folder, *arguments)
    if (folder.path / "checkpoints" / "1").exists():
        signal.raise_signal(signal.SIGSTOP)

RunFolder.save = save
main()
"""


@pytest.mark.end_to_end
def test_the_command_is_killed_between_real_episodes_and_resumed(tmp_path):
    """The skill only looks, so its episodes are short."""
    idle = "def run_task(instruction: str) -> None:\n    fail(robot.locate('basket').name)\n"
    save_memory(MEMORY.with_files({"brain/run_task.py": idle}), tmp_path / "idle")
    out, log = tmp_path / "run", tmp_path / "log"
    options = "--tasks 46 --memory idle --rollouts 2 --cerebellum-rounds 1 --brain-rounds 1"
    options += " --curve-states none --workers 1 --out run"
    command = [sys.executable, "-c", PAUSING_AFTER_A_ROUND, "train", *options.split()]
    with background(command, log, cwd=tmp_path) as trainer:
        wait_until(lambda: (out / "checkpoints" / "1").exists() or trainer.poll() is not None)
        family = [trainer, *trainer.children(recursive=True)]
        trainer.send_signal(signal.SIGKILL)
        wait_until(lambda: all_gone(family), 30)
    assert not (out / "memory").exists(), log.read_text()
    before = RunFolder(out).trials.read_bytes().rpartition(b"\n")[0]

    status, result, said = skill2real("train", "--out", out, "--resume", "--workers", "1")
    assert (status, result["episodes"]) == (0, 4) and "round 1 of" not in said
    assert before and RunFolder(out).trials.read_bytes().startswith(before)
    assert load_memory(out / "memory").frozen == {"cerebellum", "brain"}
