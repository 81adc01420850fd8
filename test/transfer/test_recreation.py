"""From a recorded run to a task with given poses."""

from collections import Counter

import numpy as np
import pytest
import yaml
from helpers import ROOT, in_process, memory_of, refused
from round_trip import INSTRUCTION, STAGED, stage
from twin_recording import recording, twin

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.store import save_memory
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.suites.jobs.workcell import load_workcell
from skill2real_ros.transfer.recreation import goals_for

TABLETOP = ROOT / "config/jobs/tabletop.yaml"


def test_goals_come_from_the_task_that_is_worded_alike_and_are_never_guessed():
    workcell, seen = load_workcell(TABLETOP), Counter(["nut", "nut", "clip", "spacer"])
    assert goals_for("Put the clip in the  tray.", seen, workcell) == {"goals": {"clip": "tray"}}
    sort = "put all the nuts in the left bin and the rest in the right bin"
    expected = {"nut": "left bin", "clip": "right bin", "spacer": "right bin"}
    assert goals_for(sort, seen, workcell) == {"goals": expected}
    for instruction, task, ways in [
        ("put the bracket in the tray", "", "no"),
        ("tidy up", "", "no"),
        ("tidy up", "pick_and_place", "9"),
    ]:
        with refused(ErrorCode.INVALID_ARGUMENT, f"in {ways} ways"):
            goals_for(instruction, seen, workcell, task)


def staged(tmp_path, **changes):
    stage(tmp_path)
    job = yaml.safe_load((path := tmp_path / "staged.yaml").read_text())
    job["tasks"]["staged"] |= changes
    path.write_text(yaml.safe_dump(job))
    return load_workcell(path)


def test_seed_0_has_the_given_poses_and_others_shift_them_together(tmp_path):
    workcell, given = staged(tmp_path, jitter=[0.004, 0.05]), [own["at"] for own in STAGED]
    exact, moved = (workcell.layout("staged", seed, 0).pieces for seed in (0, 1))
    assert np.allclose([piece.position for piece in exact], np.pad(given, ((0, 0), (0, 1))))
    shifts = np.array([piece.position[:2] for piece in moved]) - given
    assert np.allclose(shifts, shifts[0]) and 0 < np.abs(shifts).max() <= 0.004
    assert all(0 < abs(a.yaw - b.yaw) <= 0.05 for a, b in zip(exact, moved, strict=True))


def test_a_tilted_part_has_its_middle_there_and_its_lowest_point_on_the_table(tmp_path):
    standing = {"name": "clip", "at": [0.5, 0.1], "tilt": [0, np.pi / 2]}
    workcell = staged(tmp_path, placed=[standing])
    [piece] = workcell.layout("staged", 0, 0).pieces
    corners = piece.tumble.apply(np.array(workcell.solids["clip"].mesh.vertices)) + piece.position
    assert np.allclose(corners.mean(axis=0), [0.5, 0.1, 0.025])


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"parts": {"nut": 1}}, "all must be"),
        ({"placed": [{"name": "clap", "at": [0.5, 0]}]}, "clap"),
        ({"placed": [{"name": "clip", "at": [-0.5, 0]}]}, "outside the cell's workspace"),
        ({"placed": STAGED[1:]}, "clip has a goal"),
    ],
)
def test_faulty_poses_are_refused(tmp_path, changes, why):
    with refused(ErrorCode.INVALID_FILE, why):
        staged(tmp_path, **changes)


@pytest.mark.end_to_end
def test_a_run_that_fails_on_the_twin_is_recreated_and_fails_alike(tmp_path):
    """The job lacks the nut, which therefore becomes a box."""
    code = """def run_task(instruction: str) -> None:
    gap = robot.locate("clip").box.center - robot.locate("large block").box.center
    fail("crowded" if gap.norm() < 0.045 else "clear")
"""
    save_memory(memory_of(brain_run_task=code), memory := tmp_path / "memory")
    with twin(stage(tmp_path), 0, memory) as node, recording(node, bag := tmp_path / "bag"):
        assert SkillsClient(node).run_task(INSTRUCTION).message == "crowded"
    job = yaml.safe_load((tmp_path / "staged.yaml").read_text())
    del job["parts"]["nut"]
    job["tasks"] = {"usual": {"instruction": INSTRUCTION, "parts": {"clip": 1}}}
    job["tasks"]["usual"]["goals"] = {"clip": "tray"}
    (tmp_path / "job.yaml").write_text(yaml.safe_dump(job))

    out = tmp_path / "made" / "job.yaml"
    command = ["recreate", bag, "--job", tmp_path / "job.yaml", "--out", out]
    assert "1: put the clip" in in_process(*command, "--run", 2)[1]["message"]
    assert "no place" in in_process(*command, "--goal", "clip=try")[1]["message"]
    status, result, said = in_process(*command)
    assert status == 0 and "the nut at (0.60, 0.12) became a box" in said, said
    found = {own["name"]: own["at"] for own in result["placed"]}
    found["nut"] = found.pop("stranger 1")
    assert found == {own["name"]: pytest.approx(own["at"], abs=0.005) for own in STAGED}

    options = ["--memory", memory, "--tasks", "recorded", "--states", 0, "--workers", 1]
    _, again, _ = in_process("attempt", "--suite", out, *options, "--out", tmp_path / "attempt")
    assert [failure["message"] for failure in again["failures"]] == ["crowded"]
