"""The default memory's work on sets, rows and drawers, in the tabletop cell."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from own_cell import truth

from skill2real_ros.api import ErrorCode
from skill2real_ros.config import load_cell
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator

DRILL = "tabletop_drills:"


@pytest.fixture(scope="module")
def table():
    cell = load_cell("tabletop")
    with (
        closing(SuiteSimulator.of(cell, DRILL + "size")) as world,
        Executor(load_memory("default")) as default,
    ):
        yield SimpleNamespace(
            cell=cell, world=world, robot=DrivenRobot(world, cell), default=default
        )


def play(table, scene, seed):
    outcome = table.default.run_task(table.robot, table.world.reset(scene, seed))
    assert table.world.finish()[0].success, outcome.message
    return outcome


def test_a_full_place_fails_the_task_after_all_else_is_done(table):
    outcome = play(table, DRILL + "full", 0)
    assert outcome.error == ErrorCode.SKILL_FAILED
    fates = sorted((fate.thing, fate.place, fate.why) for fate in outcome.fates)
    left = [*[("clip", "", "the cup is full")] * 2, ("large block", "", "not asked for")]
    assert fates == [*left, ("nut", "tray", "")]


def test_a_part_that_is_moved_on_the_way_is_fetched_from_where_it_now_lies(table):
    table.world.reset(DRILL + "moved", 0)
    starts = [at.copy() for _, at in truth(table)]
    fates = play(table, DRILL + "moved", 0).fates
    strays = [
        np.linalg.norm(np.subtract(starts, (f.found.x, f.found.y)), axis=1).min() for f in fates
    ]
    assert len(fates) == 3 and sum(stray > 0.01 for stray in strays) == 1


def test_a_shut_drawer_is_opened_for_what_is_in_it(table):
    assert play(table, "tabletop:fetch", 0).error == ErrorCode.NONE


def test_a_row_is_laid_out_and_is_no_success_with_a_tile_upside_down(table):
    play(table, "tabletop:tiles", 0)
    scene = table.world.scene
    pose = scene.data.joint(f"piece{scene.movable.index(scene.goals()[1][0][1])}").qpos
    pose[3:] = -pose[6], 0, 0, pose[3]
    table.world.pass_time(0.1)
    assert [holds for _, holds in scene.goals()] == [True, False, True, True]
