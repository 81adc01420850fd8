"""The robot's shape, from the collision elements of its URDF."""

from itertools import combinations, product
from typing import Any

import coal
import numpy as np
import pinocchio as pin

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import inverse
from skill2real_ros.core.hull import Hull, PlacedHull
from skill2real_ros.motion.description import TOOL
from skill2real_ros.motion.kinematics import Kinematics

_ELBOW_ROOM = 0.25  # metres beyond its place at home, on a side where that is out of the workspace
_LOWER_ARM = 4  # joints from the elbow to the tool


class Body:
    def __init__(self, kinematics: Kinematics) -> None:
        self._kinematics = kinematics
        model, urdf = kinematics.model, kinematics.urdf
        try:
            self._geometry = pin.buildGeomFromUrdfString(model, urdf, pin.GeometryType.COLLISION)
        except ValueError as error:
            why = f"{error} Source the workspace that has the robot's description."
            raise invalid_file("robot_description", why) from None
        parts = self._geometry.geometryObjects
        for part in parts:
            if isinstance(part.geometry, coal.BVHModelBase):
                part.geometry.buildConvexRepresentation(False)
                part.geometry = part.geometry.convex
        self._hulls = [Hull(_vertices(part.geometry)) for part in parts]

        last_joint = model.frames[kinematics.link_index(TOOL)].parentJoint
        joints = [part.parentJoint for part in parts]
        self._carriers = joints
        self._placements = np.reshape([part.placement.homogeneous for part in parts], (-1, 4, 4))
        self._hand = [i for i, joint in enumerate(joints) if last_joint in model.supports[joint]]
        # The base and the shoulder stay over the mounting, which may be level with the table.
        self._moving = [i for i, joint in enumerate(joints) if joint > 1]
        self._jointed = [i for i, joint in enumerate(joints) if joint > 0]
        self._upper_arm = [i for i in self._moving if joints[i] <= last_joint - _LOWER_ARM]
        self._at_home = self._upper_arm_extent(kinematics.home)

        links = [model.frames[part.parentFrame].name for part in parts]
        self.hand_links = sorted({links[i] for i in self._hand})
        self.neighbours: set[tuple[str, str]] = set()  # links that may touch
        for a, b in combinations(range(len(parts)), 2):
            if abs(min(joints[a], last_joint) - min(joints[b], last_joint)) > 2:
                self._geometry.addCollisionPair(pin.CollisionPair(a, b))
            elif links[a] != links[b]:
                self.neighbours.add((links[a], links[b]))
        self._scratch = self._geometry.createData()

    def hulls(self, joints: Array, jaw_width: float) -> list[PlacedHull]:
        return self._placed(joints, jaw_width, list(range(len(self._hulls))))

    def moving_hulls(self, joints: Array, jaw_width: float) -> list[PlacedHull]:
        return self._placed(joints, jaw_width, self._moving)

    def jointed_hulls(self, joints: Array, jaw_width: float) -> list[PlacedHull]:
        """With the shoulder, which only turns on the spot."""
        return self._placed(joints, jaw_width, self._jointed)

    def hand_hulls(self, jaw_width: float) -> list[PlacedHull]:
        """What is rigid with the tool, placed in the tool's frame."""
        home = self._kinematics.home
        tool_from_base = inverse(self._kinematics.pose(home))
        placed = self._placed(home, jaw_width, self._hand)
        return [(hull, tool_from_base @ pose) for hull, pose in placed]

    def stray(self, workspace: Bounds, joints: Array) -> float:
        """How far the tool's point or the elbow is out of bounds. The rest lies between them."""
        beyond = [workspace.excess(self._kinematics.pose(joints)[:3, 3])]
        axes = (*self._upper_arm_extent(joints), *self._at_home, workspace.low, workspace.high)
        for low, high, home_low, home_high, least, most in zip(*axes, strict=True):
            beyond.append((home_low - _ELBOW_ROOM if home_low < least else least) - low)
            beyond.append(high - (home_high + _ELBOW_ROOM if home_high > most else most))
        return max(beyond)

    def touches_itself(self, joints: Array, jaw_width: float) -> bool:
        kinematics = self._kinematics
        configuration = kinematics.configuration(joints, jaw_width)
        return pin.computeCollisions(
            kinematics.model, kinematics.data, self._geometry, self._scratch, configuration, True
        )

    def _upper_arm_extent(self, joints: Array) -> tuple[list[float], list[float]]:
        if not (placed := self._placed(joints, 0.0, self._upper_arm)):
            return [np.inf] * 3, [-np.inf] * 3
        points = np.concatenate([hull.corners(pose) for hull, pose in placed], axis=1)
        return points.min(axis=1).tolist(), points.max(axis=1).tolist()

    def _placed(self, joints: Array, jaw_width: float, indices: list[int]) -> list[PlacedHull]:
        kinematics, data = self._kinematics, self._kinematics.data
        pin.forwardKinematics(kinematics.model, data, kinematics.configuration(joints, jaw_width))
        frames = data.oMi
        carriers = np.array([frames[self._carriers[i]].homogeneous for i in indices])
        poses = kinematics.in_base(carriers.reshape(-1, 4, 4) @ self._placements.take(indices, 0))
        return [(self._hulls[i], pose) for i, pose in zip(indices, poses, strict=True)]


def _vertices(shape: Any) -> Array:
    """A mesh's vertices, or the corners of the box around a primitive."""
    if isinstance(shape, coal.ConvexBase):
        return np.array(shape.points())
    shape.computeLocalAABB()
    bounds = shape.aabb_local
    return np.array(list(product(*zip(bounds.min_, bounds.max_, strict=True))))
