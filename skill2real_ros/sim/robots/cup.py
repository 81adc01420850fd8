"""A suction cup on a slim stem, in place of a built-in arm's gripper."""

import tempfile
from dataclasses import replace
from functools import cache
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from skill2real_ros.config.profile import ToolOffset
from skill2real_ros.config.suction import Suction
from skill2real_ros.core.files import invalid_file, sha256
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.sim.robots.stock import StockRobot

_PADS = 8  # around the ring, on which a part bears once the lip has given way
_MOUNT = 0.03  # metres across and high, of the block on the flange
_SHORTEST = 0.06
_SOLID = {"group": "0", "contype": "0", "conaffinity": "1"}
_RUBBER = {"priority": "1", "friction": "0.6", "solref": "0.004 1", "solimp": "0.99 0.999 0.001"}
_UNFELT = {"group": "1", "contype": "0", "conaffinity": "0"}


def with_cup(robot: StockRobot, suction: Suction, tool_offset: ToolOffset) -> StockRobot:
    tip = from_offset(tool_offset.xyz, tool_offset.rpy)
    tip[2, 3] += robot.tool_depth
    if (length := float(tip[:3, 3] @ tip[:3, 2])) < _SHORTEST:
        why = f"a simulated cup must reach {_SHORTEST:g} m from the flange; check tool_offset"
        raise invalid_file("the robot's profile", why)
    shape = (*_pose(tip), length, suction.diameter / 2, suction.stroke)
    name = f"Cup{sha256(repr(shape))[:8]}"

    def register() -> None:
        robot.register()
        _register(name, *shape)

    return replace(robot, gripper=name, fingers={}, pads={}, register=register)


def _pose(tip: np.ndarray) -> tuple[str, str]:
    return _words(tip[:3, 3]), _words(Rotation.from_matrix(tip[:3, :3]).as_quat(scalar_first=True))


def _model(pos: str, quat: str, length: float, radius: float, stroke: float) -> Element:
    """The lip is seen and planned around, and touches nothing: it gives way to what it meets."""
    model = Element("mujoco", model="cup")
    root = SubElement(SubElement(model, "worldbody"), "body", name="cup")
    SubElement(root, "site", name="ft_frame", group="5")
    SubElement(root, "inertial", pos="0 0 0.04", mass="0.3", diaginertia="1e-3 1e-3 1e-3")
    tip = SubElement(root, "body", name="eef", pos=pos, quat=quat)
    for name in ("grip_site", "grip_site_cylinder", "ee", "ee_x", "ee_y", "ee_z"):
        SubElement(tip, "site", name=name, group="5")
    pad = radius / 5
    lip, face, stem = (SubElement(tip, "body", name=name) for name in ("lip", "face", "stem"))
    _cylinder(lip, radius, 0, stroke + pad, _UNFELT, ".1 .1 .1 1")
    _cylinder(face, radius, stroke + 2 * pad, stroke + 4 * pad, _SOLID)
    for angle in np.arange(_PADS) * 2 * np.pi / _PADS:
        at = _words([4 * pad * np.cos(angle), 4 * pad * np.sin(angle), -stroke - pad])
        SubElement(face, "geom", _SOLID | _RUBBER, type="sphere", size=str(pad), pos=at)
    for kind in (_SOLID, _UNFELT):
        _cylinder(stem, min(0.007, radius), stroke + 4 * pad, length - _MOUNT, kind)
        _cylinder(stem, _MOUNT, length - _MOUNT, length, kind)
    _cylinder(face, radius, stroke + pad, stroke + 4 * pad, _UNFELT, ".1 .1 .1 1")
    sensors = SubElement(model, "sensor")
    SubElement(sensors, "force", name="force_ee", site="ft_frame")
    SubElement(sensors, "torque", name="torque_ee", site="ft_frame")
    return model


def _cylinder(
    body: Element,
    radius: float,
    near: float,
    far: float,
    kind: dict[str, str],
    rgba: str = ".6 .6 .62 1",
) -> None:
    """Between two distances behind the lip."""
    size, pos = _words([radius, (far - near) / 2]), _words([0, 0, -(far + near) / 2])
    SubElement(body, "geom", kind, type="cylinder", size=size, pos=pos, rgba=rgba, mass="0.002")


@cache
def _register(name: str, pos: str, quat: str, length: float, radius: float, stroke: float) -> None:
    from robosuite.models import grippers

    class Cup(grippers.GripperModel):
        dof = 0
        init_qpos = np.zeros(0)

        def __init__(self, idn: int = 0) -> None:
            with tempfile.NamedTemporaryFile(suffix=".xml") as file:
                ElementTree(_model(pos, quat, length, radius, stroke)).write(file.name)
                super().__init__(file.name, idn)

    grippers.GRIPPER_MAPPING[name] = Cup


def _words(values: ArrayLike) -> str:
    return " ".join(f"{value:.6f}" for value in np.ravel(values))
