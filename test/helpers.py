import io
import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import Mock, patch

import psutil
import pytest

from skill2real_ros.cli.app import main
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import share_dir
from skill2real_ros.memory.memory import Memory

ROOT = share_dir()
COMMAND = [sys.executable, "-m", "skill2real_ros.cli"]
BASKET = "libero_90:46"  # alphabet soup, cream cheese, ketchup, tomato sauce and a basket
CABINET = "libero_90:7"
CARD = "rule: r\napplies_when: a\nrefuted_by: f\n"


def in_process(*arguments, timeout=300):
    """Run the command with --json. Returns its exit status, its object and its other output."""
    late = Mock(side_effect=pytest.fail.Exception(f"the command ran for over {timeout} s"))
    signal.signal(signal.SIGALRM, late)
    with (
        patch("sys.argv", ["skill2real", *map(str, arguments), "--json"]),
        patch.dict("os.environ"),
        patch("signal.signal"),
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(io.StringIO()) as said,
        pytest.raises(SystemExit) as ended,
    ):
        signal.alarm(timeout)
        try:
            main()
        finally:
            signal.alarm(0)
    return ended.value.code, json.loads(printed.getvalue()), said.getvalue()


def skill2real(*arguments, timeout=300):
    """The same, as a process: for commands that start nodes or workers, or talk to them."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments), "--json"], capture_output=True, text=True, timeout=timeout
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, json.loads(done.stdout), done.stderr


def memory_of(**entries):
    """A memory from code. A name that starts with `brain_` goes, without that, in the Brain."""
    files = {}
    for name, code in entries.items():
        path = name.replace("brain_", "brain/") if "brain_" in name else f"cerebellum/{name}"
        files |= {f"{path}.py": code, f"{path}.yaml": CARD}
    return Memory(files)


@contextmanager
def refused(code, match=None):
    with pytest.raises(Skill2RealError, match=match) as caught:
        yield
    assert caught.value.code == code, caught.value


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)
    return value


@contextmanager
def background(command, log, **options):
    """A process with its output in the file `log`. Whatever is left of it is killed at the end."""
    with log.open("w") as file:
        process = psutil.Popen(command, stdout=file, stderr=file, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in [*process.children(recursive=True), process]:
                member.kill()
            process.wait(10)


@contextmanager
def paused(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def all_gone(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, processes))
