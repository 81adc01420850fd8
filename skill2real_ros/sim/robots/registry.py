"""Which simulated robot stands in for a profile."""

from functools import lru_cache
from pathlib import Path

from skill2real_ros.config import Cell, Profile
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file
from skill2real_ros.sim.robots.cup import with_cup
from skill2real_ros.sim.robots.described import DescribedRobot
from skill2real_ros.sim.robots.model import RobotModel
from skill2real_ros.sim.robots.panda import PANDA, PANDA_WIPER
from skill2real_ros.sim.robots.ur5e import UR5E

STOCK = {"panda": PANDA, "panda_wiper": PANDA_WIPER, "ur5e": UR5E}  # by `simulated_as`


def robot_model(profile: Profile) -> RobotModel:
    if profile.model:
        files = map(Path, (profile.model, profile.gripper.model))
        saved = tuple(file.stat().st_mtime_ns for file in files if file.is_file())
        return _described(profile.model_dump_json(), saved)
    if not (name := profile.simulated_as):
        why = "it has no model and no simulated_as, so it cannot be simulated"
        raise invalid_file("the robot's profile", why)
    if name not in STOCK:
        raise unknown_name(ErrorCode.INVALID_FILE, "simulated_as", name, STOCK)
    robot = STOCK[name]
    if profile.suction:
        robot = with_cup(robot, profile.suction, profile.tool_offset)
    wanted = (robot.joints, len(robot.fingers))
    if (len(profile.joints), len(profile.gripper.joints)) != wanted:
        why = "to be simulated as {}, it needs {} joints and {} in the gripper"
        raise invalid_file("the robot's profile", why.format(name, *wanted))
    return robot


def simulated(cell: Cell) -> Cell:
    """The same cell, if the simulator can stand in for it."""
    first, *_ = [robot_model(arm.profile) for arm in cell.arms]
    links = [cell.profile.base_frame, cell.profile.tool_frame, *first.frames]
    for name, camera in cell.cameras.items():
        if camera.mount and camera.mount.link not in links:
            why = f"to be simulated, the {name} camera must be mounted on {' or '.join(links)}"
            raise invalid_file("the cell", why)
    return cell


@lru_cache(4)
def _described(profile: str, saved: tuple[int, ...]) -> DescribedRobot:
    """Reading a model takes half a second, so it is kept until its files are `saved` again."""
    return DescribedRobot(Profile.model_validate_json(profile))
