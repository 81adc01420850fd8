"""Which postures are free, given what the cameras saw and what the hand holds."""

from dataclasses import dataclass

import numpy as np

from skill2real_ros.config import Workspace
from skill2real_ros.driver import Array
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.hull import Hull, PlacedHull, clearance
from skill2real_ros.motion.kinematics import Kinematics

MARGIN = 0.02  # metres that a planned path keeps from obstacles, except near its ends


@dataclass(frozen=True)
class Space:
    kinematics: Kinematics
    body: Body
    workspace: Workspace
    jaw_width: float
    surface: float  # z of the work surface
    obstacles: Array  # (points, 3)
    held: Hull | None = None  # in the tool's frame

    def workspace_excess(self, tool: Array) -> float:
        """How far a tool pose is outside the workspace."""
        position = tool[:3, 3]
        inside = np.clip(position, self.workspace.low, self.workspace.high)
        return float(np.linalg.norm(position - inside))

    def clearance(self, joints: Array) -> float:
        """The distance to the nearest obstacle or the surface, at most MARGIN."""
        hulls: list[PlacedHull] = self.body.moving_hulls(joints, self.jaw_width)
        if self.held is not None:
            hulls.append((self.held, self.kinematics.pose(joints)))
        height = min(hull.lowest(pose) for hull, pose in hulls) - self.surface
        return min(height, clearance(hulls, self.obstacles, MARGIN))

    def touches_itself(self, joints: Array) -> bool:
        return self.body.touches_itself(joints, self.jaw_width)
