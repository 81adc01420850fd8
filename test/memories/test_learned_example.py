"""The memory that a Proposer with only the manual left behind."""

from contextlib import closing

from helpers import ROOT

from skill2real_ros.config import load_cell
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator


def test_it_is_frozen_and_validated_and_does_a_task_that_it_was_taught():
    memory = load_memory(ROOT / "examples/learned_memory")
    assert memory.frozen == {"brain", "cerebellum"} and not memory.unvalidated
    cell, scene = load_cell("libero"), "libero_90:46"
    with closing(SuiteSimulator.of(cell, scene)) as world, Executor(memory) as executor:
        outcome = executor.run_task(DrivenRobot(world, cell), world.reset(scene, 0))
        assert world.finish()[0].success and outcome.verdict == "done", outcome.message
