"""A brief look keeps the latest one only if nothing but the hand's own work has changed."""

import pytest

from skill2real_ros.api import Leg, Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator

SCENE = "tabletop:pick_and_place"


def loose(robot):
    return [thing for thing in robot.objects() if thing.box.length < 0.06]


@pytest.fixture(scope="module")
def world():
    cell = load_cell("tabletop")
    simulator = SuiteSimulator.of(cell, SCENE)
    simulator.depth_camera = 1.0
    yield simulator, DrivenRobot(simulator, cell)
    simulator.close()


@pytest.fixture
def put_away(world):
    """The simulator and the robot, with one part just let go in a bin, and the other two."""
    simulator, robot = world
    simulator.reset(SCENE, 0)
    bin_ = robot.locate("left bin").box
    first, *others = sorted(loose(robot), key=lambda thing: -thing.box.top)
    grasp = min(robot.grasps(first.region), key=lambda own: abs(own.depth - 0.016) + own.width)
    robot.travel([Leg(grasp.pose.raised(0.06)), Leg(grasp.pose, True, 0.4, 25.0)], grasp.opening)
    assert robot.grip(0.0).outcome == "contact"
    end = grasp.pose.at(bin_.center.with_z(grasp.pose.position.z + 0.015))
    robot.travel([Leg(grasp.pose.raised(0.08), True), Leg(end.raised(0.08)), Leg(end, True, 0.3)])
    robot.grip(grasp.opening)
    robot.move_to(end.raised(0.1), True)
    return simulator, robot, others


def position_of(simulator, point):
    """Of the nearest part, as a view that moves it."""
    model, data = simulator.scene.model, simulator.scene.data
    spots = [data.qpos[at : at + 3] for at in model.jnt_qposadr[model.jnt_type == 0]]

    def gap(spot):
        return (Vec3(*(simulator.base_from_world @ [*spot, 1])[:3]) - point).norm()

    return min(spots, key=gap)


def test_what_was_put_away_is_left_out_and_is_still_an_obstacle(put_away):
    _, robot, others = put_away
    robot.observe(brief=True)
    assert set(loose(robot)) == set(others)
    tool = robot.state().tool
    assert robot.clearance(tool.raised(-0.11), 0.0) < 0
    robot.home()
    assert len(loose(robot)) == 3


def test_a_part_that_was_nudged_meanwhile_is_found_again(put_away):
    simulator, robot, others = put_away
    position_of(simulator, others[0].box.center)[0] += 0.012
    simulator.wait(0.02)
    robot.observe(brief=True)
    moved = next(thing for thing in loose(robot) if thing.name == others[0].name)
    assert moved.region != others[0].region
    assert (moved.box.center - others[0].box.center).norm() > 0.004


def test_a_part_that_has_bounced_out_is_found(put_away):
    simulator, robot, others = put_away
    fallen = position_of(simulator, robot.state().tool.raised(-0.1).position)
    fallen[:2] += [0.14, 0.14]
    simulator.wait(0.2)
    robot.observe(brief=True)
    assert len(loose(robot)) == len(others) + 1
