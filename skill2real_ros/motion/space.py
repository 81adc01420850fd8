"""Which postures are free, given what the cameras saw and what the hand holds."""

from dataclasses import dataclass, field

import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array
from skill2real_ros.core.hull import Hull, PlacedHull, apartness, clearance
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.obstacles import KEEP_OUT

MARGIN = 0.02  # metres that a planned path keeps from obstacles, except near its ends
ARM_GAP = 0.005  # that even a straight line keeps from the other arm


def closes_in(rooms: list[float]) -> bool:
    return min(rooms) < min(0.0, rooms[0]) - 1e-4


def zone_gap(hulls: list[PlacedHull], zone: Hull) -> float:
    """Negative if they overlap. A zone is solid, so what is wholly inside it overlaps too."""
    return apartness(hulls, [(zone, np.eye(4))], MARGIN + KEEP_OUT)


@dataclass(frozen=True)
class Space:
    kinematics: Kinematics
    body: Body
    workspace: Bounds
    jaw_width: float
    surface: float  # z of the work surface
    obstacles: Array  # (points, 3)
    held: Hull | None = None  # in the tool's frame
    fixed: Array = field(default_factory=lambda: np.empty((0, 3)))  # the cell's obstacles
    other_arm: list[PlacedHull] = field(default_factory=list)
    other_load: list[PlacedHull] = field(default_factory=list)  # what that alone holds
    zones: dict[str, Hull] = field(default_factory=dict)  # that are closed, by what to call each

    def workspace_excess(self, tool: Array) -> float:
        """How far a tool pose is outside the workspace."""
        return self.workspace.excess(tool[:3, 3])

    def stray(self, joints: Array) -> float:
        """How far a posture is, with its elbow too."""
        return self.body.stray(self.workspace, joints)

    def height(self, hulls: list[PlacedHull]) -> float:
        return min(hull.lowest(pose) for hull, pose in hulls) - self.surface

    def clearance(self, joints: Array) -> float:
        """The distance to the nearest obstacle or the surface, at most MARGIN."""
        hulls = self.hulls(joints)
        seen = min(self.height(hulls), clearance(hulls, self.obstacles, MARGIN))
        if self.other_arm:
            seen = min(seen, apartness(hulls, self.other_arm + self.other_load, MARGIN))
        for zone in self.zones.values():
            seen = min(seen, zone_gap(hulls, zone) - KEEP_OUT)
        return min(seen, self.fixed_clearance(joints)) if len(self.fixed) else seen

    def fixed_clearance(self, joints: Array) -> float:
        """From the cell's obstacles, which not even a straight line may touch."""
        return clearance(self.hulls(joints), self.fixed, MARGIN + KEEP_OUT) - KEEP_OUT

    def arm_clearance(self, joints: Array) -> float:
        """Nor may it touch the other arm, though a held thing may."""
        hulls = self.body.moving_hulls(joints, self.jaw_width)
        return apartness(hulls, self.other_arm, MARGIN) - ARM_GAP

    def forbidden(self, postures: list[Array]) -> str:
        """What a run of postures meets that nothing may. It may leave what it starts too near."""
        for name, there, measure in (
            ("one of the cell's obstacles", len(self.fixed), self.fixed_clearance),
            ("the other arm", self.other_arm, self.arm_clearance),
        ):
            if there and closes_in(list(map(measure, postures))):
                return name
        return self.zone_met(postures)

    def zone_met(self, postures: list[Array]) -> str:
        for name, zone in self.zones.items():
            if closes_in([zone_gap(self.hulls(joints), zone) - KEEP_OUT for joints in postures]):
                return name
        return ""

    def hulls(self, joints: Array) -> list[PlacedHull]:
        hulls = self.body.moving_hulls(joints, self.jaw_width)
        return hulls if self.held is None else [*hulls, (self.held, self.kinematics.pose(joints))]

    def touches_itself(self, joints: Array) -> bool:
        return self.body.touches_itself(joints, self.jaw_width)
