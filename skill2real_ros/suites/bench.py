"""A bare table with one arm, and perhaps a calibration board. These scenes have no task."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import cv2
import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.perception import charuco
from skill2real_ros.sim.robots.model import BASE_HEIGHT, RobotModel, Setting
from skill2real_ros.sim.robots.stock import table_arena
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites.suite import Suite

_BASE = (-0.56, 0.0)  # from the middle of the table
_ON_TABLE = (0.52, 0.0, 0.001)  # in the base frame
_FROM_HAND = (0.15, 0.0, -0.13)  # along the base's axes, with the arm at home
_LEAN = 0.6  # radians by which a held board faces away from the arm


class BenchTask(Task):
    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> SimScene:
        return BenchScene(self.path.name, robots[0])

    def lacks(self, tools: Sequence[str]) -> str:
        return "" if len(tools) == 1 else "one arm"


class BenchSuite(Suite):
    names = ("bench",)

    def load(self, task: str) -> Task:
        name = self.task_name(task)
        return BenchTask(f"bench:{name}", Path(name), "", "nothing", f"bench:{name}")

    def task_names(self) -> list[str]:
        return ["empty", "board_in_hand", "board_on_table"]


class BenchScene(SimScene):
    def __init__(self, name: str, robot: RobotModel) -> None:
        self._name = name
        setting = Setting(table_arena(table_offset=(0, 0, BASE_HEIGHT)), _BASE)
        with tempfile.TemporaryDirectory() as folder:
            texture = Path(folder, "board.png")
            cv2.imwrite(str(texture), cv2.cvtColor(charuco.picture(64), cv2.COLOR_GRAY2BGR))
            if name != "empty":
                holder = setting.hand if name == "board_in_hand" else setting.world
                _add_board(setting.assets, holder, texture)
            super().__init__(robot.compile(setting))

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        super().reset(task, state, placement, home)
        model, data = self.model, self.data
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


def _add_board(assets: Element, body: Element, texture: Path) -> None:
    SubElement(assets, "texture", name="board", type="2d", file=str(texture))
    SubElement(assets, "material", name="board", texture="board", specular="0", rgba=".8 .8 .8 1")
    across, down = ((count / 2 + charuco.MARGIN) * charuco.SQUARE for count in charuco.SQUARES)
    unfelt = {"contype": "0", "conaffinity": "0", "group": "1", "mass": "0"}
    size = f"{across} {down} 0.0005"
    SubElement(body, "geom", unfelt, name="board", type="box", size=size, material="board")
