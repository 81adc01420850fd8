"""What RViz 14.1.5 was seen to need of its configuration and of the markers."""

import struct
from collections import defaultdict
from itertools import product
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
import yaml
from visualization_msgs.msg import Marker

from skill2real_ros.config import load_cell
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.geometry import from_offset, to_pose
from skill2real_ros.core.hull import Hull
from skill2real_ros.core.types import Box, Detection, Vec3
from skill2real_ros.ros.bringup.rviz import configuration, configuration_file
from skill2real_ros.ros.visualization.detections import DETECTIONS
from skill2real_ros.ros.visualization.display import CLOUD, MARKERS, POINT, RosDisplay

BOX = Box(Vec3(0.5, 0.0, 0.02), 0.04, 0.04, 0.0, 0.0, 0.04)
TABLE = Frame(
    color=np.zeros((60, 60, 3), np.uint8),
    depth=np.ones((60, 60), np.float32),
    intrinsics=np.array([[100.0, 0, 30], [0, 100, 30], [0, 0, 1]]),
    base_from_camera=from_offset((0.5, 0, 1), (np.pi, 0, 0)),
)


def displays(cell, kind):
    every = configuration(cell)["Visualization Manager"]["Displays"]
    return [display for display in every if display["Class"].endswith(f"/{kind}")]


def test_each_arm_has_a_model_with_its_own_topic_and_frames():
    models = displays(load_cell("robosuite_pair"), "RobotModel")
    assert [(m["Name"], m["Description Topic"]["Value"], m["TF Prefix"]) for m in models] == [
        ("Robot left", "robot_description", ""),
        ("Robot right", "right/robot_description", "right"),
    ]


def test_each_camera_of_the_cell_has_a_panel_with_a_place_and_no_other_has():
    cell = load_cell("shop").with_cameras(["overhead"])
    cell.cameras["side"] = cell.cameras["overhead"].model_copy(update={"color_topic": "my/image"})
    panels = displays(cell, "Image")
    assert [panel["Topic"]["Value"] for panel in panels] == [
        "cameras/overhead/color/image_raw",
        "my/image",
    ]
    assert [panel["Name"] for panel in panels] == ["Camera overhead", "Camera side"]
    docks = bytes.fromhex(configuration(cell)["Window Geometry"]["QMainWindow State"])
    for name in (own.encode("utf-16-be") for own in ("Camera overhead", "Camera side", "Tools")):
        assert struct.pack(">I", len(name)) + name + b"\x01" in docks


@pytest.mark.parametrize("name", ["libero", "shop", "example", "robosuite_pair"])
def test_the_first_view_holds_the_bases_and_the_table_and_no_arm_hides_another(name):
    cell = load_cell(name)
    manager = configuration(cell)["Visualization Manager"]
    assert manager["Global Options"]["Fixed Frame"] == cell.profile.base_frame
    assert displays(cell, "Grid")[0]["Offset"]["Z"] <= cell.workspace.low[2]
    view = manager["Views"]["Current"]
    yaw, pitch = view["Yaw"], view["Pitch"]
    back = np.array([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)])
    eye = np.array([view["Focal Point"][axis] for axis in "XYZ"]) + view["Distance"] * back
    bases = [arm.base.xyz for arm in cell.arms]
    rays = eye - [*bases, cell.workspace.low, (*cell.workspace.high[:2], 0)]
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    assert np.degrees(np.arccos(rays @ back)).max() < 22.5  # half of RViz's field of view
    assert len(bases) == 1 or np.degrees(np.arccos(rays[0] @ rays[1])) > 20


def test_what_the_user_saved_is_kept_for_that_cell(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cell, other = load_cell("shop"), load_cell("libero")
    configuration_file(cell).write_text("Panels: []")
    assert configuration_file(cell).read_text() == "Panels: []"
    assert yaml.safe_load(configuration_file(other).read_text()) == configuration(other)


@pytest.fixture
def shown():
    """A display of the shop, and the latest that it drew on each topic."""
    sent = defaultdict(list)
    node = MagicMock()
    node.create_publisher = lambda _, topic, __: SimpleNamespace(
        publish=sent[topic].append, get_subscription_count=lambda: topic == CLOUD
    )
    return SimpleNamespace(
        display=RosDisplay(node, load_cell("shop"), lambda: 1.0),
        sent=sent,
        on=lambda name: [m for m in sent[MARKERS[name]][-1].markers if m.action == Marker.ADD],
    )


def test_text_has_only_what_rvizs_font_has_while_detections_keep_the_name(shown):
    names = ["Würfel\t90°", "螺栓", " ", ""]
    shown.display.objects([Detection(name, 1.0, n, BOX) for n, name in enumerate(names)])
    assert [m.text for m in shown.on("objects") if m.ns == "names"] == ["Wurfel?90?", "??"]
    assert len({(m.ns, m.id) for m in shown.sent[MARKERS["objects"]][-1].markers}) == 7
    assert [
        d.results[0].hypothesis.class_id for d in shown.sent[DETECTIONS][-1].detections
    ] == names


def test_a_long_status_is_wrapped_and_an_empty_one_is_not_drawn(shown):
    shown.display.status("skill", "put the bolt in the bin " * 8)
    [status] = shown.on("status")
    assert max(map(len, status.text.splitlines())) <= 60
    shown.display.status("skill", "")
    assert not shown.on("status")


def test_places_are_drawn_with_their_names_and_nothing_solid_covers_the_workspace(shown):
    cell = load_cell("shop")
    assert {m.text for m in shown.on("cell") if m.text} == cell.places.keys()
    assert not [m for m in shown.on("cell") if m.type == Marker.CUBE]
    turned = cell.places["tote"].model_copy(update={"yaw": np.pi / 2})
    shown.display.cell(cell.model_copy(update={"places": {"crate": turned}}))
    outline, label = (m for m in shown.on("cell") if m.ns == "places")
    ends = np.array([[point.x, point.y, point.z] for point in outline.points])
    assert label.text == "crate" and len(ends) == 2 * 12
    assert np.ptp(ends, axis=0) == pytest.approx([0.2, 0.28, 0.08])


def test_a_place_that_is_seen_is_not_named_twice_and_hides_nothing(shown):
    shown.display.objects([Detection("kit tray", 1.0, 0, BOX)])
    assert [marker.type for marker in shown.on("objects")] == [Marker.LINE_LIST]


def test_the_cloud_leaves_out_the_arm(shown):
    link = Hull(np.array(list(product((-0.1, 0.1), repeat=3)))), from_offset((0.5, 0, 0), (0, 0, 0))
    shown.display.look({"scene": TABLE}, lambda: [link])
    points = np.frombuffer(shown.sent[CLOUD][-1].data, POINT)["xyz"]
    assert 0.1 < np.abs(points - [0.5, 0, 0]).max(axis=1).min() < 0.16


def test_only_a_few_grasps_are_drawn_and_only_until_the_next_look(shown):
    shown.display.grasps([SimpleNamespace(pose=to_pose(np.eye(4), "base_link"), opening=0.05)] * 40)
    assert len(shown.on("grasps")[0].points) == 6 * 6
    shown.display.look({"scene": TABLE})
    assert not shown.on("grasps")
