"""An FR3 twin, as RViz, a browser, a recording and `doctor` see it."""

import re
import shutil
import signal

import numpy as np
import psutil
import pytest
from helpers import COMMAND, ROOT, background, refused, skill2real, wait_until
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String
from twin import PATIENT, cell_file, running_twin
from twin_recording import recording
from visualization_msgs.msg import MarkerArray

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.ros.bringup.rviz import configuration
from skill2real_ros.ros.drivers.sensors import Sensors
from skill2real_ros.ros.session import open_node

TYPES = {
    "Image": Image,
    "PointCloud2": PointCloud2,
    "MarkerArray": MarkerArray,
    "RobotModel": String,
}
CAMERAS = {"scene": {}, "wrist": {}}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with running_twin(
        cell_file(tmp_path_factory.mktemp("twin"), cameras=CAMERAS), robot="fr3"
    ) as twin:
        twin.where = ["--namespace", twin.node.get_namespace()]
        yield twin


@pytest.fixture
def twin(shared):
    shared.restore()
    return shared


@pytest.fixture
def node(twin):
    """Later tests would pay for whatever the twin's own client had subscribed to."""
    with open_node("viewer", twin.node.get_namespace()) as node:
        yield node


def listen_as_rviz(node, cell):
    """Each display's messages, under the QoS that the launch files' configuration asks for."""
    heard = {}
    for display in configuration(cell)["Visualization Manager"]["Displays"]:
        if topic := display.get("Topic") or display.get("Description Topic"):
            policies = (
                topic[f"{n} Policy"].upper().replace(" ", "_")
                for n in ("Reliability", "Durability")
            )
            reliability, durability = (
                ReliabilityPolicy[next(policies)],
                DurabilityPolicy[next(policies)],
            )
            qos = QoSProfile(depth=1, reliability=reliability, durability=durability)
            kind, name = TYPES[display["Class"].partition("/")[2]], topic["Value"]
            heard[name] = []
            node.create_subscription(kind, name, heard[name].append, qos)
    return heard


def test_a_task_fills_every_rviz_display_and_a_recording(twin, node, tmp_path):
    heard, bag = listen_as_rviz(node, twin.cell), tmp_path / "bag"
    with recording(node, bag):
        outcome = twin.skills.run_task("put the alphabet soup in the basket")
    assert outcome.error == ErrorCode.NONE and twin.world.finish()[0].success

    tf = Sensors(node, twin.cell, reliable=False)
    tf.frame("wrist", 0, 30)
    assert len(heard) == 9
    for topic, messages in heard.items():
        drawn = [
            part
            for message in messages
            for part in getattr(message, "markers", [None, message])[1:]
        ]
        assert drawn, topic
        for frame in {part.header.frame_id for part in drawn if hasattr(part, "header")}:
            tf.base_from(frame, 0)
    shown = [a for n in ("objects", "status") for a in heard[f"robot/markers/{n}"]]
    labels = [marker for array in shown for marker in array.markers if marker.text]
    assert all(0 < label.scale.x < label.scale.z for label in labels)  # the width of a space
    said = [" ".join(label.text.split()) for label in labels]
    assert "alphabet soup" in said
    assert any(re.match("put the alphabet soup in the basket: take", text) for text in said), said
    assert "<visual>" in heard["robot_description"][0].data
    for link in re.findall(r'<link name="(\w+)"', heard["robot_description"][0].data):
        tf.base_from(link, 0)

    assert len(list(bag.glob("*.mcap"))) == 1
    with AnyReader([bag]) as reader:
        last = {c.topic.split("/", 2)[2]: (data, c.msgtype) for c, _, data in reader.messages()}
        decoded = {topic: reader.deserialize(*entry) for topic, entry in last.items()}
    assert heard.keys() | {"tf", "tf_static", "skills/status"} <= decoded.keys()
    assert decoded["cameras/wrist/aligned_depth_to_color/image_raw"].encoding == "16UC1"
    assert np.allclose(decoded["franka/joint_states"].position, twin.cell.profile.home, atol=0.5)


