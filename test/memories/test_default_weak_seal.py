"""A vacuum that is too weak for its switch may still bear the part."""

from contextlib import closing

from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.simulator import SuiteSimulator

SCENE = "shop_suction:one"


def test_a_part_that_hangs_by_a_leaking_seal_is_lowered_before_it_is_let_go(monkeypatch):
    cell = Rig(Settings(scene=SCENE)).cell()
    with closing(SuiteSimulator.of(cell, SCENE)) as simulator:
        instruction, wait, heights = simulator.reset(SCENE, 0, 0, 8), simulator.wait, []

        def leaking(seconds):
            for body in simulator.latest_moment.bodies.values():
                if body.gripped and (heights or body.position[2] > 0.05):
                    simulator.vacuum.leak = 0.55
                    heights.append(body.position[2])
            return wait(seconds)

        monkeypatch.setattr(simulator, "wait", leaking)
        with Executor(load_memory("default")) as executor:
            executor.run_task(DrivenRobot(simulator, cell), instruction)
    assert heights[-1] < 0.02
