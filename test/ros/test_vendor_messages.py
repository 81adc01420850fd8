"""Messages as real drivers send them, through real topics."""

import math
import secrets
import time
from contextlib import closing

import numpy as np
import pytest
from geometry_msgs.msg import WrenchStamped
from helpers import refused, wait_until
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState

from skill2real_ros.config import load_cell
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.nodes.sim.sensors import to_header
from skill2real_ros.ros.bringup.stack import client_node
from skill2real_ros.ros.conversions import to_camera_info, to_image
from skill2real_ros.ros.drivers import checkup
from skill2real_ros.ros.drivers.sensors import LATCHED, Sensors
from skill2real_ros.ros.visualization.recording import Recorder

CELL = load_cell("example")
KNUCKLE = "robotiq_85_left_knuckle_joint"


@pytest.fixture
def wire():
    """Sensors, and a function that publishes a message until they have taken it in."""
    with client_node(f"/wire_{secrets.token_hex(4)}") as node:
        sensors = Sensors(node, CELL, reliable=False, noisy=True)

        def send(topic, message, source=None):
            message.header.stamp = to_header(stamp := round(time.time(), 3)).stamp
            publisher = node.create_publisher(type(message), topic, 1)
            wait_until(
                lambda: (
                    publisher.publish(message)
                    or abs(sensors.news(source or topic)[0] - stamp) < 1e-6
                ),
                30,
            )

        yield sensors, send


def test_joints_are_read_by_name_from_partial_messages(wire):
    sensors, send = wire
    profile = CELL.profile
    send(profile.wrench_topic, WrenchStamped())
    for turn in (0.0, 0.1):
        angles = dict(sorted(zip(profile.joints, np.arange(6) / 10 + turn, strict=True)))
        arm = JointState(name=list(angles), position=list(angles.values()), effort=[math.nan] * 6)
        send(profile.joint_states_topic, arm, "wrist_3_joint")
        jaws = JointState(name=[KNUCKLE], position=[0.7929], velocity=[math.nan])
        send(profile.joint_states_topic, jaws, KNUCKLE)
        reading = sensors.reading(0, 5)
        assert np.allclose(reading.joints, np.arange(6) / 10 + turn) and reading.jaw_width == 0


def test_a_mounted_camera_needs_no_tf_and_holes_are_not_points(wire):
    sensors, send = wire
    camera, header = CELL.cameras["scene"], to_header(0, "scene_color_optical_frame")
    color, depth = np.zeros((1, 5, 3), "u1"), np.array([[0, 0, 0, 600, 602]], "<u2")
    lens = np.array([[600.0, 0, 3.5], [0, 600, 0], [0, 0, 1]])
    send(camera.color_topic, to_image(color, "rgb8", header))
    send(camera.depth_topic, to_image(depth, "16UC1", header))
    send(camera.info_topic, to_camera_info(Frame(color, depth, lens, np.eye(4)), header))
    middle = np.nanmean(sensors.frame("scene", 0, 5).points()[0], axis=0)
    along = np.array([-math.sin(2.4), 0, math.cos(2.4)])
    assert np.allclose(middle, np.array(camera.mount.xyz) + 0.601 * along, atol=1e-4)

    send(camera.info_topic, CameraInfo(height=480, width=640))
    send(camera.depth_topic, Image(height=480, width=848, encoding="16UC1"))
    with refused(ErrorCode.DRIVER_FAULT, "align its depth"):
        sensors.frame("scene", 0, 5)


def test_a_lens_that_was_latched_once_with_no_stamp_serves():
    camera, header = CELL.cameras["scene"], to_header(time.time())
    frame = Frame(np.zeros((2, 2, 3), "u1"), np.ones((2, 2), "<f4"), np.eye(3), np.eye(4))
    images = {
        camera.color_topic: to_image(frame.color, "rgb8", header),
        camera.depth_topic: to_image(frame.depth, "32FC1", header),
    }
    with client_node(f"/wire_{secrets.token_hex(4)}") as node:
        info = to_camera_info(frame, to_header(0))
        node.create_publisher(CameraInfo, camera.info_topic, LATCHED).publish(info)
        sensors = Sensors(node, CELL, reliable=False)
        for topic, image in images.items():
            publisher = node.create_publisher(Image, topic, 1)
            node.create_timer(0.05, lambda p=publisher, image=image: p.publish(image))
        assert (sensors.frame("scene", time.time() - 60, 30).depth == 1).all()


def test_doctor_names_a_compressed_topic_and_a_lens_that_is_never_repeated(monkeypatch):
    monkeypatch.setattr(checkup, "_DISCOVERY", 1.0)
    monkeypatch.setattr(checkup, "_LISTEN", 0.3)
    camera = CELL.cameras["scene"]
    packed = camera.model_copy(update={"color_topic": "image/compressed"})
    cell = CELL.model_copy(update={"cameras": {"scene": camera, "packed": packed}})
    with client_node(f"/wire_{secrets.token_hex(4)}") as node:
        node.create_publisher(CameraInfo, camera.info_topic, 1)
        for topic in (camera.color_topic, camera.depth_topic):
            publisher = node.create_publisher(Image, topic, 1)
            node.create_timer(0.05, lambda p=publisher: p.publish(Image()))
        with client_node(node.get_namespace()) as other:
            other.create_publisher(CompressedImage, packed.color_topic, 1)
            checks = checkup.Checkup(node, cell).checks()

            def explanation(name):
                with pytest.raises((Skill2RealError, LookupError, ValueError)) as caught:
                    checks[f"{name} images"][0]()
                return str(caught.value) if caught.type is Skill2RealError else ""

            wait_until(lambda: "neither latched" in explanation("scene"))  # it goes on listening
            wait_until(lambda: "CompressedImage" in explanation("packed"))


def test_a_recording_waits_for_joints_and_images_and_names_those_that_are_silent(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("skill2real_ros.ros.visualization.recording._DISCOVERY", 0.1)
    camera = CELL.cameras["scene"]
    with (
        client_node(f"/wire_{secrets.token_hex(4)}") as node,
        closing(Recorder(node, CELL.with_cameras(["scene"]), tmp_path / "bag")) as recorder,
    ):
        assert len(recorder.await_streams()) == 3
        for topic, kind in {
            CELL.profile.joint_states_topic: JointState,
            camera.color_topic: Image,
        }.items():
            publisher = node.create_publisher(kind, topic, 1)
            node.create_timer(0.05, lambda p=publisher, kind=kind: p.publish(kind()))
        wait_until(
            lambda: recorder.await_streams() == [node.resolve_topic_name(camera.depth_topic)]
        )
