"""Boxes from a scripted language model always, and the real models if the extra is installed."""

import importlib.util
import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest
import yaml
from helpers import BASKET, ROOT, refused
from masks import DETECTOR, SAM, box_of, miss, position, slide_against, true_mask
from scripted_model import scripted

from skill2real_ros.api import ErrorCode
from skill2real_ros.cli import doctor
from skill2real_ros.config import Cell, VisionModels, load_cell
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.perception.detection.boxes import ImageBox
from skill2real_ros.perception.detection.open_vocabulary import OpenVocabulary, load_open_vocabulary
from skill2real_ros.robot.driven import DrivenRobot

SOUP, SAUCE, KETCHUP, CHEESE = "alphabet_soup_1", "tomato_sauce_1", "ketchup_1", "cream_cheese_1"
needs_extra = pytest.mark.skipif(
    not all(map(importlib.util.find_spec, ("torch", "transformers"))),
    reason="the vision extra is not installed; `make test-vision` runs this",
)


@pytest.fixture
def world(simulator):
    simulator.reset(BASKET, 12)
    return simulator


@pytest.fixture
def cell_file(tmp_path):
    def write(**vision):
        content = yaml.safe_load((ROOT / "config/cells/libero.yaml").read_text())
        path = tmp_path / "cell.yaml"
        path.write_text(yaml.safe_dump(content | {"vision": vision}, sort_keys=False))
        return path

    return write


def boxed(box, camera="scene", confidence=0.9):
    sides = (np.array(box) * 1000 / [512, 384, 512, 384]).tolist()
    named = dict(zip(("left", "top", "right", "bottom"), sides, strict=True))
    return named | {"camera": camera, "confidence": confidence}


def pointing(world, *things, camera="scene", confidence=0.9):
    return [boxed(box_of(true_mask(world, thing, camera)), camera, confidence) for thing in things]


def with_true_masks(world, *things):
    """Perfect boxes and masks, for the geometry alone."""
    masks = {tuple(box_of(mask)): mask for mask in (true_mask(world, t) for t in things)}
    sightings = [ImageBox("scene", box, 0.9) for box in masks]
    return OpenVocabulary(VisionModels(), lambda *_: sightings, lambda _, box: masks[box])


