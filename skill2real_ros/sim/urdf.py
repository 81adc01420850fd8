"""A URDF of the simulated robot, generated from the compiled MuJoCo model."""

import math
import warnings
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from skill2real_ros.config import FingerJoint, Profile
from skill2real_ros.core.driver import Array
from skill2real_ros.sim.hulls import hull_file
from skill2real_ros.sim.robots.model import Arm
from skill2real_ros.sim.visuals import visual_file

_FINGER_SPEED = 0.2  # m/s
_MOST_SHAPES = 8  # of a link; more are merged into one


def generate_urdf(model: mujoco.MjModel, arm: Arm, profile: Profile, visuals: bool = False) -> str:
    """Links carry the convex shapes that MuJoCo collides. Meshes go to the user's cache."""
    base = model.body(arm.base).id
    robot = Element("robot", name="simulated_arm")
    links = {base: profile.base_frame}
    # A stock arm's base stands on its pedestal, outside any workspace.
    _add_link(robot, profile.base_frame, _shapes(model, base) if profile.model else [])
    listed = dict(zip(arm.fingers, profile.gripper.joints.items(), strict=False))
    names = dict(zip(arm.joints, profile.joints, strict=True))
    senses = {}  # a vendor may count a finger's joint the other way
    for own, (name, theirs) in listed.items():
        travels = (joint.open - joint.closed for joint in (arm.fingers[own], theirs))
        names[own], senses[own] = name, float(np.sign(math.prod(travels)))

    for index in range(base + 1, model.nbody):
        body = model.body(index)
        parent = int(body.parentid[0])
        if parent not in links or not body.name.startswith(arm.prefixes):
            continue
        name = links[index] = body.name.partition("_")[2]
        _add_link(robot, name, _shapes(model, index))
        turn = _rotation(body.quat)
        if not body.jntnum[0]:
            _add_joint(robot, links[parent], name, body.pos, turn)
            continue
        moving, pivot = model.joint(body.jntadr[0]), name
        if moving.pos.any():  # a URDF's joint lies at the origin of its link
            _add_link(robot, pivot := f"{name}_pivot", [])
            _add_joint(robot, pivot, name, -moving.pos, Rotation.identity())
        joint = _add_joint(robot, links[parent], pivot, body.pos + turn.apply(moving.pos), turn)
        own = names.get(moving.name, moving.name.partition("_")[2])
        _make_movable(joint, own, moving, senses.get(moving.name, 1.0), profile)
        if moving.name not in names:
            _make_mimic(joint, arm.fingers[moving.name], *next(iter(listed.values())))

    for index, name in links.items() if visuals else ():
        if file := visual_file(model, index):
            _add_mesh(robot.findall(f"link[@name='{name}']")[0], "visual", file.as_uri())

    extras = [(links[model.body(arm.hand).id], profile.tool_frame, arm.hand_from_tool)]
    extras += [(profile.base_frame, name, pose) for name, pose in arm.frames.items()]
    for parent_link, name, pose in extras:
        if name not in links.values():
            _add_link(robot, name, [])
            _add_joint(robot, parent_link, name, pose[:3, 3], Rotation.from_matrix(pose[:3, :3]))
    indent(robot)
    return tostring(robot, encoding="unicode")


def _add_link(robot: Element, name: str, shapes: list[Array]) -> None:
    link = SubElement(robot, "link", name=name)
    for vertices in shapes:
        _add_mesh(link, "collision", f"file://{hull_file(vertices)}")


def _add_mesh(link: Element, role: str, uri: str) -> None:
    SubElement(SubElement(SubElement(link, role), "geometry"), "mesh", filename=uri)


def _add_joint(robot: Element, parent: str, child: str, at: ArrayLike, turn: Rotation) -> Element:
    joint = SubElement(robot, "joint", name=f"{child}_mount", type="fixed")
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    with warnings.catch_warnings(action="ignore"):  # at gimbal lock any equivalent angles do
        SubElement(joint, "origin", xyz=_numbers(at), rpy=_numbers(turn.as_euler("xyz")))
    return joint


def _make_movable(joint: Element, name: str, source: Any, sense: float, profile: Profile) -> None:
    slides = source.type[0] == mujoco.mjtJoint.mjJNT_SLIDE
    turns = "revolute" if source.range.any() else "continuous"
    joint.attrib.update(name=name, type="prismatic" if slides else turns)
    SubElement(joint, "axis", xyz=_numbers(source.axis * sense))
    lower, upper = map(str, sorted(source.range * sense))
    speeds = dict(zip(profile.joints, profile.limits.joint_speeds, strict=True))
    speed = str(speeds.get(name, _FINGER_SPEED))
    SubElement(joint, "limit", lower=lower, upper=upper, velocity=speed, effort="0")


def _make_mimic(joint: Element, own: FingerJoint, leader: str, led: FingerJoint) -> None:
    ratio = (own.open - own.closed) / (led.open - led.closed)
    offset = own.closed - ratio * led.closed
    SubElement(joint, "mimic", joint=leader, multiplier=str(ratio), offset=str(offset))


def _shapes(model: mujoco.MjModel, body: int) -> list[Array]:
    """Vertices of each shape that collides. A link that has none still shows in depth images."""
    geoms = np.flatnonzero(model.geom_bodyid == body).tolist()
    solid = [geom for geom in geoms if model.geom_contype[geom] or model.geom_conaffinity[geom]]
    groups = [[geom] for geom in solid] if 0 < len(solid) <= _MOST_SHAPES else [solid or geoms]
    return [np.vstack([_vertices(model, geom) for geom in group]) for group in groups if group]


def _vertices(model: mujoco.MjModel, geom: int) -> Array:
    if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH:
        first, size = (
            table[model.geom_dataid[geom]] for table in (model.mesh_vertadr, model.mesh_vertnum)
        )
        local = model.mesh_vert[first : first + size]
    else:
        local = np.array(list(product((-1, 1), repeat=3))) * model.geom_aabb[geom, 3:]
    return (_rotation(model.geom_quat[geom]).apply(local) + model.geom_pos[geom]).round(6)


def _rotation(wxyz: ArrayLike) -> Rotation:
    return Rotation.from_quat(np.roll(wxyz, -1))


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{value:.9f}" for value in np.round(np.ravel(values), 9) + 0.0)
