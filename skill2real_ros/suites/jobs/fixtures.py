"""A fixture's URDF or MJCF, as bodies to stand on a job's table."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file, read_text, sha256
from skill2real_ros.sim.robots.model_file import blaming, read_model

_LONGEST = (0.01, 2.0)  # metres that a fixture may measure
_MOST_JOINTS = 20
_SHAPES = {2: "sphere", 3: "capsule", 4: "ellipsoid", 5: "cylinder", 6: "box", 7: "mesh"}
_JOINTS = {2: "slide", 3: "hinge"}
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_OVERLAP = 0.001  # metres
# With MuJoCo's usual soft friction, a sash or a lid sinks by 1 cm/s however stiff it is made.
_HOLDING = {"solimpfriction": "0.9999 0.9999 0.001"}
_SEEN = {"contype": "0", "conaffinity": "0", "group": "1"}


@dataclass(frozen=True, eq=False)
class Mechanism:
    """Its origin is on the table."""

    model: mujoco.MjModel

    @cached_property
    def joints(self) -> dict[str, tuple[float, float]]:
        """The range of each, in the model's order."""
        own = map(self.model.joint, range(self.model.njnt))
        return {
            j.name or f"joint{j.id}": tuple(j.range.tolist()) if j.limited[0] else (-np.inf, np.inf)
            for j in own
        }

    @cached_property
    def swept(self) -> Array:
        """The lower and upper corner of all that it covers as its joints move."""
        ends = np.nan_to_num(list(self.joints.values()), posinf=np.pi, neginf=-np.pi).reshape(-1, 2)
        poses = np.linspace(ends[:, 0], ends[:, 1], 7)
        corners = np.vstack([self.corners(pose) for pose in (self.model.qpos0, *poses)])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @cached_property
    def sha256(self) -> str:
        root = Element("mujoco")
        self.add_to(root, root, "")
        return sha256(repr([(e.tag, e.attrib) for e in root.iter()]))

    @cached_property
    def _masks(self) -> dict[int, dict[str, str]]:
        """By link, its collision bits. The lowest is for the arm and the parts.

        A latch can bar a door. But a link passes through the one that carries it, and through any
        that it overlaps as modelled: a door usually overlaps its frame.
        """
        model, data = self.model, mujoco.MjData(self.model)
        mujoco.mj_forward(model, data)
        welds, bits = model.body_weldid, np.unique(model.body_weldid).tolist()
        links = welds[model.geom_bodyid]
        apart = {(weld, welds[model.body_parentid[weld]]) for weld in bits}
        apart |= {tuple(links[c.geom]) for c in data.contact if c.dist < -_OVERLAP}
        meet = (model.geom_contype[:, None] & model.geom_conaffinity) > 0
        pairs = {tuple(pair) for pair in links[np.argwhere(meet | meet.T)]}
        pairs = {(a, b) for a, b in pairs if a != b and not {(a, b), (b, a)} & apart}
        return {
            link: {
                "contype": str(1 | 2 << number),
                "conaffinity": str(sum(2 << bits.index(b) for a, b in pairs if a == link)),
            }
            for number, link in enumerate(bits)
        }

    def corners(self, positions: ArrayLike) -> Array:
        """Of the boxes around its shapes."""
        model, data = self.model, mujoco.MjData(self.model)
        data.qpos = positions
        mujoco.mj_kinematics(model, data)
        local = model.geom_aabb[:, None, :3] + _CORNERS * model.geom_aabb[:, None, 3:]
        placed = local @ data.geom_xmat.reshape(-1, 3, 3).swapaxes(1, 2) + data.geom_xpos[:, None]
        return placed[np.isin(model.geom_type, list(_SHAPES))].reshape(-1, 3)

    def add_to(self, root: Element, assets: Element, name: str) -> None:
        """Its joints are called NAME_0, NAME_1 and so on."""
        model, bodies = self.model, [root]
        for body in map(model.body, range(1, model.nbody)):
            bodies.append(SubElement(bodies[body.parentid[0]], "body", _pose(body)))
            if lift := model.body_gravcomp[body.id]:
                bodies[-1].set("gravcomp", words(lift))
            mass = {"mass": words(body.mass), "diaginertia": words(body.inertia)}
            SubElement(bodies[-1], "inertial", mass, pos=words(body.ipos), quat=words(body.iquat))
        for joint in map(model.joint, range(model.njnt)):
            keys = ("pos", "axis", "range", "damping", "frictionloss", "stiffness", "armature")
            own = {key: words(getattr(joint, key)) for key in keys}
            own |= {"ref": words(joint.qpos0), "springref": words(joint.qpos_spring)}
            own |= {"type": _JOINTS[joint.type[0]], "limited": str(bool(joint.limited[0])).lower()}
            own |= _HOLDING if joint.frictionloss[0] else {}
            SubElement(bodies[joint.bodyid[0]], "joint", own, name=f"{name}_{joint.id}")
        for geom in map(model.geom, np.flatnonzero(np.isin(model.geom_type, list(_SHAPES)))):
            shape = _pose(geom) | {"type": _SHAPES[geom.type[0]], "mass": "0"}
            if shape["type"] == "mesh":
                shape["mesh"] = f"{name}_{geom.id}"
                SubElement(assets, "mesh", _mesh(model, geom.dataid[0]), name=shape["mesh"])
            else:
                shape["size"] = words(geom.size)
            color = model.mat_rgba[geom.matid[0]] if geom.matid[0] >= 0 else geom.rgba
            body = bodies[geom.bodyid[0]]
            if geom.contype[0] or geom.conaffinity[0]:
                masks = self._masks[model.body_weldid[geom.bodyid[0]]]
                SubElement(body, "geom", shape | masks, group="0", friction=words(geom.friction))
            if geom.group[0] < 3 and color[3] > 0:  # as MuJoCo's own viewer shows
                SubElement(body, "geom", shape | _SEEN, rgba=words([*color[:3], 1]))


