"""A textured OBJ file, as the cameras of a job see it."""

from contextlib import closing

import numpy as np
import pytest
from helpers import refused
from own_cell import job_copy
from PIL import Image

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.suites.jobs.workcell import load_workcell
from skill2real_ros.suites.simulator import SuiteSimulator

# The top shows the whole image, with the image's top toward y. The rest is of another material.
BOX = """mtllib my box.mtl
v -.04 -.04 0\nv .04 -.04 0\nv .04 .04 0\nv -.04 .04 0
v -.04 -.04 .02\nv .04 -.04 .02\nv .04 .04 .02\nv -.04 .04 .02
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl lid
f 5/-4 6/-3 7/3 8/4
usemtl card
f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
"""
MATERIALS = "newmtl lid\r\nmap_Kd -bm 1 C:\\scans\\The Lid.PNG\r\nnewmtl card\r\nKd 0 1 0\r\n"


def boxed(folder, **keys):
    (folder / "box.obj").write_text(BOX)
    (folder / "my box.mtl").write_text(MATERIALS)
    halves = np.repeat(np.uint8([[[255, 0, 0]] * 64, [[0, 0, 255]] * 64]), 32, axis=0)
    Image.fromarray(halves).save(folder / "the lid.png")
    task = {"instruction": "look", "parts": {"box": 1}, "unmoved": ["box"]}
    return job_copy(folder, parts={"box": {"mesh": "box.obj", **keys}}, tasks={"look": task})


def test_a_texture_is_drawn_the_right_way_up(tmp_path):
    with closing(SuiteSimulator.of(load_cell("tabletop"), f"{boxed(tmp_path)}:look", 0)) as world:
        world.scene.data.joint("piece0").qpos[[0, 1, 3, 4, 5, 6]] = 0.55, 0, 1, 0, 0, 0
        world.pass_time(0.1)
        frame = world.capture("scene")
    for spot, channel in {
        (0.55, 0.02, 0.02): 0,
        (0.55, -0.02, 0.02): 2,
        (0.59, 0, 0.01): 1,
    }.items():
        gaps = np.linalg.norm(frame.points() - spot, axis=2)
        color = frame.color.reshape(-1, 3)[np.nanargmin(gaps)]
        assert color[channel] > 1.5 * np.delete(color, channel).max()


@pytest.mark.parametrize("gone", ["", "my box.mtl", "the lid.png"])
def test_a_colour_or_a_missing_file_leaves_the_part_plain(tmp_path, gone):
    job = boxed(tmp_path, **({} if gone else {"color": "grey"}))
    if gone:
        (tmp_path / gone).unlink()
    assert load_workcell(job).solids["box"].skins == []


def test_a_damaged_texture_is_named(tmp_path):
    job = boxed(tmp_path)
    (tmp_path / "the lid.png").write_text("no image")
    with refused(ErrorCode.INVALID_FILE, "the lid.png.*not a readable texture"):
        assert load_workcell(job).solids["box"].skins
