"""Each kind of goal, judged on parts that are put in place by hand."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_cell import job_copy

from skill2real_ros.config import load_cell
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

TASKS = {
    "kit": {
        "instruction": "put two clips and a nut in the left bin, and nothing else",
        "parts": {"clip": 3, "nut": 1},
        "inside": {"left bin": {"spacer": 1}},
        "counts": {"left bin": {"clip": 2, "nut": 1}},
    },
    "seven": {
        "instruction": "make 7 with two tiles",
        "parts": {f"tile {n}": 1 for n in (1, 6, 3, 4)},
        "sums": {"mat": {"total": 7}},
    },
    "nought": {
        "instruction": "lay out 0 and 6",
        "parts": {"tile 0": 1, "tile 6": 1},
        "rows": {"mat": ["tile 0", "tile 6"]},
    },
}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return job_copy(tmp_path_factory.mktemp("job"), tasks=TASKS)


@pytest.fixture(scope="module")
def world(job):
    with closing(SuiteSimulator.of(load_cell("tabletop"), f"{job}:kit")) as simulator:
        yield simulator


def put(world, kind, x, y, which=0, yaw=np.pi / 2):
    scene = world.scene
    index = [n for n, name in enumerate(scene.movable) if scene.category(name) == kind][which]
    pose = scene.data.joint(f"piece{index}").qpos
    pose[:] = x, y, pose[2] + 0.008, np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)
    world.pass_time(0.3)


def causes(world):
    return {world.scene.explain(goal)[0] for goal, holds in world.scene.goals() if not holds}


def test_a_kit_takes_any_parts_of_its_kinds_and_nothing_else(world, job):
    world.reset(f"{job}:kit", 0)
    count = len(world.scene.goals())
    put(world, "spacer", 0.32, -0.32)
    put(world, "clip", 0.49, -0.32, which=2)
    put(world, "nut", 0.54, -0.32)
    assert not world.scene.success()
    put(world, "clip", 0.59, -0.32, which=1)
    assert world.scene.success()
    put(world, "spacer", 0.63, -0.32)
    assert causes(world) == {"wrong_count"} and len(world.scene.goals()) == count


@pytest.mark.parametrize(("tiles", "is_met"), [("16", 1), ("43", 1), ("13", 0), ("341", 0)])
def test_any_two_tiles_that_add_up_make_the_number(world, job, tiles, is_met):
    world.reset(f"{job}:seven", 0)
    for index, digit in enumerate(tiles):
        put(world, f"tile {digit}", 0.33, 0.07 * index)
    assert world.scene.success() == is_met and ("wrong_sum" in causes(world)) != is_met


def test_a_nought_reads_either_way_up_and_a_six_does_not(world, job):
    world.reset(f"{job}:nought", 0)
    put(world, "tile 0", 0.33, -0.04, yaw=-np.pi / 2)
    put(world, "tile 6", 0.33, 0.04, yaw=-np.pi / 2)
    assert not world.scene.success()
    put(world, "tile 6", 0.33, 0.04)
    assert world.scene.success()


def test_an_equation_lacks_only_its_result_and_another_tile_is_the_wrong_object(world):
    world.reset("tabletop:equation", 0)  # 1 + 5 =, with a 3, a 6 and a 9
    assert [holds for _, holds in world.scene.goals()] == [True] * 4 + [False, True, True]
    end = world.scene.position(world.scene.movable[-1])[1] + 0.06
    put(world, "tile 9", 0.33, end)
    assert "wrong_object" in causes(world)
    world.reset("tabletop:equation", 0)
    put(world, "tile 6", 0.33, end)
    assert world.scene.success()


@pytest.fixture(scope="module")
def tabletop():
    return load_task("tabletop:equation").workcell


@given(seed=st.integers(0, 499))
def test_a_drawn_equation_is_true_and_has_one_loose_answer(tabletop, seed):
    layout = tabletop.layout("equation", seed, 0)
    row = layout.goals["rows"].value["mat"]
    a, sign, b, _, c = (tabletop.job.parts[kind].label for kind in row)
    assert int(a) + int(sign + b) == int(c)
    assert [piece.kind for piece in layout.pieces[:3]].count(row[-1]) == 1
