"""Planning with MoveIt 2, in a process of its own: moveit_py holds the GIL and crashes on exit.

MoveIt only proposes a path. It is checked, timed and sent to the controller like any other.
"""

import subprocess
import sys
import time
from multiprocessing import Pipe
from typing import Any
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.description import TOOL
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.planner import checked_path, free_goals
from skill2real_ros.motion.space import Space

GROUP = "arm"
_START_UP = 60.0  # seconds
_PLANNING = 2.0
_ANSWER = 20.0
_CELL = 0.025  # metres: observed points are sent as boxes no wider than this
_PADDING = 0.01
_SUCCESS = 1


class MoveItPlanner:
    def __init__(self, urdf: str, cell: Cell) -> None:
        self._cell = cell
        kinematics = Kinematics(urdf, cell)
        self._body = Body(kinematics)
        self._parameters = _parameters(kinematics, self._body, cell)
        self._start()

    def __call__(self, space: Space, start: Array, goals: list[Array]) -> list[Array]:
        if self._process.poll() is not None:
            self._start()
        profile, why = self._cell.profile, ""
        for goal in free_goals(space, start, goals):
            request = {
                "frame": profile.base_frame,
                "joints": profile.joints,
                "start": start.tolist(),
                "goal": goal.tolist(),
                "fingers": profile.gripper.positions(space.jaw_width),
                "boxes": self._boxes(space, (start, goal)),
                "held": space.held and _box(space.held.vertices),
                "tool": TOOL,
                "touch_links": self._body.hand_links,
            }
            code, waypoints = self._ask(request, _ANSWER)
            why = f"MoveIt found no path (error code {code})"
            if code == _SUCCESS:
                if legs := checked_path(space, [start, *np.array(waypoints)[1:-1], goal]):
                    return legs
                why = "MoveIt's path would touch something, or leave the workspace"
        raise Skill2RealError(ErrorCode.NO_PATH, why)

    def close(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.wait(_ANSWER)

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-m", f"{__name__}_worker", str(theirs.fileno())]
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._ask((GROUP, self._parameters), _START_UP)

    def _ask(self, request: Any, seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        try:
            self._pipe.send(request)
            while not self._pipe.poll(0.02):
                raise_if_cancelled()
                if time.monotonic() > deadline:
                    raise TimeoutError(f"no answer in {seconds:g} s")
            answer = self._pipe.recv()
            if isinstance(answer, str):
                raise ChildProcessError(answer)
            return answer
        except BaseException as error:
            self.close()  # a late answer must not be taken for the next request's
            if isinstance(error, EOFError | OSError):
                why = f"MoveIt failed: {str(error) or 'its process ended'}"
                raise Skill2RealError(ErrorCode.UNAVAILABLE, why) from None
            raise

    def _boxes(self, space: Space, ends: tuple[Array, Array]) -> list[list[float]]:
        """MoveIt refuses an end that touches anything, so what is near the ends is left out."""
        points = space.obstacles
        for hull, pose in (placed for end in ends for placed in space.hulls(end)):
            points = points[hull.distances(pose, points, 2 * _CELL) >= 2 * _CELL]
        cells = np.floor(points / _CELL).astype(int)
        _, owners = np.unique(cells @ [1 << 40, 1 << 20, 1], return_inverse=True)
        order = np.argsort(owners)
        groups = np.split(points[order], np.flatnonzero(np.diff(owners[order])) + 1)
        boxes = [_box(group, _PADDING) for group in groups if len(group)]
        boxes += [_box(np.array([b.low, b.high])) for b in self._cell.obstacles.values()]
        boxes += [_box(zone.vertices) for zone in space.zones.values()]
        low, high, top = space.workspace.low, space.workspace.high, space.surface - 0.003
        return [*boxes, _box(np.array([[*low[:2], top - 0.02], [*high[:2], top]]))]


def _box(points: Array, padding: float = 0.0) -> list[float]:
    """Its middle and its size."""
    low, high = points.min(axis=0) - padding, points.max(axis=0) + padding
    return [*((low + high) / 2).tolist(), *(high - low).tolist()]


def _parameters(kinematics: Kinematics, body: Body, cell: Cell) -> dict[str, Any]:
    """It needs no clock, joint states or IK plug-in: both ends of a request are joint positions."""
    srdf = Element("robot", name=fromstring(kinematics.urdf).attrib["name"])
    group = SubElement(srdf, "group", name=GROUP)
    for joint in cell.profile.joints:
        SubElement(group, "joint", name=joint)
    for a, b in sorted(body.neighbours):
        SubElement(srdf, "disable_collisions", link1=a, link2=b, reason="Adjacent")
    ranges = zip(
        cell.profile.joints, kinematics.lower.tolist(), kinematics.upper.tolist(), strict=True
    )
    limits = {
        joint: {"has_position_limits": True, "min_position": low, "max_position": high}
        for joint, low, high in ranges
    }
    return {
        "robot_description": kinematics.urdf,
        "robot_description_semantic": tostring(srdf, encoding="unicode"),
        "robot_description_planning": {"joint_limits": limits},
        "planning_scene_monitor_options": {
            "robot_description": "robot_description",
            "wait_for_initial_state_timeout": 0.0,
        },
        "planning_pipelines": {"pipeline_names": ["ompl"]},
        "ompl": {
            "planning_plugins": ["ompl_interface/OMPLPlanner"],
            "request_adapters": ["default_planning_request_adapters/ValidateWorkspaceBounds"],
            "response_adapters": ["default_planning_response_adapters/ValidateSolution"],
            GROUP: {"longest_valid_segment_fraction": 0.001},
        },
        "plan_request_params": {
            "planning_pipeline": "ompl",
            "planner_id": "",
            "planning_time": _PLANNING,
            "planning_attempts": 1,
            "max_velocity_scaling_factor": 1.0,
            "max_acceleration_scaling_factor": 1.0,
        },
    }
