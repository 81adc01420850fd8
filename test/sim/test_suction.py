"""A suction cup in MuJoCo, through the robot API."""

from contextlib import closing

import numpy as np
import pytest
from cups import down_at, raise_by, seal_at, suction_job
from helpers import refused

from skill2real_ros.api import ErrorCode, Pose, Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.robots.model import BASE_HEIGHT
from skill2real_ros.suites.simulator import SuiteSimulator

X, Y = 0.5, 0.0


class Bench:
    def __init__(self, job):
        self.job, self.cell = job, load_cell(job.parent / "cell.yaml")
        self.world = SuiteSimulator.of(self.cell, f"{job}:all")

    def lay(self, part):
        """At X, Y and along x. Returns the height of its top."""
        self.world.reset(f"{self.job}:all", 0)
        scene = self.world.scene
        for number, name in enumerate(scene.movable):
            joint = scene.data.joint(f"piece{number}")
            joint.qpos[:3] = 3 + number, 0, 1000  # they fall for the rest of the test
            if scene.category(name) == part:
                self.joint, self.body = joint, scene.things[name]
        self.joint.qpos, self.joint.qvel = (X, Y, BASE_HEIGHT, 1, 0, 0, 0), 0
        self.world.pass_time(0.1)
        self.robot = DrivenRobot(self.world, self.cell)
        return self.world.scene._workcell.solids[part].size[2]

    def hang(self, part="slab", aside=0.0):
        assert seal_at(self.robot_over(part), down_at(X + aside, Y, self.top)) == "contact"
        raise_by(self.robot, 0.06)
        return self.robot

    def robot_over(self, part):
        self.top = self.lay(part)
        return self.robot

    @property
    def hangs(self):
        return self.joint.qpos[2] - BASE_HEIGHT > 0.04


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    own = Bench(
        suction_job(tmp_path_factory.mktemp("suction"), max_force=2000.0)
    )  # so it may hurry
    with closing(own.world):
        yield own


@pytest.mark.parametrize(("part", "weight"), [("slab", 0.98), ("chip", 0.04), ("ball", 0.49)])
def test_a_sealed_part_is_carried_weighed_and_let_go(bench, part, weight):
    robot = bench.hang(part)
    robot.move_to(down_at(X, 0.12, 0.15), straight=True, max_force=40)
    bench.world.pass_time(0.5)
    assert bench.hangs and bench.joint.qpos[:2] == pytest.approx([X, 0.12], abs=0.003)
    assert robot.slip().status == "firm" and robot.slip().load == pytest.approx(weight, abs=0.1)
    assert robot.grip(0.01).outcome == "arrived"
    bench.world.pass_time(0.3)
    assert not bench.hangs and robot.slip().status == "empty"


@pytest.mark.parametrize(
    ("part", "aside", "above", "tilt"),
    [
        pytest.param("slab", 0.028, 0, 0, id="over an edge"),
        pytest.param("slab", 0, 0.006, 0, id="short of it"),
        pytest.param("slab", 0, 0, 0.4, id="askew"),
        pytest.param("ring", 0, 0, 0, id="around a hole"),
        pytest.param("rod", 0, 0, 0, id="on a tight curve"),
        pytest.param("sponge", 0, 0, 0, id="porous"),
    ],
)
def test_the_switch_confirms_no_seal(bench, part, aside, above, tilt):
    pose = down_at(X + aside, Y, bench.lay(part) + above)
    pose = Pose(pose.position, pose.orientation.turned(Vec3(0, 1, 0), tilt))
    assert seal_at(bench.robot, pose) == "arrived"
    assert bench.robot.slip().status == "empty"


@pytest.mark.parametrize(
    ("part", "aside", "stays"), [("ingot", 0, False), ("bar", 0, True), ("bar", 0.06, False)]
)
def test_too_much_weight_or_leverage_breaks_the_seal(bench, part, aside, stays):
    robot = bench.hang(part, aside)
    assert bench.hangs == stays
    assert robot.slip().status == ("firm" if stays else "lost")


@pytest.mark.parametrize(
    "wrench", [(0, 0, -24, 0, 0, 0), (14, 0, 0, 0, 0, 0), (0, 0, 0, 0, 0, 0.2)]
)
def test_pull_shear_and_twist_are_borne_up_to_a_limit(bench, wrench):
    robot, data = bench.hang(), bench.world.scene.data
    for share, status in ((0.25, "firm"), (1.0, "lost")):
        data.xfrc_applied[bench.body] = np.multiply(wrench, share)
        bench.world.pass_time(0.15)
        assert robot.slip().status == status


def test_a_stop_and_a_restart_keep_the_part(bench):
    robot = bench.hang()
    robot.stop()
    with refused(ErrorCode.STOPPED):
        robot.grip(0.01)
    bench.world.pass_time(0.5)
    again = DrivenRobot(bench.world, bench.cell)
    assert bench.hangs and again.slip().status == "firm"
    with refused(ErrorCode.INVALID_ARGUMENT, "switch it with `grip`"):
        again.set_signal("vacuum", False)


def test_a_seal_that_broke_stays_lost_on_the_next_surface(bench):
    robot = bench.hang("ingot")
    robot.move_to(down_at(X, Y, bench.top - 0.003), straight=True, max_force=30)
    bench.world.pass_time(0.6)
    assert robot.read_signal("vacuum_switch") and robot.slip().status == "lost"


def test_a_switch_that_is_stuck_on_is_a_fault_and_no_seal(bench):
    robot = bench.robot_over("slab")
    robot.slip()
    bench.world.set_signal("vacuum_switch", True)
    with refused(ErrorCode.DRIVER_FAULT, "stuck"):
        robot.grip(0.0)


@pytest.mark.parametrize("part", ["slab", "ball"])
def test_the_first_seal_point_that_is_seen_holds(bench, part):
    robot = bench.robot_over(part)
    [thing] = [seen for seen in robot.objects() if (seen.box.center - Vec3(X, Y, 0)).norm() < 0.05]
    best = robot.grasps(thing.region)[0]
    assert best.kind == "seal" and seal_at(robot, best.pose) == "contact"
    raise_by(robot, 0.06)
    assert bench.hangs and [seen for seen in robot.objects() if seen.box.bottom > 0.04]
