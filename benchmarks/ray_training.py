"""One training run, alone and then on two Ray nodes, of which one is killed in an episode.

    scripts/loopback-only python benchmarks/ray_training.py

Both runs must end with the same memory, by the same episodes.
"""

import json
import os
import secrets
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from subprocess import PIPE
from typing import Any

import psutil
from common import folder, fresh, kept, save

from skill2real_ros.learning.run_folder import RunFolder
from skill2real_ros.memory.store import load_memory

TRAIN = (  # the starter fails at this knob, and one number mends that
    "train --suite libero_90 --tasks 20 --keep none --cerebellum-rounds 1 --brain-rounds 0 "
    "--rollouts 1 --proposals 1 --max-pairs 8 --curve-states none --videos 0"
)
KILL_AFTER = 10  # episodes
NODE = (
    "start --block --num-cpus=1 --memory=3000000000 --object-store-memory=100000000 "
    "--node-ip-address=127.0.0.1"
)
DEADLINE = 1200.0  # seconds


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + DEADLINE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.1)


def kill(process: psutil.Popen) -> None:
    if process.poll() is None:
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait(10)


@contextmanager
def node(log: Path, *options: str) -> Iterator[psutil.Popen]:
    with log.open("w") as file:
        command = [Path(sys.executable).with_name("ray"), *NODE.split(), *options]
        process = psutil.Popen(command, stdout=file, stderr=file)
    try:
        wait_until(lambda: "Ray runtime started" in log.read_text() or process.poll() is not None)
        if process.poll() is not None:
            sys.exit(log.read_text())
        yield process
    finally:
        kill(process)


@contextmanager
def training(out: Path, *options: str) -> Iterator[psutil.Popen]:
    command = [sys.executable, "-m", "skill2real_ros.cli", *TRAIN.split(), "--json"]
    process = psutil.Popen([*command, "--out", fresh(out), *options], stdout=PIPE)
    try:
        yield process
        said = process.communicate(timeout=DEADLINE)[0].decode()
        if process.returncode:
            sys.exit(said)
    finally:
        kill(process)


def trials(out: Path) -> list[dict[str, Any]]:
    path = RunFolder(out).trials
    return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []


def alone(out: Path) -> dict[str, Any]:
    with training(out, "--workers", "1"):
        return {}


def on_ray(out: Path) -> dict[str, Any]:
    os.environ.update(RAY_AUTH_TOKEN=secrets.token_hex(32), RAY_USAGE_STATS_ENABLED="0")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    with ExitStack() as running:
        short = running.enter_context(tempfile.TemporaryDirectory())  # socket paths are limited
        head = "--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={short}"
        running.enter_context(node(out.with_name("head.log"), *head))
        address = f"127.0.0.1:{port}"
        second = running.enter_context(node(out.with_name("second.log"), f"--address={address}"))
        trainer = running.enter_context(training(out, "--ray", address))

        def is_playing() -> bool:
            with suppress(psutil.NoSuchProcess):
                return any("_play" in " ".join(own.cmdline()) for own in second.children(True))
            return False

        def is_time() -> bool:
            return len(trials(out)) >= KILL_AFTER and is_playing()

        wait_until(lambda: trainer.poll() is not None or is_time())
        if trainer.poll() is not None:
            sys.exit(f"the run ended before a node was killed: {trainer.stdout.read().decode()}")
        kill(second)
        return {"killed_after_episodes": len(trials(out))}


def once(run: Callable[[Path], dict[str, Any]], out: Path) -> dict[str, Any]:
    def timed() -> dict[str, Any]:
        began = time.monotonic()
        return run(out) | {"seconds": round(time.monotonic() - began)}

    facts: dict[str, Any] = kept((TRAIN, out.name), timed)
    memory = load_memory(RunFolder(out).result)
    own = takewhile(lambda record: record.event != "fork", reversed(memory.records))
    return facts | {
        "episodes": len(trials(out)),
        "admitted": [f"{r.summary} ({r.reason})" for r in own if r.event == "admit"],
        "memory_sha256": memory.sha256,
    }


def essence(line: dict[str, Any]) -> object:
    """Without the clock, and the handles of regions, which run on from a worker's last episode."""
    trial = line["trial"]
    steps = [(step["skill"], step["call"], step["result"]) for step in trial["steps"]]
    return line["memory_sha256"], trial["episode"], trial["success"], trial["verdict"], steps


def main() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Ray reaches for outside addresses, so run this under scripts/loopback-only")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the nodes are ended too
    out = folder()
    runs = {run.__name__: once(run, out / run.__name__) for run in (alone, on_ray)}
    pairs = zip(*(map(essence, trials(out / name)) for name in runs), strict=False)
    is_same = len({run["memory_sha256"] for run in runs.values()}) == 1
    same = {"same_memory": is_same, "same_episodes": sum(a == b for a, b in pairs)}
    save("ray_training", {"train": TRAIN, **same, **runs})
    if not (is_same and runs["alone"]["admitted"]):
        sys.exit("the memories differ" if not is_same else "no change was admitted")


if __name__ == "__main__":
    main()
