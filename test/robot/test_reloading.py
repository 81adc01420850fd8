"""Edits to the cell and its catalogue, under a robot that stays up."""

import shutil
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest
from helpers import ROOT, refused
from own_cell import cell_copy

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.perception.recognition.catalogue import load_catalogue, save_index
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.reloading import Reloader
from skill2real_ros.suites.simulator import SuiteSimulator

SHELF = {"shelf": {"kind": "surface", "center": [0.6, 0.0], "size": [0.1, 0.1]}}
TAUGHT = load_catalogue("tabletop").items


@pytest.fixture(scope="module")
def world():
    with closing(SuiteSimulator.of(load_cell("tabletop"), "tabletop:pick_and_place")) as simulator:
        yield simulator


@pytest.fixture
def live(world, tmp_path):
    parts = shutil.copytree(ROOT / "catalogues/tabletop", tmp_path / "parts")
    save_index(parts, "none yet", {})
    edit = partial(cell_copy, tmp_path, catalogue="parts")
    reloader = Reloader(partial(load_cell, file := edit()))
    robot = DrivenRobot(world, reloader.cell)
    refresh = partial(reloader.refresh, robot)
    return SimpleNamespace(
        robot=robot, refresh=refresh, reloader=reloader, edit=edit, file=file, parts=parts
    )


def test_parts_that_were_taught_meanwhile_are_recognised(live, world):
    kinds, before = set(world.scene.kinds.values()), live.robot.objects()
    assert live.refresh() == "" and not kinds & {thing.name for thing in before}
    save_index(live.parts, "taught", {kind: TAUGHT[kind] for kind in kinds})
    assert live.refresh().count("added") == len(kinds) and not live.reloader.trouble
    assert kinds <= {thing.name for thing in live.robot.objects()}
    with refused(ErrorCode.UNKNOWN_REGION):
        live.robot.measure(before[0].region)


def test_a_place_is_taken_up_and_a_limit_needs_a_restart(live):
    live.edit(places=SHELF, max_force=60.0)
    assert live.refresh() == "added shelf" and "shelf" in live.robot.names()
    assert live.reloader.trouble == "start the stack again for the changes to: max_force"
    assert live.robot.arms()[0].max_force == 120
    live.edit()
    assert live.refresh() == "removed shelf" and not live.reloader.trouble


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda live: live.file.write_text(live.file.read_text()[:-40]), "cell.yaml"),
        (lambda live: live.file.unlink(), "cell.yaml"),
        (lambda live: (live.parts / TAUGHT["nut"].plans).write_bytes(b"PK"), "damaged"),
        (lambda live: (live.parts / TAUGHT["nut"].crops).unlink(), "nut"),
        (lambda live: live.edit(places={"nut": SHELF["shelf"]}), "a place and a taught object"),
        (
            lambda live: live.edit(places={"far": SHELF["shelf"] | {"center": [0.97, 0.47]}}),
            "out of reach",
        ),
    ],
)
def test_a_bad_edit_leaves_all_as_it_was_and_is_reported(live, spoil, words):
    names = live.robot.names()
    live.edit(places=SHELF)
    save_index(live.parts, "taught", {"nut": TAUGHT["nut"]})
    spoil(live)
    assert live.refresh() == "" and live.robot.names() == names
    assert words in live.reloader.trouble and "stay as they were" in live.reloader.trouble


def test_half_of_a_file_is_not_taken_for_all_of_it(live, monkeypatch):
    whole = live.edit(places=SHELF).read_text()
    live.file.write_text(whole.partition("places:")[0])
    monkeypatch.setattr("time.sleep", lambda _: live.file.write_text(whole))
    assert live.refresh() == "added shelf"
