"""Names that nobody taught: by the image-text model, and by a scripted language model."""

import subprocess
import sys

import numpy as np
import pytest
import yaml
from helpers import BASKET, ROOT, memory_of, refused
from scripted_model import scripted

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import Cell, load_cell
from skill2real_ros.core.geometry import transform
from skill2real_ros.executor.executor import Executor
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.perception.detection import siglip, zero_shot
from skill2real_ros.perception.detection.boxes import around
from skill2real_ros.robot.driven import DrivenRobot

SOUP, SAUCE, KETCHUP = "alphabet_soup_1", "tomato_sauce_1", "ketchup_1"
needs_model = pytest.mark.skipif(
    not zero_shot.is_prepared(), reason="`skill2real doctor --all-models` fetches SigLIP"
)


def position(world, thing):
    """Among the simulator's joint positions, as a view."""
    model = world.scene.model
    start = model.jnt_qposadr[model.body_jntadr[world.scene.things[thing]]]
    return world.scene.data.qpos[start : start + 3]


def true_box(world, thing, camera):
    """Around the pixels whose depth changes when the thing is taken away."""
    place, depth = position(world, thing), world.capture(camera).depth
    height, place[2] = place[2], -100
    without = world.capture(camera).depth
    place[2] = height
    return around(np.flatnonzero(np.nan_to_num(without, nan=np.inf) > depth + 1e-5), depth.shape[1])


def miss(world, thing, found):
    x, y, _ = transform(world.base_from_world, position(world, thing))
    return np.hypot(found.box.center.x - x, found.box.center.y - y)


def untaught(world):
    return DrivenRobot(world, load_cell("libero").model_copy(update={"catalogue": "empty"}))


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
    return [boxed(true_box(world, thing, camera), camera, confidence) for thing in things]


def test_a_plain_cell_loads_no_model():
    code = (
        "import sys, skill2real_ros.robot.driven, skill2real_ros.robot.seeing as api;"
        "api.OpenVocabulary(None);"
        "print(*{'pydantic_ai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], timeout=120).strip() == b""


def test_folders_are_relative_to_the_cell_and_reach_workers(cell_file, tmp_path):
    cell = load_cell(cell_file(out="calls", cameras=["wrist"]))
    assert cell.vision.out == str(tmp_path / "calls")
    fewer = cell.with_cameras(["scene"])
    assert Cell.model_validate_json(fewer.model_dump_json()) == fewer


@pytest.mark.parametrize(
    ("vision", "message"),
    [
        ({"pointer": {"base_url": "http://127.0.0.1:1/v1", "images": False}}, "sees images"),
        ({"pointer": {}}, "give a base_url"),
        ({"cameras": ["side"]}, "among scene, overhead, wrist"),
        ({"min_score": 0}, "min_score"),
    ],
)
def test_a_bad_section_is_refused(cell_file, vision, message):
    with refused(ErrorCode.INVALID_FILE, message):
        load_cell(cell_file(**vision))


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


@needs_model
def test_things_are_found_by_names_that_nobody_taught(world):
    robot = untaught(world)
    bottle = robot.locate("Ketchup_Bottle")
    assert bottle.name == "ketchup bottle" and miss(world, KETCHUP, bottle) < 0.015
    assert robot.grasps(bottle.region)
    assert miss(world, "basket_1", robot.locate("basket")) < 0.03
    cans = robot.objects("can")[:2]
    assert all(min(miss(world, own, can) for can in cans) < 0.015 for own in (SOUP, SAUCE))
    for phrase in ("banana", "hammer", "table", "quickly", "blorp", "purple basket", "x " * 999):
        with refused(ErrorCode.UNKNOWN_OBJECT):
            robot.locate(phrase)


def test_the_model_is_not_loaded_while_all_in_view_is_recognised(world, robot, monkeypatch):
    monkeypatch.setattr(zero_shot.loader, "require", lambda: pytest.fail("it was loaded"))
    with refused(ErrorCode.UNKNOWN_OBJECT, "no taught object 'banana'"):
        robot.objects("banana")


def test_with_no_network_the_error_says_so_and_it_is_tried_once(world, monkeypatch, tmp_path):
    asked = []

    def unreachable(url, **_):
        asked.append(url)
        raise OSError("no route")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", unreachable)
    monkeypatch.setattr(siglip, "path_of", tmp_path.joinpath)
    monkeypatch.setattr(siglip, "_session", siglip._session.__wrapped__)
    monkeypatch.setattr(zero_shot, "loader", zero_shot._Loader())
    robot = untaught(world)
    for phrase in ("banana", "bottle"):
        with refused(ErrorCode.UNKNOWN_OBJECT, "cannot download.*no route.*doctor --all-models"):
            robot.objects(phrase)
    assert len(asked) == 1 and siglip.REVISION in asked[0]


def test_a_doubtful_match_is_offered_but_neither_located_nor_given_to_a_skill(world, monkeypatch):
    scores = {"gadget": [0.55, 0.3], "widget": [0.4, 0.9]}
    monkeypatch.setattr(zero_shot.loader, "require", lambda: None)
    monkeypatch.setattr(zero_shot, "looks_of", lambda *_: None)
    monkeypatch.setattr(zero_shot, "probability", lambda name, *_: (scores[name] or [0.1]).pop())
    robot = untaught(world)
    assert [thing.score for thing in robot.objects("gadget")] == [0.55, 0.3]
    with refused(ErrorCode.UNKNOWN_OBJECT, "only by 55%"):
        robot.locate("gadget")
    code = "def count(name: str) -> int:\n    return len(robot.objects(name))\n"
    with Executor(memory_of(count=f"from skill2real_ros.skill import robot\n{code}")) as executor:
        assert executor.run_skill(robot, "count", '{"name": "widget"}').value == 1
        assert "only by 55%" in executor.run_skill(robot, "count", '{"name": "gadget"}').message


def test_other_words_for_a_taught_thing_in_view_are_not_sought_by_looks(world, robot, monkeypatch):
    asked = []
    monkeypatch.setattr(robot._open, "find", lambda _, phrase, __: asked.append(phrase))
    for phrase in ("bowls", "ketchup bottle", "purple basket", "milk jug"):
        with refused(ErrorCode.UNKNOWN_OBJECT):
            robot.objects(phrase)
    assert asked == ["purple basket", "milk jug"]
