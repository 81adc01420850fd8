"""The robot API, in process and through the nodes."""

import math

import numpy as np
from helpers import BASKET, CABINET, refused

from skill2real_ros.api import ErrorCode, Pose, Quaternion, Vec3
from skill2real_ros.core.geometry import separation, to_matrix

DOWN = Quaternion(1.0, 0.0, 0.0, 0.0)
NAN = math.nan


def at(x, y, z, frame=""):
    return Pose(Vec3(x, y, z), DOWN, frame)


def test_bad_input_gives_a_specific_error_and_no_motion(rig):
    rig.world.reset(BASKET, 0, 0, 0)
    robot, here = rig.robot, at(0.45, 0.0, 0.3)
    unturned = Pose(here.position, Quaternion(0, 0, 0, 0))
    before = robot.state()
    soup = robot.locate("alphabet soup")
    for code, cause, call in [
        (ErrorCode.UNKNOWN_OBJECT, "mean 'ketchup'", lambda: robot.locate("ketchap")),
        (ErrorCode.UNKNOWN_OBJECT, "Known", lambda: robot.locate("")),
        (ErrorCode.NOT_FOUND, "no milk in view", lambda: robot.locate("milk")),
        (ErrorCode.NOT_FOUND, "no opening", lambda: robot.opening(soup.region)),
        (ErrorCode.UNREACHABLE, "outside the workspace", lambda: robot.move_to(at(2, 0, 0.3))),
        (ErrorCode.UNREACHABLE, "no posture", lambda: robot.move_to(at(0.95, 0.4, 0.6))),
        (ErrorCode.UNREACHABLE, "line", lambda: robot.move_along([here, at(0.95, 0.4, 0.6)])),
        (ErrorCode.NO_PATH, "would hit", lambda: robot.move_to(at(0.45, 0.0, -0.03))),
        (ErrorCode.INVALID_ARGUMENT, "finite", lambda: robot.move_to(at(NAN, 0, 0.3))),
        (ErrorCode.INVALID_ARGUMENT, "unit", lambda: robot.move_to(unturned)),
        (ErrorCode.INVALID_ARGUMENT, "speed", lambda: robot.move_to(here, speed=NAN)),
        (ErrorCode.INVALID_ARGUMENT, "force", lambda: robot.move_to(here, max_force=1e4)),
        (ErrorCode.INVALID_ARGUMENT, "width", lambda: robot.grip(NAN)),
        (ErrorCode.INVALID_ARGUMENT, "zero", lambda: robot.move_until(Vec3(0, 0, 0), 0.1)),
        (ErrorCode.INVALID_ARGUMENT, "poses", lambda: robot.move_along([])),
        (ErrorCode.UNKNOWN_FRAME, "base_link", lambda: robot.move_to(at(0.4, 0, 0.3, "map"))),
        (ErrorCode.UNKNOWN_ARM, "left", lambda: robot.home(arm="left")),
        (ErrorCode.UNKNOWN_CAMERA, "wrist", lambda: robot.observe(["ceiling"])),
        (ErrorCode.UNKNOWN_REGION, "region", lambda: robot.grasps(10**9)),
    ]:
        with refused(code, cause):
            call()
    assert robot.state() == before  # time included: the simulator was never stepped


def test_case_7_commanding_the_observed_pose_moves_nothing(rig):
    rig.world.reset(BASKET, 0, 0, 0)
    seen = rig.robot.state().tool
    for straight in (False, True):
        motion = rig.robot.move_to(seen, straight)
        distance, angle = separation(to_matrix(seen), to_matrix(motion.state.tool))
        assert motion.outcome == "arrived"
        assert distance < 0.001 and angle < math.radians(1)


def test_a_pose_may_be_given_in_the_tool_frame(rig):
    rig.world.reset(BASKET, 0, 0, 0)
    start = rig.robot.state().tool
    ahead = Pose(Vec3(0, 0, 0.05), Quaternion(0, 0, 0, 1), "tool")
    moved = rig.robot.move_to(ahead, straight=True).state.tool.position - start.position
    assert (moved - start.orientation.rotate(ahead.position)).norm() < 0.002


