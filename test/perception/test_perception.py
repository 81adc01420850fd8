from dataclasses import astuple, replace

import numpy as np
import pytest
from helpers import BASKET, CABINET, refused
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.geometry import transform
from skill2real_ros.perception.measurement import bounding_box, opening
from skill2real_ros.perception.recognition import dinov2
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.segmentation import segment


def true_position(simulator, thing):
    body = simulator.scene.things[thing]
    return transform(simulator.base_from_world, simulator.scene.data.xpos[body])


def test_the_assembled_graph_agrees_with_transformers():
    """Every 48th feature of `AutoModel`'s pooler output for this image, to four places."""
    reference = [-1.9078, -2.7660, 1.4473, 0.0583, 1.7668, 1.1635, -5.4296, 0.7047]
    y, x = np.mgrid[:112, :112]
    image = np.stack([2 * x, 2 * y, x * y % 256], axis=-1).astype(np.uint8)
    assert dinov2.embed([image])[0, ::48] == pytest.approx(reference, abs=2e-3)


def test_names_ignore_case_and_separators_and_have_synonyms():
    catalogue = load_catalogue("libero")
    assert catalogue.resolve("  Alphabet_SOUP ") == {"alphabet soup"}
    assert catalogue.resolve("bowl") == {"black bowl", "white bowl"}


@given(st.floats(-1.5, 1.5), st.floats(0.1, 0.3), st.floats(0.05, 0.09))
def test_measures_a_turned_bin(yaw, length, width):
    u, v = (grid.ravel() for grid in np.mgrid[-1:1:150j, -1:1:60j])
    wall = (np.abs(u) > 1 - 0.01 / length) | (np.abs(v) > 1 - 0.01 / width)
    turn = np.array([[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]])
    footprint = np.column_stack([u * length / 2, v * width / 2]) @ turn.T + [0.5, 0.1]
    points = np.column_stack([footprint, np.where(wall, 0.08, 0.01)])

    box, hollow = bounding_box(points, 0.0), opening(points, 0.0)
    assert (box.length, box.width, box.yaw) == pytest.approx((length, width, yaw), abs=1e-3)
    assert (hollow.center.x, hollow.center.y) == pytest.approx((0.5, 0.1), abs=0.006)
    assert (hollow.bottom, hollow.top) == pytest.approx((0.01, 0.08))
    assert width - 0.03 < hollow.width < width
    assert opening(np.column_stack([footprint, np.full(len(u), 0.08)]), 0.0) is None


def test_every_object_is_found_by_name_where_it_is(simulator, robot):
    simulator.reset(BASKET, 12)  # a state that the catalogue was not taught on
    for thing in simulator.scene.things:
        center = robot.locate(simulator.scene.category(thing)).box.center
        assert [center.x, center.y] == pytest.approx(true_position(simulator, thing)[:2], abs=0.01)
    assert len([thing for thing in robot.objects() if thing.name]) == len(simulator.scene.things)


def test_left_and_front_are_as_the_scene_camera_sees_them(simulator, robot):
    simulator.reset(BASKET, 0)
    view = robot.observe(["wrist"])
    assert view.cameras == ["wrist"]
    assert (view.left - Vec3(0, -1, 0)).norm() < 0.01 and (view.front - Vec3(1, 0, 0)).norm() < 0.01


def test_segment_and_measure_find_the_neck_of_a_bottle(simulator, robot):
    simulator.reset(BASKET, 0)
    frame = simulator.capture("scene")
    seen = transform(np.linalg.inv(frame.base_from_camera), true_position(simulator, "ketchup_1"))
    column, row, _ = (frame.intrinsics @ seen / seen[2]).astype(int).tolist()
    bottle = robot.segment("scene", [column - 10, row - 10, column + 10, row + 10])
    assert bottle.name == "ketchup"
    assert robot.measure(bottle.region, 0.9, 1).length < 0.7 * robot.measure(bottle.region).length
    with refused(ErrorCode.NOT_FOUND):
        robot.segment("scene", [0, 0, 10, 10])


def test_no_depth_at_all_is_an_error(simulator, cell):
    frame = simulator.capture("scene")
    with refused(ErrorCode.NO_DEPTH):
        segment({"scene": replace(frame, depth=frame.depth * np.nan)}, cell.workspace, [])


@pytest.mark.parametrize(("yaw", "opening"), [(3.14, 0.0), (2.5, 0.11), (3.9, 0.05)])
def test_a_drawer_is_found_however_its_cabinet_is_turned(simulator, robot, yaw, opening):
    simulator.reset(CABINET, 12)
    model, data = simulator.scene.model, simulator.scene.data
    model.body_quat[simulator.scene.things["wooden_cabinet_1"]] = [
        np.cos(yaw / 2),
        0,
        0,
        np.sin(yaw / 2),
    ]
    data.joint("wooden_cabinet_1_middle_level").qpos = -opening
    simulator.wait(0.02)
    parts = {part.name: part for part in robot.parts(robot.locate("cabinet").region)}
    drawer = parts["middle drawer"]
    truth = transform(simulator.base_from_world, data.site("wooden_cabinet_1_middle_region").xpos)
    assert astuple(drawer.box.center) == pytest.approx(truth, abs=0.005)
    assert drawer.position == pytest.approx(opening, abs=0.004)
    assert parts["top drawer"].position == pytest.approx(0, abs=0.004)
    assert astuple(drawer.axis) == pytest.approx((np.sin(yaw), -np.cos(yaw), 0), abs=0.02)
    assert robot.locate("cabinet", "Middle_Drawer").box == drawer.box
    with refused(ErrorCode.NOT_FOUND, "top drawer handle"):
        robot.locate("cabinet", "top drawer handel")


def test_a_thing_on_a_fixture_is_told_apart_from_it(simulator, robot):
    simulator.reset(CABINET, 12)
    data = simulator.scene.data
    top = data.site("wooden_cabinet_1_top_side").xpos
    data.joint("akita_black_bowl_1_joint0").qpos[:3] = top + np.array([0.03, 0, 0.01])
    simulator.wait(0.5)
    bowl, cabinet = robot.locate("black bowl").box, robot.locate("cabinet").box
    truth = true_position(simulator, "akita_black_bowl_1")
    assert (bowl.center.x, bowl.center.y, bowl.bottom) == pytest.approx(truth, abs=0.008)
    assert cabinet.top == pytest.approx(bowl.bottom, abs=0.005)


def test_the_recognition_model_is_downloaded_at_one_revision(monkeypatch, tmp_path):
    def download(*_, revision=None):
        raise OSError(f"asked for {revision}")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(dinov2, "graph_path", lambda: tmp_path / "graph.onnx")
    with refused(ErrorCode.UNAVAILABLE, "asked for [0-9a-f]{40}"):
        dinov2.prepare()


def test_a_round_thing_is_fitted_with_its_handle_the_right_way(simulator, robot):
    simulator.reset("practice:49", 0)
    assert robot.parts(robot.locate("frying pan").region)


def test_a_thing_stays_whole_after_a_look_that_named_nothing(simulator, robot):
    """A motion looks only for obstacles. Through noise, one camera sees a basket in two pieces."""
    simulator.reset(BASKET, 0, conditions=Conditions(depth_camera=1.0))
    for _ in range(4):
        robot.vision.forget()
        for _ in range(2):
            simulator.pass_time(0.1)
            robot.observe(["scene"])
        assert len(robot.objects("basket")) == 1
