"""Which simulated robot stands in for a profile."""

from skill2real_ros.config import Cell, Profile
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file
from skill2real_ros.sim.robots.model import RobotModel
from skill2real_ros.sim.robots.panda import PANDA, PANDA_WIPER
from skill2real_ros.sim.robots.ur5e import UR5E

STOCK = {"panda": PANDA, "panda_wiper": PANDA_WIPER, "ur5e": UR5E}  # by `simulated_as`


def robot_model(profile: Profile) -> RobotModel:
    if not (name := profile.simulated_as):
        raise invalid_file(
            "the robot's profile", "it has no simulated_as, so it cannot be simulated"
        )
    if name not in STOCK:
        raise unknown_name(ErrorCode.INVALID_FILE, "simulated_as", name, STOCK)
    wanted = (STOCK[name].joints, len(STOCK[name].fingers))
    if (len(profile.joints), len(profile.gripper.joints)) != wanted:
        why = "to be simulated as {}, it needs {} joints and {} in the gripper"
        raise invalid_file("the robot's profile", why.format(name, *wanted))
    return STOCK[name]


def simulated(cell: Cell) -> Cell:
    """The same cell, if the simulator can stand in for it."""
    first, *_ = [robot_model(arm.profile) for arm in cell.arms]
    links = [cell.profile.base_frame, cell.profile.tool_frame, *first.frames]
    for name, camera in cell.cameras.items():
        if camera.mount and camera.mount.link not in links:
            why = f"to be simulated, the {name} camera must be mounted on {' or '.join(links)}"
            raise invalid_file("the cell", why)
    return cell
