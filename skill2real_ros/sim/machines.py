"""The simulated arms and hands that stand in for a profile."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from skill2real_ros.config import Cell, FingerJoint, Profile
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import rigid


@dataclass(frozen=True)
class Machine:
    """Names are MuJoCo's, less a prefix. Its joints take the profile's names, in order."""

    robot: str  # as robosuite knows it
    fingers: Mapping[str, FingerJoint]
    pads: Mapping[str, int]  # the two bodies that grip, and the sign of their y that is outward
    tool_depth: float  # from the hand's body to the profile's `tool_frame`
    frames: Mapping[str, Array] = field(default_factory=dict)  # the vendor's, fixed to the base


def _fingers(**positions: tuple[float, float]) -> dict[str, FingerJoint]:
    return {n: FingerJoint(closed=a, open=b) for n, (a, b) in positions.items()}


_CURLED = 0.7929  # radians of a shut Robotiq
PANDA = Machine(
    "Panda",
    _fingers(finger_joint1=(0.0, 0.04), finger_joint2=(0.0, -0.04)),
    {"leftfinger": 1, "rightfinger": -1},
    tool_depth=0.097,
)
PANDA_WIPER = Machine("Panda", {}, {}, tool_depth=0.03)
UR5E = Machine(
    "UR5e",
    _fingers(
        finger_joint=(_CURLED, 0.0),
        right_outer_knuckle_joint=(_CURLED, 0.0),
        left_inner_knuckle_joint=(_CURLED, 0.0),
        right_inner_knuckle_joint=(_CURLED, 0.0),
        left_inner_finger_joint=(-_CURLED, 0.0),
        right_inner_finger_joint=(-_CURLED, 0.0),
    ),
    {"left_inner_finger": 1, "right_inner_finger": 1},
    tool_depth=0.0,
    frames={"base": rigid(np.diag([-1.0, -1.0, 1.0]), np.zeros(3))},
)


def simulated(cell: Cell) -> Cell:
    """The same cell, if the simulator can stand in for it."""
    for arm in cell.arms:
        machine_of(arm.profile)
    links = [cell.profile.base_frame, cell.profile.tool_frame, *machine_of(cell.profile).frames]
    for name, camera in cell.cameras.items():
        if camera.mount and camera.mount.link not in links:
            why = f"to be simulated, the {name} camera must be mounted on {' or '.join(links)}"
            raise invalid_file("the cell", why)
    return cell


def machine_of(profile: Profile) -> Machine:
    machine = {"panda": PANDA, "panda_wiper": PANDA_WIPER, "ur5e": UR5E}.get(profile.simulated_as)
    if not machine:
        raise invalid_file(
            "the robot's profile", "it has no simulated_as, so it cannot be simulated"
        )
    wanted = (6 if machine is UR5E else 7, len(machine.fingers))
    if (len(profile.joints), len(profile.gripper.joints)) != wanted:
        why = "to be simulated as {}, it needs {} joints and {} in the gripper"
        raise invalid_file("the robot's profile", why.format(profile.simulated_as, *wanted))
    return machine
