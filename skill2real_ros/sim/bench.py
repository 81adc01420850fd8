"""A bare table with one arm, and perhaps a calibration board. These scenes have no task."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import SubElement

import cv2
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.perception import charuco
from skill2real_ros.sim.machines import UR5E, Machine
from skill2real_ros.sim.scene import SimScene, building
from skill2real_ros.sim.tasks import Task

_HEIGHT = 0.912  # of the arm's base, and so of this table
_ON_TABLE = (0.52, 0.0, 0.001)  # in the base frame
_FROM_HAND = (0.15, 0.0, -0.13)  # along the base's axes, with the arm at home
_LEAN = 0.6  # radians by which a held board faces away from the arm


class BenchScene(SimScene):
    def __init__(self, name: str, machine: Machine) -> None:
        self._name = name
        with building(), tempfile.TemporaryDirectory() as folder:
            texture = Path(folder, "board.png")
            cv2.imwrite(str(texture), cv2.cvtColor(charuco.picture(64), cv2.COLOR_GRAY2BGR))
            super().__init__(_environment(name, machine, texture), [machine])

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        model, data = self.model, self.data
        self._env.reset()
        for joint, position in zip(self.limbs[0].joints, home, strict=True):
            data.joint(joint).qpos[0] = position
        mujoco.mj_forward(model, data)
        if self._name == "empty":
            return
        shape, held = model.geom("board"), self._name == "board_in_hand"
        parent = data.body(shape.bodyid[0])
        at = parent.xpos + _FROM_HAND if held else data.body(self.base_body).xpos + _ON_TABLE
        back = Rotation.from_quat(parent.xquat, scalar_first=True).inv()
        turn = Rotation.from_euler("zy", [np.pi / 2, _LEAN * held])
        shape.pos, shape.quat = (
            back.apply(at - parent.xpos),
            (back * turn).as_quat(scalar_first=True),
        )
        shape.sameframe = 0
        mujoco.mj_forward(model, data)

    def goals(self) -> list[tuple[list[str], bool]]:
        return []

    def success(self) -> bool:
        return False


def _environment(name: str, machine: Machine, texture: Path) -> Any:
    from robosuite.environments.manipulation.single_arm_env import SingleArmEnv
    from robosuite.models.arenas import TableArena
    from robosuite.models.tasks import ManipulationTask

    class Bench(SingleArmEnv):
        def _load_model(self) -> None:
            super()._load_model()
            robot = self.robots[0].robot_model
            robot.set_base_xpos(robot.base_xpos_offset["table"](0.8))
            self.model = ManipulationTask(TableArena(table_offset=(0, 0, _HEIGHT)), [robot])
            if name != "empty":
                hand = self.model.worldbody.find(f".//body[@name='{SimScene.hand_body}']")
                _add_board(
                    self.model.asset, hand if "hand" in name else self.model.worldbody, texture
                )

    return Bench(
        robots="MountedUR5e" if machine is UR5E else machine.robot,
        gripper_types="default" if machine.fingers else "WipingGripper",
        use_camera_obs=False,
        has_offscreen_renderer=False,
        hard_reset=False,
    )


def _add_board(assets: Any, body: Any, texture: Path) -> None:
    SubElement(assets, "texture", name="board", type="2d", file=str(texture))
    SubElement(assets, "material", name="board", texture="board", specular="0", rgba=".8 .8 .8 1")
    across, down = ((count / 2 + charuco.MARGIN) * charuco.SQUARE for count in charuco.SQUARES)
    unfelt = {"contype": "0", "conaffinity": "0", "group": "1", "mass": "0"}
    size = f"{across} {down} 0.0005"
    SubElement(body, "geom", unfelt, name="board", type="box", size=size, material="board")
