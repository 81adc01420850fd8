"""From a bag in which the twin's arm opens the example's hatch, to where search starts."""

import re
import shutil

import pytest
import yaml
from demonstration import demonstrate
from helpers import ROOT, in_process, refused
from twin_recording import PATIENT

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.learning.invention.inventor import Inventor
from skill2real_ros.learning.invention.program import touches_in
from skill2real_ros.learning.roles import Context
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.store import load_memory

QUICK = ("--rollouts", 1, "--curve-states", "none", "--videos", 0, "--workers", 1)


@pytest.fixture
def job(tmp_path):
    folder = shutil.copytree(ROOT / "examples/mechanism", tmp_path / "own")
    cell = yaml.safe_load((path := folder / "cell.yaml").read_text())
    path.write_text(yaml.safe_dump(cell | {"watchdog": PATIENT}, sort_keys=False))
    (job := folder / "job.yaml").write_text(job.read_text().replace("  open:", "  work:"))
    return job


@pytest.mark.end_to_end
def test_a_demonstration_is_split_and_its_grip_is_in_the_skill(job):
    assert demonstrate("hatch", job)["success"]
    where = "--suite", job, "--out", job.with_name("run"), "--demonstration", job.with_name("bag")
    _, result, said = in_process("train", *where, *QUICK, timeout=600)
    assert re.search(r"grip link 2 and move it [45] cm, then push link 1 and move it 1\d cm", said)
    bolt, _ = touches_in(load_memory(result["memory"]).entry("slide_the_hatch_open").code)
    assert abs(bolt.closing.y) > 0.9  # as it was shown; left alone, search closes the jaws along x
    assert "no round is left" in said


def test_what_is_no_demonstration_is_refused_before_any_episode(job):
    out = "--out", job.with_name("run"), "--demonstration"
    for options, why in [
        (("--suite", job, *out, job.with_name("absent")), "no such bag"),
        (("--suite", job, *out, job.parent), "not a bag"),
        (("--suite", "tabletop", *out, job.parent), "whose goals are fixtures' joints"),
        (("--suite", job, "--proposer", "model", *out, job.parent), "is for search"),
    ]:
        status, result, _ = in_process("train", *options)
        assert status and why in result["message"]
    assert not job.with_name("run").exists()


@pytest.mark.parametrize("text", ["Touch(", "7", "Touch('a', 'b', 1, 2, 3, 0.0, [])"])
def test_a_training_file_with_a_damaged_touch_is_refused(text, tmp_path):
    with refused(ErrorCode.INVALID_ARGUMENT, "one Touch"):
        Inventor(Context(Plan(demonstration=[text]), tmp_path, 100.0))
