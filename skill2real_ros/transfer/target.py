"""A running twin or real robot, as the tools for transfer reach it: by its standard interfaces."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import to_matrix, to_pose
from skill2real_ros.core.processes import shorten_pauses
from skill2real_ros.core.types import Pose
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.motion import following
from skill2real_ros.motion.arm import Arm, at_rest
from skill2real_ros.motion.interlock import Caution, Interlock
from skill2real_ros.motion.obstacles import obstacle_points
from skill2real_ros.motion.space import Space
from skill2real_ros.ros.drivers.controller_state import StateListener
from skill2real_ros.ros.drivers.live import LiveDriver
from skill2real_ros.ros.interfaces.operator import Operator, announce_waiting
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.ros.session import Node
from skill2real_ros.transfer import calibration, excitation, recordings
from skill2real_ros.transfer.arm_registration import ArmObservation, observe_arm

_GENTLE = 25.0  # newtons at which a motion of these tools ends
_PAUSE = 0.4  # seconds between motions
_ROOM = 0.015  # metres that they keep from what the cameras see
_DISCOVERY = 15.0
_SIGHTINGS = 12  # of one episode


class Target:
    def __init__(self, node: Node) -> None:
        shorten_pauses()
        self.node, self.operator, self.skills = node, Operator(node), SkillsClient(node)
        if self.operator.setting("target") == "sim":
            raise invalid("this stack is in lockstep; start `skill2real up twin`, or the hardware")
        announce_waiting(node, lambda line: print(line, file=sys.stderr))
        self.cell = self.operator.cell()
        self.speed: float = self.operator.setting("speed")
        self._proxy = RobotProxy(node)
        self.robot = self._proxy.robot
        self._listener = StateListener(node, self.cell.profile)
        self._driver = LiveDriver(node, self.cell, self.operator.setting("use_mock_hardware"))
        self._driver.sensors.description(_DISCOVERY)
        interlock = Interlock(Caution(live=True, speed=self.speed))
        self._arm = Arm(self._driver, self.cell, interlock, self.cell.profile.base_frame)

    def excite(self, speed: float = 1.0) -> recordings.Recording:
        """Go home, and run the motions of `excitation` under the same guards as a skill's."""
        if (mode := self.operator.setting("mode")) != "run":
            why = f"these motions go straight to the controller, which mode {mode} forbids"
            raise invalid(f"{why}; start the stack with --mode run")
        self._driver.require_health(_DISCOVERY)
        arm, start = self._arm, self._arm.kinematics.home
        motions = excitation.excitation(
            start, arm.kinematics, arm.profile.limits, min(speed, self.speed)
        )
        # A stop ends the claim for good, and robot_api stops the arm if we fall silent.
        with self._proxy.claim.held():
            self.robot.home()
            self._require_room(motions)
            if not self._listener.heard:
                why = f"nothing comes on {arm.profile.controller_state_topic}"
                raise Skill2RealError(ErrorCode.UNAVAILABLE, why)
            with self._listener.keeping() as states:
                for motion in motions:
                    time.sleep(_PAUSE)
                    if lost := self._proxy.claim.renew():
                        raise lost
                    [ending] = following.follow({arm: motion}, min(_GENTLE, self.cell.max_force))
                    if ending.outcome != "arrived":
                        why = f"a motion ended with {ending.outcome!r}; is anything near the arm?"
                        raise Skill2RealError(ErrorCode.LIMIT_EXCEEDED, why)
                time.sleep(_PAUSE)
        return self._tracking(states)

    def board_views(self, camera: str, count: int, square: float) -> list[calibration.View]:
        """From poses around the present one, to which the arm returns."""
        self.cell.with_cameras([camera])
        if not (first := self._board_view(camera, square)):
            why = f"the {camera} camera does not see the board; move the arm until it does"
            raise Skill2RealError(ErrorCode.NOT_FOUND, why)
        start, views = self.robot.state().tool, [first]
        with self._proxy.claim.held():
            for pose in calibration.poses_around(to_matrix(start), count):
                try:
                    self._move_straight(to_pose(pose, start.frame))
                except Skill2RealError as error:
                    if error.code not in (ErrorCode.UNREACHABLE, ErrorCode.NO_PATH):
                        raise
                    continue
                views += filter(None, [self._board_view(camera, square)])
            self._move_straight(start)
        return views

    def observations(self) -> list[ArmObservation]:
        """One from each camera that sees the arm, if the arm is at rest throughout."""
        found = []
        for camera in self.cell.cameras:
            before = self._driver.read()
            if not at_rest(before):
                break
            frame, after = self._driver.capture(camera), self._driver.read()
            if np.abs(after.joints - before.joints).max() < 1e-3:
                hulls = self._arm.body.moving_hulls(after.joints, after.jaw_width)
                found.append(observe_arm(camera, frame, hulls))
        return list(filter(None, found))

    @contextmanager
    def watching(self) -> Iterator[list[ArmObservation]]:
        """Observations of the arm wherever it rests during the block."""
        found: list[ArmObservation] = []
        done = threading.Event()

        def watch() -> None:
            last = np.array([np.inf])
            while not done.wait(0.05) and len(found) < _SIGHTINGS:
                with suppress(Skill2RealError):  # the task reports whatever is amiss
                    joints = self._driver.read().joints
                    if np.abs(joints - last).max() > 0.1 and (seen := self.observations()):
                        found.extend(seen)
                        last = joints

        thread = threading.Thread(target=watch, daemon=True)
        thread.start()
        try:
            yield found
        finally:
            done.set()
            thread.join(_DISCOVERY)

    def run_task(self, instruction: str) -> tuple[Outcome, float | None]:
        """How it ended, and the tracking error if the controller reports its state."""
        with self._listener.keeping() as states:
            outcome = self.skills.run_task(instruction)
        with suppress(Skill2RealError):
            return outcome, self._tracking(states).error
        return outcome, None

    def _tracking(self, states: Sequence[Any]) -> recordings.Recording:
        topic = self.cell.profile.controller_state_topic
        rows = [recordings.row_of(state, self.cell.profile, topic) for state in states]
        return recordings.checked(np.array(rows), topic)

    def _require_room(self, motions: Sequence[Trajectory]) -> None:
        arm, cell = self._arm, self.cell
        width = self._driver.read().jaw_width
        space = Space(
            arm.kinematics,
            arm.body,
            cell.workspace,
            width,
            -np.inf,
            np.empty((0, 3)),
            None,
            obstacle_points(cell),
        )
        for joints in np.vstack([motion.positions[::4] for motion in motions]):
            tool = arm.kinematics.pose(joints)
            if (
                (joints < arm.kinematics.lower).any()
                or (joints > arm.kinematics.upper).any()
                or space.stray(joints)
                or space.touches_itself(joints)
                or space.clearance(joints) < _ROOM
                or self.robot.clearance(
                    to_pose(tool, ""), min(width, arm.profile.gripper.max_width)
                )
                < _ROOM
            ):
                why = (
                    "there is no room for these motions around the home pose; clear it, or move it"
                )
                raise Skill2RealError(ErrorCode.NO_PATH, why)

    def _move_straight(self, pose: Pose) -> None:
        force = min(_GENTLE, self.cell.max_force)
        if (outcome := self.robot.move_to(pose, True, 0.5, force).outcome) != "arrived":
            why = f"a motion ended with {outcome!r}; is anything near the arm or the board?"
            raise Skill2RealError(ErrorCode.LIMIT_EXCEEDED, why)

    def _board_view(self, camera: str, square: float) -> calibration.View | None:
        time.sleep(_PAUSE / 2)
        color, intrinsics = self._driver.sensors.picture(camera, time.time(), _DISCOVERY)
        link: Array = self._arm.kinematics.pose(
            self._driver.read().joints, self.cell.profile.tool_frame
        )
        return calibration.view_of(color, intrinsics, np.zeros(5), link, square)
