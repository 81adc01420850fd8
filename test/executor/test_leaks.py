"""A stack runs for days, so a task may leave nothing behind."""

import gc

import pytest

from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.host import Host
from skill2real_ros.memory.store import load_memory
from skill2real_ros.skill import FakeRobot, robot


@pytest.fixture(scope="module")
def executor():
    with Executor(load_memory("default")) as own:
        yield own


def hosts():
    gc.collect()
    return sum(type(own) is Host for own in gc.get_objects())


@pytest.mark.parametrize("instruction", ["put it there", "put the bolt next to the nut"])
def test_a_task_that_ends_midway_is_freed(executor, instruction):
    with FakeRobot() as fake:
        fake.add("nut", (0.5, 0.0))
        before = hosts()
        assert executor.run_task(robot, instruction).verdict == "question"
        assert hosts() == before
