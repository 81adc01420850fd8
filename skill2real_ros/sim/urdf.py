"""A URDF of the simulated robot, generated from the compiled MuJoCo model."""

import io
import warnings
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import mujoco
import numpy as np
import platformdirs
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from skill2real_ros.config import Profile
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.sim.robots.model import Arm

_FINGER_SPEED = 0.2  # m/s
_MOST_SHAPES = 8  # of a link; more are merged into one


def generate_urdf(model: mujoco.MjModel, arm: Arm, profile: Profile) -> str:
    """Links carry the convex shapes that MuJoCo collides. Meshes go to the user's cache."""
    base = model.body(arm.base).id
    robot = Element("robot", name="simulated_arm")
    links = {base: profile.base_frame}
    SubElement(robot, "link", name=profile.base_frame)
    fingers, prefixes = arm.fingers, arm.prefixes
    names = dict(
        zip([*arm.joints, *fingers], [*profile.joints, *profile.gripper.joints], strict=True)
    )
    senses = {  # a vendor may count a finger's joint the other way
        name: float(np.sign((own.open - own.closed) * (theirs.open - theirs.closed)))
        for (name, own), theirs in zip(
            fingers.items(), profile.gripper.joints.values(), strict=True
        )
    }

    for index in range(base + 1, model.nbody):
        body = model.body(index)
        parent = int(body.parentid[0])
        if parent not in links or not body.name.startswith(prefixes):
            continue
        name = links[index] = body.name.partition("_")[2]
        link = SubElement(robot, "link", name=name)
        for vertices in _shapes(model, index):
            for role in ("visual", "collision"):
                geometry = SubElement(SubElement(link, role), "geometry")
                SubElement(geometry, "mesh", filename=f"file://{_hull_file(vertices)}")
        joint = _add_joint(robot, links[parent], name, body.pos, _rotation(body.quat))
        if body.jntnum[0]:
            moving = model.joint(body.jntadr[0])
            _make_movable(joint, names[moving.name], moving, senses.get(moving.name, 1.0), profile)

    extras = [(links[model.body(arm.hand).id], profile.tool_frame, arm.hand_from_tool)]
    extras += [(profile.base_frame, name, pose) for name, pose in arm.frames.items()]
    for parent_link, name, pose in extras:
        SubElement(robot, "link", name=name)
        _add_joint(robot, parent_link, name, pose[:3, 3], Rotation.from_matrix(pose[:3, :3]))
    indent(robot)
    return tostring(robot, encoding="unicode")


def _add_joint(robot: Element, parent: str, child: str, at: ArrayLike, turn: Rotation) -> Element:
    joint = SubElement(robot, "joint", name=f"{child}_mount", type="fixed")
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    with warnings.catch_warnings(action="ignore"):  # at gimbal lock any equivalent angles do
        SubElement(joint, "origin", xyz=_numbers(at), rpy=_numbers(turn.as_euler("xyz")))
    return joint


def _make_movable(joint: Element, name: str, source: Any, sense: float, profile: Profile) -> None:
    slides = source.type[0] == mujoco.mjtJoint.mjJNT_SLIDE
    joint.attrib.update(name=name, type="prismatic" if slides else "revolute")
    SubElement(joint, "axis", xyz=_numbers(source.axis * sense))
    lower, upper = map(str, sorted(source.range * sense))
    speeds = dict(zip(profile.joints, profile.limits.joint_speeds, strict=True))
    speed = str(speeds.get(name, _FINGER_SPEED))
    SubElement(joint, "limit", lower=lower, upper=upper, velocity=speed, effort="0")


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


def _hull_file(vertices: Array) -> Path:
    folder = platformdirs.user_cache_path("skill2real") / "meshes"
    path = folder / f"{sha256(vertices.tobytes())[:16]}.obj"
    if not path.exists():
        hull = ConvexHull(vertices)
        used, faces = np.unique(hull.simplices, return_inverse=True)
        faces = faces.reshape(-1, 3)
        a, b, c = vertices[hull.simplices].transpose(1, 0, 2)
        inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
        faces[inward] = faces[inward, ::-1]
        text = io.StringIO()
        np.savetxt(text, vertices[used], fmt="v %.6f %.6f %.6f")
        np.savetxt(text, faces + 1, fmt="f %d %d %d")
        write_whole(path, text.getvalue().encode())
    return path


def _rotation(wxyz: ArrayLike) -> Rotation:
    return Rotation.from_quat(np.roll(wxyz, -1))


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{value:.9f}" for value in np.round(np.ravel(values), 9) + 0.0)
