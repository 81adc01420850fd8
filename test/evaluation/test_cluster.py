"""A real Ray cluster of two nodes, which must never see any network but loopback."""

import json
import os
import secrets
import socket
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from helpers import BASKET, COMMAND, background, skill2real, wait_until

from skill2real_ros.evaluation.episode import Episode, Job, act_directly
from skill2real_ros.evaluation.runners.local import choose
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.memory.store import load_memory

pytest.importorskip("ray", reason="the ray extra is not installed")
alone = pytest.mark.skipif(
    [name for _, name in socket.if_nameindex()] != ["lo"],
    reason="Ray reaches for outside addresses, so this runs only under scripts/loopback-only",
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.end_to_end
@alone
def test_no_episode_is_lost_or_counted_twice_when_a_node_dies(tmp_path, simulator, robot):
    port, out = free_port(), tmp_path / "out"
    env = os.environ | {
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_health_check_period_ms": "1000",
    }
    start = [Path(sys.executable).with_name("ray"), "start", "--block", "--num-cpus=1"]
    start += ["--memory=3000000000", "--object-store-memory=100000000"]
    start += ["--node-ip-address=127.0.0.1"]
    with ExitStack() as running:

        def launch(name, *command):
            return running.enter_context(background(command, tmp_path / name, env=env))

        def node(name, *options):
            process = launch(name, *start, *options)
            wait_until(lambda: "Ray runtime started" in (tmp_path / name).read_text())
            return process

        short = running.enter_context(tempfile.TemporaryDirectory())  # socket paths are limited
        node("head", "--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={short}")
        second = node("second", f"--address=127.0.0.1:{port}")
        options = ["--tasks", "46", "--states", "0-3", "--memory", "starter", "--out", out]
        run = launch("eval", *COMMAND, "eval", *options, "--ray", f"127.0.0.1:{port}")

        def is_playing():
            with suppress(psutil.NoSuchProcess):
                return any("_play" in " ".join(p.cmdline()) for p in second.children(True))

        wait_until(is_playing)
        for process in [second, *second.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert run.wait(300) == 0, (tmp_path / "eval").read_text()

    records = list(map(json.loads, (out / "episodes.jsonl").read_text().splitlines()))
    assert [record["state"] for record in records] == [0, 1, 2, 3]
    stage = Stage(simulator, robot)
    for record in records[:2]:  # the dead node had one of these
        job = Job(load_memory("starter"), Episode(BASKET, record["state"]))
        local = stage.play(job, act_directly).record
        assert (record["success"], record["sim_seconds"]) == (local.success, local.sim_seconds)
    stage.close()


def test_a_local_worker_keeps_to_its_scene_and_then_takes_one_that_nobody_has():
    waiting = {3: "kitchen", 4: "study", 5: "living room", 6: "study"}
    assert choose(waiting, "study", ["kitchen", "study"]) == 4
    assert choose(waiting, "floor", ["kitchen", "study", "floor"]) == 5
    assert choose(waiting, "floor", ["kitchen", "study", "living room", "floor"]) == 3


@alone
def test_a_cluster_that_is_not_there_is_named_at_once():
    options = ["eval", "--tasks", "46", "--states", "0", "--ray"]
    status, result, _ = skill2real(*options, f"127.0.0.1:{free_port()}")
    assert status == 1 and "no Ray head answers" in result["message"]
