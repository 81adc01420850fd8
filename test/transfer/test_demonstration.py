"""From a bag in which the arm opens the example's hatch, to where search starts."""

import re
import shutil
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from demonstration import GESTURES, SHOWN, perform
from helpers import ROOT, in_process, refused
from rclpy.serialization import serialize_message
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.learning.invention.inventor import Inventor
from skill2real_ros.learning.invention.program import touches_in
from skill2real_ros.learning.roles import Context
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.store import load_memory
from skill2real_ros.nodes.sim.sensors import SimSensors
from skill2real_ros.nodes.sim.world import SimWorld
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.sim.sensor_noise import SensorNoise
from skill2real_ros.suites.jobs.workcell import load_workcell

QUICK = ("--rollouts", 1, "--curve-states", "none", "--videos", 0, "--workers", 1)


@pytest.fixture
def job(tmp_path):
    folder = shutil.copytree(ROOT / "examples/mechanism", tmp_path / "own")
    (job := folder / "job.yaml").write_text(job.read_text().replace("  open:", "  work:"))
    return job


def taping(writer, simulator):
    """As a node, whose every message goes into a bag at the simulator's time."""
    types = get_typestore(Stores.ROS2_JAZZY)

    def create_publisher(kind, topic, *_, **__):
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        own, form = (
            writer.add_connection(f"/{topic}", name, typestore=types),
            types.get_msgdef(name),
        )

        def publish(message):
            data = serialize_message(message)  # which leaves spare bytes after an empty array
            size = 4 + form.deserialize_cdr_le(data[4:], 0, form.cls, types)[1]
            writer.write(own, round(simulator.time * 1e9), data[:size])

        return SimpleNamespace(publish=publish)

    return SimpleNamespace(create_publisher=create_publisher)


def demonstrate(job):
    """With the twin's noise but in lockstep, so that the bag is the same on any machine."""
    assert in_process("teach", "--job", job, "--catalogue", job.with_name("taught"))[0] == 0
    settings = Settings(scene=(scene := f"{job}:work"), state=SHOWN).for_scene(scene)
    world = SimWorld(settings, keeps_time_limits=False, depth_camera=1.0)
    stand = load_workcell(job).layout("work", SHOWN, 0).stands["hatch"]
    with (
        closing(world.simulator) as simulator,
        Writer(job.with_name("bag"), version=9, storage_plugin=StoragePlugin.MCAP) as writer,
    ):
        sensors = SimSensors(taping(writer, simulator), simulator, world.cell)
        read, pass_time, noise = simulator.read, simulator.pass_time, SensorNoise()
        simulator.read = lambda: replace(now := read(), wrench=noise.wrench(now.wrench))
        simulator.pass_time = lambda seconds: pass_time(seconds) or sensors.publish_state()
        sensors.publish_links()
        for camera in world.cell.cameras:
            sensors.publish_camera(camera)
        simulator.wait(0.1)
        robot = DrivenRobot(simulator, world.cell)
        for gesture in GESTURES["hatch"]:
            perform(robot, from_offset(stand.position, [0, 0, stand.yaw]), gesture)
        return simulator.finish()[0]


@pytest.mark.end_to_end
def test_a_demonstration_is_split_and_its_grip_is_in_the_skill(job):
    assert demonstrate(job).success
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
