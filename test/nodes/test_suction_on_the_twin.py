"""A suction cup on a UR's tool pins, and edits to the cell, through the hardware's nodes."""

from functools import partial

import pytest
from cups import down_at, raise_by, seal_at, suction_job
from helpers import refused, wait_until
from twin import MAX_AGE, PATIENT, running_twin

from skill2real_ros.api import ErrorCode
from skill2real_ros.ros.interfaces.reload import file_trouble
from skill2real_ros.suites.jobs.workcell import load_workcell

PIN = {"ur_pin": 16, "max_age": MAX_AGE}
CELL = {
    "watchdog": PATIENT,
    "catalogue": "empty",
    "inputs": {"vacuum_switch": PIN},
    "outputs": {"vacuum": PIN},
}


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    edit = partial(suction_job, tmp_path_factory.mktemp("suction"), **CELL)
    job = edit()
    with running_twin(str(job.parent / "cell.yaml"), scene=f"{job}:slab", cameras="scene") as twin:
        twin.edit, twin.job = edit, job
        yield twin


def test_a_stop_keeps_the_part_and_a_leak_is_noticed(twin):
    robot, [slab] = twin.robot, load_workcell(twin.job).layout("slab", 0, 0).pieces
    assert robot.arms()[0].has_suction and not robot.arms()[0].has_jaws
    robot.observe()
    assert seal_at(robot, down_at(*slab.position[:2], 0.02)) == "contact"
    raise_by(robot, 0.05)
    twin.operator.stop()
    with refused(ErrorCode.STOPPED):
        robot.grip(0.01)
    assert robot.read_signal("vacuum") and robot.slip().status == "firm"
    twin.fault("vacuum", "leak", 1.0)
    wait_until(lambda: robot.slip().status == "lost")
    twin.fault("cell/signals", "drop")
    twin.operator.resume(30)
    with refused(ErrorCode.STALE_SENSOR, "vacuum"):
        wait_until(lambda: not robot.grip(0.0))
    twin.fault()
    twin.let_pass(0.2)  # for the signals, which a resume does not wait for
    twin.operator.resume(30)


def test_an_edited_place_is_taken_up_between_tasks_only(twin):
    trouble = file_trouble(twin.node)
    twin.edit(places={"shelf": {"kind": "surface", "center": [0.6, 0.0], "size": [0.1, 0.1]}})
    with twin.claim.held(), refused(ErrorCode.BUSY, "before the next task"):
        twin.operator.reload()
    assert "shelf" not in twin.robot.names()
    twin.skills.plan("go home", [])
    assert "shelf" in twin.robot.names()
    (twin.job.parent / "cell.yaml").write_text("format_version: 1\nplaces: {")
    with refused(ErrorCode.INVALID_FILE, "stay as they were.*not valid YAML"):
        twin.operator.reload()
    assert "not valid YAML" in wait_until(trouble) and "shelf" in twin.robot.names()
