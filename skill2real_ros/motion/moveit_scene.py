"""What MoveIt is told of the robot and of its surroundings.

MoveIt knows only whether things touch. Its paths graze whatever they pass, and it refuses an end
that touches anything. So everything is sent swollen by a margin, less where an end is near.
"""

from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import numpy as np
from scipy.spatial import ConvexHull

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, to_pose
from skill2real_ros.core.hull import Hull, PlacedHull, apartness
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.description import TOOL
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.obstacles import KEEP_OUT, obstacle_hulls
from skill2real_ros.motion.planner import SEARCH_RANGE
from skill2real_ros.motion.space import Space

GROUP = "arm"
_PLANNING = 2.0  # seconds for one attempt
_VOXEL = 0.02  # metres: the observed points in each are sent as one ball
_PLAY = 0.004  # left around the robot at each end, so that it can move at all
_TABLE = 0.1  # thick


def request(space: Space, cell: Cell, start: Array, goal: Array, margin: float) -> dict[str, Any]:
    """The whole problem, as plain data for the worker."""
    ends = [hull for end in (start, goal) for hull in _carried(space, end)]
    low, high = space.workspace.low, space.workspace.high
    table = np.array([[*low[:2], space.surface - _TABLE], [*high[:2], space.surface]])
    barred = [*(hull for hull, _ in obstacle_hulls(cell)), *space.zones.values()]
    boxes = [_box(hull.vertices, margin + 2 * KEEP_OUT, ends) for hull in barred]
    boxes += [_box(table, margin, ends)] if np.isfinite(space.surface) else []
    # A residual puts the frame of all poses a little away from the robot's own base.
    origin = to_pose(inverse(space.kinematics.base), "")
    return {
        "frame": cell.profile.base_frame,
        "position": asdict(origin.position),
        "orientation": asdict(origin.orientation),
        "joints": cell.profile.joints,
        "start": start.tolist(),
        "goal": goal.tolist(),
        # It knows nothing of the workspace, and would search the whole of each joint's range.
        "middles": ((start + goal) / 2).tolist(),
        "spreads": (np.abs(goal - start) / 2 + SEARCH_RANGE).tolist(),
        "fingers": cell.profile.gripper.positions(space.jaw_width),
        "boxes": [box for box in boxes if box],
        "balls": _balls(space.obstacles, margin, ends).tolist(),
        "held": space.held and _mesh(space.held),
        "tool": TOOL,
        "touch_links": space.body.hand_links,
    }


def _carried(space: Space, joints: Array) -> list[PlacedHull]:
    """What MoveIt checks against the world: all that a joint moves."""
    held = [(space.held, space.kinematics.pose(joints))] if space.held else []
    return space.body.jointed_hulls(joints, space.jaw_width) + held


def _balls(points: Array, margin: float, ends: list[PlacedHull]) -> Array:
    """Rows of a centre and a radius."""
    voxels = np.floor(points / _VOXEL).astype(int) @ [1 << 40, 1 << 20, 1]
    _, owners, counts = np.unique(voxels, return_inverse=True, return_counts=True)
    centres, radii = np.zeros((len(counts), 3)), np.zeros(len(counts))
    np.add.at(centres, owners, points / counts[owners, None])
    np.maximum.at(radii, owners, np.linalg.norm(points - centres[owners], axis=1) + margin)
    for hull, pose in ends:
        radii = np.minimum(radii, hull.distances(pose, centres, margin + 2 * _VOXEL) - _PLAY)
    return np.column_stack([centres, radii])[radii > 0]


def _box(points: Array, margin: float, ends: list[PlacedHull]) -> list[float]:
    """The middle and the size of one around them. Nothing, if an end is deep inside."""
    for padding in np.arange(margin, -2 * _VOXEL, -_PLAY / 2):
        low, high = points.min(axis=0) - padding, points.max(axis=0) + padding
        if (high <= low).any():
            break
        solid = Hull(np.array(list(product(*zip(low, high, strict=True)))))
        if apartness(ends, [(solid, np.eye(4))], _PLAY) >= _PLAY:
            return [*((low + high) / 2).tolist(), *(high - low).tolist()]
    return []


def _mesh(held: Hull) -> dict[str, Any]:
    """A box around it would touch things that it does not. QJ lets a flat thing through."""
    faces = ConvexHull(held.vertices, qhull_options="QJ").simplices
    return {"vertices": held.vertices.tolist(), "triangles": faces.tolist()}


def parameters(kinematics: Kinematics, cell: Cell) -> dict[str, Any]:
    """It needs no clock, joint states or IK plug-in: both ends of a request are joint positions."""
    robot = fromstring(kinematics.urdf)
    # MoveIt reads a mesh only by a well-formed URL, and plans on without one that it cannot read.
    for mesh in robot.iterfind("link/collision/geometry/mesh"):
        if "://" not in (path := mesh.attrib["filename"].removeprefix("file://")):
            mesh.set("filename", Path(path).absolute().as_uri())
    srdf = Element("robot", name=robot.attrib["name"])
    group = SubElement(srdf, "group", name=GROUP)
    for joint in cell.profile.joints:
        SubElement(group, "joint", name=joint)
    for a, b in sorted(Body(kinematics).neighbours):
        SubElement(srdf, "disable_collisions", link1=a, link2=b, reason="Adjacent")
    ranges = zip(
        cell.profile.joints, kinematics.lower.tolist(), kinematics.upper.tolist(), strict=True
    )
    limits = {
        joint: {"has_position_limits": True, "min_position": low, "max_position": high}
        for joint, low, high in ranges
    }
    return {
        "robot_description": tostring(robot, encoding="unicode"),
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