def read_mechanism(path: Path) -> Mechanism:
    try:
        return _mechanism(path.resolve(), path.stat().st_mtime_ns)
    except OSError as error:
        raise invalid_file(path, str(error.strerror)) from None


def words(numbers: ArrayLike) -> str:
    """As MJCF has them."""
    return " ".join(f"{number:.6g}" for number in np.ravel(numbers))


@lru_cache(maxsize=64)
def _mechanism(path: Path, _changed: int) -> Mechanism:
    spec, mimics = read_model(path, set())
    with blaming(path):
        model = spec.compile()
        _color_links(model, fromstring(read_text(path, path.stat().st_size)))
    if mimics or not set(model.jnt_type) <= set(_JOINTS) or model.njnt > _MOST_JOINTS:
        joints = f"up to {_MOST_JOINTS} sliding or turning joints, none of which follows another"
        raise invalid_file(path, f"a fixture is fixed to the table, and has {joints}")
    if not np.isin(model.geom_type, list(_SHAPES)).any():
        raise invalid_file(path, "it has no shapes; in a URDF, only <collision> shapes count")
    mechanism = Mechanism(model)
    longest = np.ptp(mechanism.corners(model.qpos0), axis=0).max()
    if not _LONGEST[0] <= longest <= _LONGEST[1]:
        limits = "fixtures measure {} to {} m".format(*_LONGEST)
        raise invalid_file(path, f"it is {longest:.3g} m long, and {limits}")
    return mechanism


def _color_links(model: mujoco.MjModel, robot: Element) -> None:
    """A URDF's collision shapes take the colours of their link's visuals, in order."""
    named = {m.get("name"): c for m in robot.iter("material") for c in m.iterfind("color")}
    for link in robot.iterfind("link"):
        own = link.findall("visual/material")
        colors = [next(m.iterfind("color"), named.get(m.get("name"))) for m in own]
        body = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, link.get("name", ""))
        for index, geom in enumerate(np.flatnonzero(model.geom_bodyid == body) if colors else ()):
            if (color := colors[min(index, len(colors) - 1)]) is not None:
                model.geom_rgba[geom] = np.array(color.get("rgba", "").split(), float)


def _pose(element: mujoco.MjsBody) -> dict[str, str]:
    return {"pos": words(element.pos), "quat": words(element.quat)}


def _mesh(model: mujoco.MjModel, index: int) -> dict[str, str]:
    vertices = model.mesh_vert[model.mesh_vertadr[index] :][: model.mesh_vertnum[index]]
    faces = model.mesh_face[model.mesh_faceadr[index] :][: model.mesh_facenum[index]]
    numbers = " ".join(map(str, range(faces.size)))  # shared vertices would be shaded round
    return {"vertex": words(vertices[faces]), "face": numbers, "inertia": "convex"}