def test_a_plain_cell_loads_no_model():
    code = (
        "import sys, skill2real_ros.robot.driven, skill2real_ros.robot.seeing as api;"
        "api.load_open_vocabulary(None);"
        "print(*{'torch', 'transformers', 'pydantic_ai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], timeout=120).strip() == b""


def test_folders_are_relative_to_the_cell_and_reach_workers(cell_file, tmp_path):
    (tmp_path / "sam").mkdir()
    cell = load_cell(cell_file(detector=DETECTOR, masks="sam", cameras=["wrist"]))
    assert (cell.vision.detector, cell.vision.masks) == (DETECTOR, str(tmp_path / "sam"))
    fewer = cell.with_cameras(["scene"])
    assert Cell.model_validate_json(fewer.model_dump_json()) == fewer


@pytest.mark.parametrize(
    ("vision", "message"),
    [
        ({"detector": "a/b", "pointer": "http://127.0.0.1:1/v1"}, "not both"),
        ({"pointer": {"base_url": "http://127.0.0.1:1/v1", "images": False}}, "sees images"),
        ({"pointer": {}}, "give a base_url"),
        ({"cameras": ["side"]}, "among scene, overhead, wrist"),
        ({"min_score": 0}, "min_score"),
    ],
)
def test_a_bad_section_is_refused(cell_file, vision, message):
    with refused(ErrorCode.INVALID_FILE, message):
        load_cell(cell_file(**vision))


def test_a_missing_extra_shows_at_start_up_and_in_doctor(simulator, cell_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    path = cell_file(masks=SAM)
    with refused(ErrorCode.UNAVAILABLE, r'pip install "\.\[vision\]"'):
        DrivenRobot(simulator, load_cell(path))
    with refused(ErrorCode.UNAVAILABLE, r"\[vision\]"):
        doctor._vision(str(path), fix=False)


def test_a_language_model_s_boxes_become_regions(world, cell_file, tmp_path):
    boxes = pointing(world, SOUP, confidence=0.7) + pointing(world, SAUCE, confidence=0.8)
    boxes += pointing(world, SOUP, camera="overhead") + pointing(world, KETCHUP, confidence=0.4)
    with scripted({"boxes": boxes}) as server:
        robot = DrivenRobot(world, load_cell(cell_file(pointer=server.url)))
        soup, sauce = robot.objects("Tinned_Food")
        assert (soup.name, soup.score, sauce.score) == ("tinned food", 0.9, 0.8)
        assert max(miss(world, SOUP, soup), miss(world, SAUCE, sauce)) < 0.01
        assert robot.grasps(soup.region)
        assert robot.locate(soup.name) == soup
        assert robot.locate("alphabet soup").region == soup.region
        with refused(ErrorCode.UNKNOWN_OBJECT):
            robot.locate("")
        [request] = server.requests
        assert len(request.images) == 3
        assert "tinned food" in request.facts
        assert CallLog.of_run(tmp_path / "runs/pointer").usage().calls == 1

        world.reset(BASKET, 13)
        robot.objects("tinned food")
        assert len(server.requests) == 2


def test_the_robot_and_the_table_are_never_an_answer(world, cell_file):
    arm, table, bare = [180, 0, 331, 151], [0, 83, 512, 384], [250, 320, 330, 380]
    speck = [9, 9, 9.1, 9.1]
    cans = [40, 190, 260, 370]  # mostly table, with two things on it
    with scripted({"boxes": [boxed(box) for box in (arm, table, bare, speck, cans)]}) as server:
        robot = DrivenRobot(world, load_cell(cell_file(pointer=server.url)))
        with refused(ErrorCode.NOT_FOUND, "no widget in view"):
            robot.locate("widget")


def test_bad_boxes_go_back_to_the_model_and_the_cap_holds(world, cell_file):
    [good] = pointing(world, KETCHUP)
    replies = [{"boxes": [box]} for box in (good | {"camera": "wrist"}, good | {"left": 999}, good)]
    with scripted(*replies) as server:
        robot = DrivenRobot(world, load_cell(cell_file(pointer=server.url, cameras=["scene"])))
        assert miss(world, KETCHUP, robot.locate("condiment")) < 0.01
        assert [len(request.images) for request in server.requests] == [1, 1, 1]
        poor = DrivenRobot(world, load_cell(cell_file(pointer=server.url, max_tokens=1000)))
        with refused(ErrorCode.BUDGET_SPENT):
            poor.locate("condiment")
        assert len(server.requests) == 3


def test_masks_part_touching_things_and_each_is_the_other_s_obstacle(world, robot):
    alone = robot.locate("alphabet soup").box
    slide_against(world, SOUP, SAUCE)
    robot.observe()
    assert robot.segment("scene", box_of(true_mask(world, SOUP))).box.length > 1.7 * alone.length
    scene, vocabulary = robot.vision.current(), with_true_masks(world, SOUP, SAUCE)
    soup, sauce = vocabulary.find(scene, "tin", robot.vision.recognizer)
    assert max(miss(world, SOUP, soup), miss(world, SAUCE, sauce)) < 0.008
    assert robot.measure(soup.region).length == pytest.approx(alone.length, abs=0.01)
    assert robot.appearance(soup.region) != robot.appearance(sauce.region)
    obstacles = vocabulary.obstacles(scene, robot.vision.region(soup.region))[:, :2]
    own, other = (
        np.linalg.norm(obstacles - astuple(can.box.center)[:2], axis=1).min()
        for can in (soup, sauce)
    )
    assert other < 0.01 < 0.02 < own


def test_a_parted_thing_stands_on_what_is_under_it(world, robot):
    below = robot.locate("alphabet soup").box
    cheese_at = position(world, CHEESE)
    cheese_at[:2] = position(world, SOUP)[:2]
    cheese_at[2] += below.top - below.bottom
    world.wait(0.3)
    robot.observe()
    vocabulary = with_true_masks(world, CHEESE)
    [cheese] = vocabulary.find(robot.vision.current(), "packet", robot.vision.recognizer)
    assert cheese.box.bottom == pytest.approx(below.top, abs=0.008)


@needs_extra
def test_the_real_models_find_and_part_two_cans(world, cell_file):
    robot = DrivenRobot(
        world, load_cell(cell_file(detector=DETECTOR, masks=SAM, cameras=["scene"]))
    )
    assert miss(world, KETCHUP, robot.locate("sauce bottle")) < 0.01
    assert [robot.objects(name) for name in ("banana", "table")] == [[], []]
    with refused(ErrorCode.NOT_FOUND, "robot or the background"):
        robot.segment("scene", [170, 0, 331, 151])  # the arm, and a corner of the bottle
    with refused(ErrorCode.INVALID_ARGUMENT, "too long"):
        robot.locate("very " * 20 + "long name")

    slide_against(world, SOUP, SAUCE)
    robot.observe()
    for thing in (SOUP, SAUCE):
        box = box_of(true_mask(world, thing))
        found = robot.segment("scene", box)
        assert miss(world, thing, found) < 0.01
        assert found.name == world.scene.category(thing).replace("_", " ")
        assert robot.segment("scene", box) == found
        assert robot.grasps(found.region)


@needs_extra
def test_a_folder_without_the_model_is_refused(tmp_path):
    import torch
    import transformers
    from safetensors.torch import save_file

    with refused(ErrorCode.UNAVAILABLE, "cannot load"):
        load_open_vocabulary(VisionModels(detector=str(tmp_path)), download=False)
    transformers.Sam2Config().save_pretrained(tmp_path)
    save_file({"other": torch.zeros(1)}, tmp_path / "model.safetensors")
    with refused(ErrorCode.UNAVAILABLE, "lacks weights"):
        load_open_vocabulary(VisionModels(masks=str(tmp_path)), download=False)
