"""How a fixture looks, as a depth camera that is carried round it would find."""

from copy import copy
from itertools import product

import mujoco
import numpy as np
from scipy.linalg import null_space

from skill2real_ros.config.job import Fixture
from skill2real_ros.config.places import BODY
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import inverse, rigid, thin, transform
from skill2real_ros.perception.recognition.dinov2 import SIDE
from skill2real_ros.perception.registration.shapes import Looks, Shape, ShapeSpec
from skill2real_ros.perception.teaching.lesson import Lesson, View
from skill2real_ros.suites.jobs.fixtures import Mechanism

_SIDES = np.array([*np.eye(3), *-np.eye(3), *product((-0.577, 0.577), repeat=3)])
_RAYS = 110  # across a view
_SPACING = 0.003  # metres between points, or more on a large link
_STEP = 0.005  # by which a link's farthest point differs from look to look
_LOOKS = (33, 200)
_FEWEST = 20  # points above the table, that make a link


def fixture_lesson(name: str, fixture: Fixture, mechanism: Mechanism) -> Lesson:
    """Its body and its loose links, each link in a series of looks. No handle or axis is taught."""
    model = copy(mechanism.model)
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    colors = np.where(model.geom_matid[:, None] < 0, model.geom_rgba, _material_colors(model))
    shown = (model.geom_group < 3) & (colors[:, 3] > 0) & (model.geom_type > 1)
    if not shown.any():
        raise invalid_file(fixture.model, "none of its shapes is drawn, so no camera can see it")
    welds, names, points = model.body_weldid, {0: BODY}, {}
    looks: dict[str, Looks] = {}
    for weld in np.unique(welds).tolist():
        own = _scanned(model, data, shown & (welds[model.geom_bodyid] == weld))
        parent = names[welds[model.body_parentid[weld]]]
        is_seen = (own[:, 2] > 0.008).sum() >= _FEWEST
        names[weld] = f"link {len(looks) + 1}" if weld and is_seen else parent
        if is_seen:
            points[names[weld]] = own
        if is_seen and weld:
            looks[names[weld]] = _looks(mechanism, weld, own, parent)
    if not points:
        raise invalid_file(fixture.model, "nothing of it stands 8 mm above the table")
    stand = np.array([*fixture.at, fixture.yaw, *fixture.scatter])
    shape = Shape(name, ShapeSpec(surfaces="", fixed=True), points, looks=looks, stand=stand)
    _, geoms = _view(model, data, shown, _SIDES[7], SIDE)
    picture = np.where(geoms[:, None] < 0, 0, colors[geoms].clip([0, 0, 0, 1], 1) * 255)
    *sides, height = np.ptp(np.vstack([*points.values()]), axis=0).tolist()
    size = (max(sides), min(sides), height)
    view = View([], [picture.astype(np.uint8).reshape(SIDE, SIDE, 4)], size, np.sort([size]))
    return Lesson(name, [view], fixture.synonyms, shape=shape)


def _material_colors(model: mujoco.MjModel) -> Array:
    return model.mat_rgba[model.geom_matid] if model.nmat else model.geom_rgba


def _scanned(model: mujoco.MjModel, data: mujoco.MjData, geoms: Array) -> Array:
    if not geoms.any():
        return np.empty((0, 3))
    points = np.vstack([_view(model, data, geoms, side, _RAYS)[0] for side in _SIDES])
    return thin(points, max(_SPACING, np.ptp(points, axis=0).max() / 90)) if len(points) else points


def _view(
    model: mujoco.MjModel, data: mujoco.MjData, geoms: Array, side: Array, across: int
) -> tuple[Array, Array]:
    """The points that rays from one side strike on some shapes, and each ray's shape or -1."""
    middles, radii = data.geom_xpos[geoms], model.geom_rbound[geoms, None]
    low, high = (middles - radii).min(axis=0), (middles + radii).max(axis=0)
    middle = (low + high) / 2
    radius = (np.linalg.norm(middles - middle, axis=1) + radii[:, 0]).max()
    eye, ticks = middle + 10 * radius * side, np.linspace(-radius, radius, across)
    rays = middle + np.array([*product(ticks, ticks)]) @ null_space(side[None]).T - eye
    model.geom_group[:] = ~geoms
    struck, reach = np.zeros(len(rays), np.int32), np.zeros(len(rays))
    groups = np.array([1, 0, 0, 0, 0, 0], np.uint8)
    mujoco.mj_multiRay(
        model, data, eye, rays.ravel(), groups, 1, -1, struck, reach, len(rays), mujoco.mjMAXVAL
    )
    return (eye + rays * reach[:, None])[struck >= 0], struck


def _looks(mechanism: Mechanism, body: int, points: Array, parent: str) -> Looks:
    model, joint = mechanism.model, int(mechanism.model.body_jntadr[body])
    data, usual = mujoco.MjData(model), model.qpos0[joint]
    low, high = [*mechanism.joints.values()][joint]
    if not np.isfinite(low):
        low, high = usual + np.array([-1, 1]) * (np.pi if model.jnt_type[joint] == 3 else 0.3)

    def pose(position: float) -> Array:
        data.qpos[joint] = position
        mujoco.mj_kinematics(model, data)
        return rigid(data.xmat[body], data.xpos[body])

    nudged = transform(pose(usual + (high - low) / 100) @ (undone := inverse(pose(usual))), points)
    count = np.clip(100 * np.linalg.norm(nudged - points, axis=1).max() / _STEP, *_LOOKS)
    places = np.array([pose(position) @ undone for position in np.linspace(low, high, int(count))])
    return Looks(places, float(np.clip((usual - low) / (high - low), 0, 1)), parent)
