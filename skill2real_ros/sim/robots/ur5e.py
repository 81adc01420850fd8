"""A UR5e with a Robotiq 2F-85, from robosuite's models."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, parse

import numpy as np

from skill2real_ros.core.geometry import rigid
from skill2real_ros.sim.robots.stock import StockRobot

_COUPLING = 0.011  # metres between the flange and the gripper
_MASS = 0.75  # kilograms of the gripper's body
_TORQUE = 4.0  # N m at the knuckle: 40 N between the pads, of the real one's 20 to 235
_SPEED = 1.4  # rad/s, which closes the jaws at its 150 mm/s
_CURLED = 0.7929  # radians, when it is shut
_FINGERS = {
    "finger_joint": (_CURLED, 0.0),
    "right_outer_knuckle_joint": (_CURLED, 0.0),
    "left_inner_knuckle_joint": (_CURLED, 0.0),
    "right_inner_knuckle_joint": (_CURLED, 0.0),
    "left_inner_finger_joint": (-_CURLED, 0.0),
    "right_inner_finger_joint": (-_CURLED, 0.0),
}


def _rebuild(model: Element) -> None:
    [body] = model.findall("worldbody/body")
    body.attrib.update(pos=f"0 0 {_COUPLING}", quat="1 0 0 1")  # the jaws close along tool0's x
    body.findall("inertial")[0].attrib.update(mass=str(_MASS), pos="0 0 0.04")
    for part in [*model.findall("tendon"), *model.findall("actuator")]:
        model.remove(part)
    ratios = {name: np.sign(closed) for name, (closed, _) in _FINGERS.items()}
    knuckle, *followers = ratios
    for joint in body.iter("joint"):
        damping = _TORQUE / _SPEED if joint.get("name") == knuckle else 0.0
        joint.attrib.update(armature="0.02", damping=str(damping), range="-0.85 0.85")
    linkage = SubElement(model, "equality")
    for name in followers:
        law = f"0 {ratios[name]} 0 0 0"
        stiff = {"solref": "0.004 1", "solimp": "0.99 0.999 0.001"}
        SubElement(linkage, "joint", stiff, joint1=name, joint2=knuckle, polycoef=law)
    motor = {"kp": "200", "forcelimited": "true", "forcerange": f"{-_TORQUE} {_TORQUE}"}
    SubElement(SubElement(model, "actuator"), "position", motor, name="knuckle", joint=knuckle)
    for shape in body.iterfind(".//geom[@group='0']"):
        shape.attrib.update(contype="0", conaffinity="1")  # the links overlap one another
        if shape.get("type") == "box":  # rubber, as on the Panda's pads
            shape.attrib.update(friction="2 0.05 0.0001", solref="0.01 0.5", condim="4")


@cache
def _register() -> None:
    from libero.libero.envs.robots import MountedPanda, OnTheGroundPanda
    from robosuite.models import grippers
    from robosuite.models.robots.manipulators import UR5e
    from robosuite.robots import ROBOT_CLASS_MAPPING, SingleArm
    from robosuite.utils.mjcf_utils import xml_path_completion

    class Robotiq(grippers.GripperModel):
        """robosuite's fingers hang on soft tendons. These stay parallel, as the vendor's do."""

        dof = 1
        init_qpos = np.zeros(len(_FINGERS))

        def __init__(self, idn: int = 0) -> None:
            source = Path(xml_path_completion("grippers/robotiq_gripper_85.xml"))
            tree = parse(source)
            for mesh in tree.iterfind("asset/mesh"):
                mesh.set("file", str(source.parent / mesh.attrib["file"]))
            _rebuild(tree.getroot())
            with tempfile.NamedTemporaryFile(suffix=".xml") as file:
                tree.write(file.name)
                super().__init__(file.name, idn)

    class _UR5e(UR5e):
        default_gripper = Robotiq.__name__

        def __init__(self, idn: int = 0) -> None:
            super().__init__(idn)
            for camera in self.worldbody.iterfind(f".//camera[@name='robot{idn}_eye_in_hand']"):
                camera.attrib.update(pos="0 -0.065 0.045", quat="0 1 0 0")  # beside the gripper

    class MountedUR5e(_UR5e):
        base_xpos_offset: Any = MountedPanda.base_xpos_offset

    class OnTheGroundUR5e(_UR5e):
        default_mount = None
        base_xpos_offset: Any = OnTheGroundPanda.base_xpos_offset

    ROBOT_CLASS_MAPPING.update(MountedUR5e=SingleArm, OnTheGroundUR5e=SingleArm)
    grippers.GRIPPER_MAPPING[Robotiq.__name__] = Robotiq


UR5E = StockRobot(
    name="MountedUR5e",
    libero_name="UR5e",
    joints=6,
    fingers=_FINGERS,
    pads={"left_inner_finger": 1, "right_inner_finger": 1},
    tool_depth=0.0,
    frames={"base": rigid(np.diag([-1.0, -1.0, 1.0]), np.zeros(3))},
    register=_register,
)