def test_a_guarded_move_stops_on_the_table_and_relaxes(rig):
    rig.world.reset(BASKET, 0, 0, 0)
    robot = rig.robot
    assert robot.move_to(at(0.45, -0.03, 0.07)).outcome == "arrived"
    assert robot.move_until(Vec3(0, 0, -1), 0.02).outcome == "arrived"
    touch = robot.move_until(Vec3(0, 0, -1), 0.08, speed=0.04)
    assert touch.outcome == "contact"
    assert 0.015 < touch.state.tool.position.z < 0.035
    assert touch.state.force.norm() < 10
    assert robot.move_to(touch.state.tool.raised(0.05), straight=True).outcome == "arrived"
    assert rig.world.finish(False)[0].peak_force < 80


def test_opens_a_drawer_and_meets_its_end_stop_gently(rig):
    rig.world.reset(CABINET, 0, 0, 0)
    robot, outward = rig.robot, Vec3(0, 1, 0)
    cabinet = robot.locate("cabinet").box
    before_handle = (cabinet.center + outward * (cabinet.width / 2 + 0.05)).with_z(
        cabinet.top - 0.04
    )
    robot.grip(0.04)
    sideways = DOWN.turned(Vec3(1, 0, 0), -1.3)
    assert robot.move_to(Pose(before_handle, sideways)).outcome == "arrived"
    assert robot.move_until(outward * -1, 0.1).outcome == "contact"
    robot.move_until(outward, 0.006, force=50)
    hold = robot.grip(0.0)
    assert hold.outcome == "contact"
    pulled = hold.state.tool.at(hold.state.tool.position + outward * 0.155)
    robot.move_to(pulled, straight=True, speed=0.3, max_force=100)
    robot.grip(0.04)
    robot.move_to(pulled.at(pulled.position + outward * 0.04), straight=True)
    robot.grip(0.0)
    robot.observe()
    assert robot.move_until(outward * -1, 0.25, force=40, speed=0.4).outcome == "contact"
    assert (robot.state().tool.position - hold.state.tool.position).norm() < 0.03
    evidence = rig.world.finish(False)[0]
    assert any(all(moment.met) for moment in evidence.moments) and evidence.peak_force < 120


def test_a_planned_move_goes_around_what_a_guarded_line_hits(simulator, robot):
    def touched_on_the_way(straight):
        simulator.reset(BASKET, 0)
        basket = robot.locate("basket").box.center
        assert robot.move_to(at(basket.x - 0.19, basket.y, 0.09)).outcome == "arrived"
        robot.move_to(at(basket.x + 0.19, basket.y, 0.09), straight, max_force=20.0)
        moments = simulator.finish()[0].moments
        return {n for m in moments for n, thing in m.bodies.items() if "@hand" in thing.touching}

    assert touched_on_the_way(straight=True) == {"basket_1"}
    assert touched_on_the_way(straight=False) == set()


def test_the_planner_lifts_a_held_thing_clear(simulator, robot):
    """With an empty hand this move could be direct. The bottle hangs low enough to hit."""
    simulator.reset(BASKET, 0)
    basket = robot.locate("basket").box.center
    grasps = robot.grasps(robot.locate("ketchup").region)
    grasp = min(grasps, key=lambda grasp: abs(grasp.depth - 0.024) + abs(grasp.pose.orientation.y))
    robot.move_to(grasp.pose.raised(0.08))
    robot.move_to(grasp.pose, straight=True, speed=0.3)
    assert robot.grip(0.0).outcome == "contact"
    robot.move_to(grasp.pose.raised(0.06), straight=True)
    for x in (basket.x - 0.17, basket.x + 0.17):
        assert robot.move_to(grasp.pose.at(Vec3(x, basket.y, 0.21))).outcome == "arrived"
    bottle = [moment.bodies["ketchup_1"] for moment in simulator.finish()[0].moments]
    assert bottle[-1].gripped
    assert not any("basket_1" in state.touching for state in bottle)


def test_home_returns_to_the_cells_pose(simulator, robot, cell):
    simulator.reset(BASKET, 0)
    robot.move_to(at(0.5, -0.2, 0.35))
    assert np.allclose(robot.home().state.joints, cell.profile.home, atol=0.01)
