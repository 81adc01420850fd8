"""The commands for transfer, as an operator runs them against a twin with planted faults."""

import json
import subprocess

import pytest
import yaml
from helpers import COMMAND, skill2real
from twin import cell_file, running_twin

from skill2real_ros.config import load_cell
from skill2real_ros.transfer.records import journals

PLANTED = {"delay": 0.02, "camera_shift": 0.002}


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twin")
    ranges = {"format_version": 1, "same_every_episode": True, "ranges": PLANTED}
    (folder / "planted.yaml").write_text(yaml.safe_dump(ranges))
    cell = cell_file(folder, cameras={"overhead": {}})
    with running_twin(cell, randomize=str(folder / "planted.yaml"), speed=0.5) as twin:
        twin.where = ["--namespace", twin.node.get_namespace()]
        yield twin


def typing(twin, answers, *words):
    command = [*COMMAND, *map(str, words), *twin.where, "--json"]
    done = subprocess.run(command, input=answers, capture_output=True, text=True, timeout=400)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, json.loads(done.stdout), done.stderr


def test_stages_are_gated_confirmed_and_resumed(twin, tmp_path):
    twin.restore()
    words = ["commission", "open the window", "--out", tmp_path, "--trials", 1]
    # Two stages and a trial are confirmed. The trial fails, with two interventions.
    answers = "Y\r\nwhat\nyes.\ny\ny\nNo\n2\n"
    status, result, said = typing(twin, answers, *words)
    passed = {stage["stage"]: stage["passed"] for stage in result.get("stages", [])}
    assert (status, passed) == (1, {"poses": True, "trajectories": True, "task": False}), said
    [trial] = journals(tmp_path)[0].read()
    assert (trial.success, trial.interventions, trial.safety_stop) == (False, 2, False)

    before = twin.robot.state().joints
    status, result, said = typing(twin, "n\n", *words)
    assert (status, result["error"]) == (1, "not_confirmed")
    assert "Stage 3 of 5" in said and "Stage 1" not in said
    assert twin.robot.state().joints == pytest.approx(before, abs=1e-3)


def test_calibrate_writes_the_cameras_true_pose_into_a_cell(twin, tmp_path):
    twin.restore("bench:board_in_hand")
    words = ["calibrate", "overhead", "--poses", 8, "--out", tmp_path / "cell.yaml", "--yes"]
    status, _, said = skill2real(*words, *twin.where)
    assert status == 0, said
    mount = load_cell(tmp_path / "cell.yaml").cameras["overhead"].mount
    assert mount.link == "base_link" and 0 < mount.uncertainty[0] < 0.003
    assert mount.xyz == pytest.approx((0.8899, 0, 1.0462), abs=0.0018)