def test_see_names_the_same_things_in_the_stack_and_in_its_recording(twin, tmp_path):
    bag, cell = tmp_path / "bag", cell_file(tmp_path, cameras=CAMERAS, robot="fr3")
    assert skill2real("record", bag, "--seconds", 2, *twin.where)[0] == 0
    for source in (twin.where, [bag, "--cell", cell]):
        status, result, said = skill2real("see", *source, "--camera", "wrist", "--out", tmp_path)
        assert status == 0, said
        assert {"basket", "ketchup"} <= {thing["name"] for thing in result["objects"]}
        assert max(thing["size"][2] for thing in result["objects"]) < 0.2  # so none is the arm


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_names_things_and_stops_its_own_task_and_asks_only_loopback(twin, tmp_path):
    from playwright.sync_api import sync_playwright

    log, asked, errors = tmp_path / "log", [], []
    command = [*COMMAND, "view", "--control", *twin.where]
    with background(command, log) as view, sync_playwright() as playwright:
        url = wait_until(lambda: re.search(r"Open (\S+)", log.read_text()))[1]
        listening = [
            c.laddr.ip for c in view.net_connections("tcp") if c.status == psutil.CONN_LISTEN
        ]
        assert listening == ["127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 900, "height": 600})
        page.set_default_timeout(120_000)
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        page.click("#look")
        page.locator(".label", has_text="ketchup").first.wait_for()
        start = twin.joints()[0]
        page.fill("#text", "put the alphabet soup in the basket")
        page.click("#run")
        wait_until(lambda: abs(twin.joints()[0] - start).max() > 0.008)
        page.click("#stop")
        page.locator("#verdict", has_text="failed").wait_for()
        page.locator("#state", has_text="Stopped").wait_for()
        assert page.request.get(f"{url}/shapes").json()["paths"]
        view.send_signal(signal.SIGINT)
        assert view.wait(60) == 0, log.read_text()
        page.locator("#state", has_text="Connection lost").wait_for()
        browser.close()
    assert not errors and all(address.startswith((url, "blob:", "data:")) for address in asked)


def test_an_fr3s_reflex_is_a_protective_stop_that_names_its_recovery(twin):
    motion = twin.under_way(speed=0.02)
    twin.fault("arm", "protective_stop")
    with refused(ErrorCode.PROTECTIVE_STOP, "set_hardware_component_state"):
        motion.result(60)
    with refused(ErrorCode.STOPPED, "error_recovery"):
        twin.operator.resume()


def test_doctor_passes_a_sound_cell_and_names_each_fault(twin, tmp_path):
    def failures(cell, robot):
        status, result, _ = skill2real(
            "doctor", "--live", "--cell", cell, "--robot", robot, *twin.where
        )
        assert status == (0 if result["ok"] else 1)
        found = {check["name"]: check["detail"] for check in result["checks"] if not check["ok"]}
        return {name: text for name, text in found.items() if "Hz are needed" not in text}  # load

    assert not failures(twin.settings.cell, "fr3")
    profile = (ROOT / "config/robots/fr3.yaml").read_text()
    (tmp_path / "arm.yaml").write_text(profile.replace("action: franka_gripper", "action: hand"))
    astray = {"mount": {"link": "fr3_link0", "xyz": [-1, 0, 0.5]}}
    twin.fault("wrench", "delay", PATIENT["sensors"])
    twin.fault("wrist", "drop")
    found = failures(
        cell_file(tmp_path, cameras=CAMERAS | {"scene": astray}), tmp_path / "arm.yaml"
    )
    assert found.keys() == {
        "controllers",
        "clocks",
        "scene pose",
        *(f"wrist {n}" for n in ("images", "depth", "pose")),
    }, found
    assert "hand/grasp" in found["controllers"] and "chrony" in found["clocks"]
