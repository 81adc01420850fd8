"""Teaching and places, in the tabletop cell."""

import shutil
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import yaml
from helpers import ROOT, in_process, refused
from own_cell import cell_copy, truth

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.teaching.lesson import Lesson, teach
from skill2real_ros.perception.teaching.saved_views import saved_views
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.teaching import show
from skill2real_ros.suites.simulator import SuiteSimulator

DRILL = "tabletop_drills:"
EXACT = Conditions(depth_camera=0)  # test_noisy_tabletop.py has the noise


@pytest.fixture(scope="module")
def table():
    cell = load_cell("tabletop")
    with closing(SuiteSimulator.of(cell, DRILL + "touching", 2)) as world:
        yield SimpleNamespace(cell=cell, world=world, robot=DrivenRobot(world, cell))


def names_at_the_parts(table, robot):
    seen = [thing for thing in robot.objects() if thing.name not in table.cell.places]
    spots = np.array([[thing.box.center.x, thing.box.center.y] for thing in seen])
    return {
        (kind, seen[np.linalg.norm(spots - at, axis=1).argmin()].name) for kind, at in truth(table)
    }


def test_parts_that_touch_are_named_and_strangers_like_them_are_not(table):
    table.world.reset(DRILL + "touching", 2, conditions=EXACT)
    assert all(kind == name for kind, name in names_at_the_parts(table, table.robot))
    table.world.reset(DRILL + "strangers", 0, conditions=EXACT)
    named = {pair for pair in names_at_the_parts(table, table.robot) if pair[1]}
    assert named == {("small block", "small block"), ("tile 3", "tile 3")}


def test_a_place_is_found_where_it_is_and_not_if_it_is_gone(table, tmp_path):
    table.world.reset("tabletop:sort", 0)
    places = {
        "left bin": table.cell.places["left bin"].model_dump(mode="json")
        | {"center": [0.568, -0.313]},
        "gone": {"center": [0.32, 0.0], "size": [0.12, 0.15], "depth": 0.08},
    }
    robot = DrivenRobot(table.world, load_cell(cell_copy(tmp_path, places=places)))
    found, scene = robot.locate("LEFT_bin", "inside").box.center, table.world.scene
    true = scene.data.xpos[scene.things["left_bin_place"], :2]
    assert (found.x, found.y) == pytest.approx(true, abs=0.005)
    assert {thing.name for thing in robot.objects("bin")} == {"left bin", "right bin"}
    assert not robot.objects("gone")


def test_a_bin_beyond_the_arm_and_a_place_named_like_a_part_are_refused(table, tmp_path):
    bin_ = {"center": [0.95, 0.45], "size": [0.1, 0.1], "depth": 0.05}
    with refused(ErrorCode.INVALID_FILE, "the far bin is out of reach.*1.05 m from the base"):
        DrivenRobot(table.world, load_cell(cell_copy(tmp_path, places={"far bin": bin_})))
    with refused(ErrorCode.INVALID_FILE, "'nut' names a place and a taught object"):
        DrivenRobot(table.world, load_cell(cell_copy(tmp_path, places={"Nut": bin_})))


def test_teaching_warns_of_twins_refuses_a_name_twice_and_keeps_the_rest(table, tmp_path):
    table.world.reset(DRILL + "strangers", 1)
    folder, spots = (
        shutil.copytree(ROOT / "catalogues/tabletop", tmp_path / "parts"),
        dict(truth(table)),
    )
    bar, block = (
        show(table.world, table.cell, tuple(spots[k])) for k in ("green bar", "small block")
    )
    assert teach(folder, Lesson("Green-Bar", [bar], ["rod"]), cell=table.cell) == []
    [warning] = teach(folder, Lesson("die", [block]))
    assert "the die and the small block are too alike" in warning
    wide = replace(bar, size=(0.2, 0.09, 0.02))
    assert (
        "too wide" in teach(folder, Lesson("green bar", [wide], ["rod"]), "replace", table.cell)[0]
    )
    for name, cause in {
        "GREEN bar": "already taught",
        "rod": "synonym of 'green bar'",
        "../x": "no name",
    }.items():
        with refused(ErrorCode.INVALID_ARGUMENT, cause):
            teach(folder, Lesson(name, [bar]))
    with refused(ErrorCode.NOT_FOUND, "Clear the table, or say which with --at"):
        show(table.world, table.cell)
    assert load_catalogue("tabletop").items.items() <= load_catalogue(folder).items.items()

    table.world.reset(DRILL + "strangers", 2)
    robot = DrivenRobot(table.world, table.cell.model_copy(update={"catalogue": str(folder)}))
    assert {("green bar", "green bar"), ("small block", "")} <= names_at_the_parts(table, robot)


def test_saved_images_teach_a_part_and_faulty_ones_name_their_fault(table, tmp_path):
    table.world.reset(DRILL + "strangers", 1, conditions=EXACT)
    pose = table.world.scene.data.joint(
        f"piece{[k for k, _ in truth(table)].index('green bar')}"
    ).qpos
    for index in range(len(truth(table))):
        table.world.scene.data.joint(f"piece{index}").qpos[:2] = 2, index
    pose[:2] = 0.56, 0
    frame = table.world.capture("wrist")
    millimetres = np.nan_to_num(frame.depth * 1000).round().astype(np.uint16)
    cv2.imwrite(str(tmp_path / "Shot 1_Color.JPG"), frame.color[..., ::-1])
    cv2.imwrite(str(depth := tmp_path / "Shot 1_Depth.png"), millimetres)
    echoed = yaml.safe_dump({"height": 384, "k": frame.intrinsics.ravel().tolist()}) + "---\n"
    (tmp_path / "camera_info.yaml").write_text(echoed.replace("\n", "\r\n"), "utf-8-sig")
    status, result, _ = in_process(
        "teach", "bar", "--catalogue", tmp_path / "new", "--images", tmp_path
    )
    assert (status, result["taught"]) == (0, ["bar"])
    assert load_catalogue(tmp_path / "new").items["bar"].size == pytest.approx(
        (0.06, 0.025, 0.02), abs=0.002
    )
    table.world.reset(DRILL + "strangers", 2)
    robot = DrivenRobot(
        table.world, table.cell.model_copy(update={"catalogue": str(tmp_path / "new")})
    )
    assert {pair for pair in names_at_the_parts(table, robot) if pair[1]} == {("green bar", "bar")}

    for image, cause in [
        ((millimetres // 4).astype(np.uint8), "16-bit"),
        (millimetres[::2, ::2], "aligned"),
        (millimetres * 10, "in millimetres"),
    ]:
        cv2.imwrite(str(depth), image)
        with refused(ErrorCode.INVALID_FILE, cause):
            saved_views(tmp_path)


@pytest.mark.parametrize("seed", [0, 2])  # with a 6 and a 9; with 0, - and =
def test_the_tiles_of_an_equation_are_told_apart(table, seed):
    table.world.reset("tabletop:equation", seed)
    assert all(kind == name for kind, name in names_at_the_parts(table, table.robot))


def test_the_robot_gives_the_pose_of_a_taught_part_and_of_nothing_else(table):
    table.world.reset(DRILL + "strangers", 0)
    pose = table.robot.pose_of(table.robot.locate("small block").region).pose
    spot = dict(truth(table))["small block"]
    assert (pose.position.x, pose.position.y, pose.position.z) == pytest.approx(
        (*spot, 0.012), abs=0.002
    )
    with refused(ErrorCode.NOT_FOUND, "only a part that `teach` has made known"):
        table.robot.pose_of(table.robot.locate("tray").region)
