"""A URDF or MJCF file as bodies, joints and shapes. Whatever drives or senses them is dropped."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

import mujoco
import numpy as np

from skill2real_ros.core.files import invalid_file, read_text
from skill2real_ros.motion.description import mimics
from skill2real_ros.sim.hulls import hull_file

_MAX_BYTES = 20_000_000
Mimics = dict[str, tuple[str, float, float]]  # for a joint: its leader, a multiplier and an offset


class ModelFile(NamedTuple):
    spec: mujoco.MjSpec
    mimics: Mimics


def read_model(path: Path, frames: set[str]) -> ModelFile:
    """A site that is named in `frames` becomes a body."""
    text = read_text(path, _MAX_BYTES)
    if "<xacro:" in text:
        raise invalid_file(path, "it is a xacro file; give the URDF that `xacro` makes of it")
    with blaming(path):
        root = fromstring(text)
        if root.tag == "robot":
            spec, followers = mujoco.MjSpec.from_string(_for_mujoco(root, path)), mimics(text)
        elif root.tag == "mujoco":
            spec = mujoco.MjSpec.from_file(str(path))
            followers = _couplings(spec)
        else:
            raise invalid_file(path, f"it is neither URDF nor MJCF, but <{root.tag}>")
        unused = spec.sensors, spec.actuators, spec.equalities, spec.tendons, spec.pairs
        for elements in (spec.keys, *unused, spec.excludes, spec.cameras, spec.lights):
            for element in elements:
                spec.delete(element)
        compiler = spec.compiler
        compiler.fusestatic, compiler.balanceinertia = False, True
        compiler.boundmass, compiler.boundinertia = 1e-3, 1e-6  # for links that give none
        for index, body in enumerate(spec.bodies):
            body.name = body.name or f"unnamed{index}"
        model = spec.compile()
    for site in spec.sites:
        if site.name in frames and not spec.body(site.name):
            own = model.site(site.name)
            site.parent.add_body(name=site.name, pos=own.pos, quat=own.quat)
    return ModelFile(spec, followers)


@contextmanager
def blaming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (ParseError, ValueError) as error:
        raise invalid_file(path, f"cannot be simulated: {' '.join(str(error).split())}") from None


def _couplings(spec: mujoco.MjSpec) -> Mimics:
    found = {}
    for law in spec.equalities:
        if law.type == mujoco.mjtEq.mjEQ_JOINT and law.name2 and law.data[1]:
            offset, multiplier = map(float, law.data[:2])
            found[law.name1] = law.name2, multiplier, offset
            found.setdefault(law.name2, (law.name1, 1 / multiplier, -offset / multiplier))
    return found


def _for_mujoco(robot: Element, path: Path) -> str:
    """With only its collision shapes: MuJoCo reads few of the formats that visuals come in."""
    for parent in (robot, *robot.findall("link")):
        for unused in [child for child in parent if child.tag in ("visual", "material", "mujoco")]:
            parent.remove(unused)
    for mesh in robot.iterfind("link/collision/geometry/mesh"):
        mesh.attrib = {"filename": str(_hull(mesh, path))}
    SubElement(SubElement(robot, "mujoco"), "compiler", strippath="false")
    return tostring(robot, encoding="unicode")


def _hull(mesh: Element, urdf: Path) -> Path:
    import trimesh  # slow to import

    file = _find(mesh.get("filename", ""), urdf)
    if file.suffix.lower() not in (".stl", ".obj"):
        raise invalid_file(urdf, f"a collision mesh is an STL or OBJ file, and {file.name} is not")
    scale = np.array(mesh.get("scale", "1").split(), float)
    try:
        return hull_file((trimesh.load_mesh(file).vertices * scale).round(6))
    except Exception as error:  # trimesh's readers and Qhull have errors of their own
        raise invalid_file(file, "cannot be read as a solid mesh") from error


def _find(uri: str, urdf: Path) -> Path:
    """A package is sought around the URDF, and then among those that are sourced."""
    folders = [urdf.parent]
    if uri.startswith("package://"):
        sourced = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
        folders = [*urdf.parents, *(Path(prefix, "share") for prefix in sourced if prefix)]
    name = uri.removeprefix("package://").removeprefix("file://")
    for file in (folder / name for folder in folders):
        if file.is_file():
            return file
    raise invalid_file(urdf, f"cannot find the mesh {uri}")
