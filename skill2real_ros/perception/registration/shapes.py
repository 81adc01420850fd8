"""Taught shapes: an object's surface, the joints of its moving links, and its named parts."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skill2real_ros.config.places import BODY
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.files import Schema
from skill2real_ros.core.geometry import Triple, rigid, thin, to_array, to_pose, to_vec3, transform
from skill2real_ros.core.types import ObjectPose, Part, Seat, Vec3
from skill2real_ros.perception.measurement import OBSTACLE_SPACING, bounding_box, from_above
from skill2real_ros.perception.registration.rims import Rim

_CELL, _MOST_CELLS = 0.003, 128  # metres, and cells along a side


class Joint(Schema):
    """At 0 the link is shut or off. It opens along `axis`, or about it through `pivot`."""

    kind: Literal["slide", "hinge"]
    axis: Triple
    pivot: Triple = (0.0, 0.0, 0.0)
    travel: PositiveFloat  # metres or radians

    def moved(self, position: float) -> Array:
        if self.kind == "slide":
            return rigid(np.eye(3), np.multiply(self.axis, position))
        turn = Rotation.from_rotvec(np.multiply(self.axis, position)).as_matrix()
        return rigid(turn, self.pivot - turn @ self.pivot)


@dataclass(frozen=True, eq=False)
class Looks:
    """The places in which a fixture's loose link was shown. Its position is a share of them."""

    places: Array  # (n, 4, 4), from where it usually is
    usual: float  # its position there
    on: str  # the link that carries it
    kind, travel = "looks", 1.0

    def moved(self, position: float) -> Array:
        steps = position * (len(self.places) - 1)
        first = min(max(int(steps), 0), len(self.places) - 2)
        before, after = self.places[first : first + 2]
        return before + np.clip(steps - first, -1, 2) * (after - before)


class PartSpec(Schema):
    center: Triple
    size: tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat]
    facing: Triple = (0.0, 0.0, 1.0)  # the side from which it is reached
    link: str = BODY


class ShapeSpec(Schema):
    """In the object's own frame, with every joint at 0. z is up from the surface it stands on."""

    surfaces: str  # an .npz file with points for each link, in metres
    fixed: bool = False  # whether it stays put when something pulls on it
    joints: dict[str, Joint] = Field(default_factory=dict)
    parts: dict[str, PartSpec] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _links_exist(self) -> Self:
        for name, part in self.parts.items():
            if part.link != BODY and part.link not in self.joints:
                raise ValueError(f"{name} is on the link {part.link!r}, which has no joint")
        return self


class Surface:
    def __init__(self, points: Array, spacing: float = 0.01) -> None:
        self.points = points
        self.tree = KDTree(points)
        self.sparse = thin(points, OBSTACLE_SPACING)
        # What lies on the table would be confirmed by the table, wherever it were put.
        raised = thin(points[points[:, 2] > 0.008], spacing)
        self.probes = np.random.default_rng(0).permutation(raised)[:400]
        self._normals = np.full(points.shape, np.nan)  # until they are asked for

    def normals(self, indices: Array) -> Array:
        if len(new := indices[np.isnan(self._normals[indices, 0])]):
            patches = self.points[self.tree.query(self.points[new], 8)[1]]
            patches -= patches.mean(axis=1, keepdims=True)
            self._normals[new] = np.linalg.eigh(patches.swapaxes(1, 2) @ patches)[1][..., 0]
        return self._normals[indices]

    def no_farther_than(self, points: Array) -> Array:
        """Upper bounds on some points' distances, which are close for those that lie on it."""
        corner, side, grid = self._grid
        cells = ((points.T - corner[:, None]) / side).astype(int)
        near = grid.ravel()[np.ravel_multi_index(tuple(cells), grid.shape, mode="clip")]
        return np.sqrt(np.square(points.T - self.points.take(near, axis=0).T).sum(axis=0))

    @cached_property
    def _grid(self) -> tuple[Array, float, Array]:
        """Its corner, a cell's side, and for each cell a point in it or else beside it."""
        side = max(_CELL, float((self.tree.maxes - self.tree.mins).max()) / _MOST_CELLS)
        corner = self.tree.mins - 2 * side
        cells = ((self.points - corner) / side).astype(int)
        grid = np.zeros(cells.max(axis=0) + 3, np.int32)
        for step in (*np.eye(3, dtype=int), *-np.eye(3, dtype=int), 0):
            grid[tuple((cells + step).T)] = np.arange(len(cells))
        return corner, side, grid


@dataclass(frozen=True, eq=False)
class Shape:
    name: str
    spec: ShapeSpec
    points: Mapping[str, Array]
    seats: Sequence[Seat] = ()  # in its own frame
    rim: Rim | None = None
    looks: Mapping[str, Looks] = field(default_factory=dict)  # of a job's fixture, by link
    stand: Array | None = None  # and its x, y and yaw when taught, and how far those may vary

    @cached_property
    def joints(self) -> dict[str, Joint | Looks]:
        return {**self.spec.joints, **self.looks}

    @property
    def usual(self) -> dict[str, float]:
        return {link: own.usual for link, own in self.looks.items()}

    @cached_property
    def surfaces(self) -> dict[str, Surface]:
        spacing = 0.01 if self.stand is None else 0.003  # a fixture's link may be small
        return {link: Surface(points, spacing) for link, points in self.points.items()}

    @cached_property
    def skyline(self) -> Array:
        """Points spread over the body as it is seen from above."""
        tops = from_above(self.points[BODY], 0.015)
        return np.random.default_rng(0).permutation(tops[tops[:, 2] > 0.008])[:64]


@dataclass(frozen=True, eq=False)
class PosedShape:
    """A shape where it stands, upright, with its joints as they are."""

    shape: Shape
    origin: Array  # in the base frame
    yaw: float
    positions: Mapping[str, float]
    hidden: frozenset[str] = frozenset()  # a fixture's links that no camera sees
    fit: float = 1.0  # and the share of what is in view of it that the cameras confirm

    def pose(self, link: str = BODY) -> Array:
        if link != BODY:
            return self.carrier(link) @ self.shape.joints[link].moved(self.positions[link])
        cosine, sine = np.cos(self.yaw), np.sin(self.yaw)
        return rigid([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]], self.origin)

    def carrier(self, link: str) -> Array:
        """The pose of what a link moves on."""
        return self.pose(self.shape.looks[link].on if link in self.shape.looks else BODY)

    def links(self) -> Iterator[tuple[str, Surface, Array]]:
        for link, surface in self.shape.surfaces.items():
            if link == BODY or link in self.positions:
                yield link, surface, self.pose(link)

    @cached_property
    def sparse(self) -> Array:
        return np.vstack([transform(pose, surface.sparse) for _, surface, pose in self.links()])

    def probes(self) -> Array:
        return np.vstack([transform(pose, surface.probes) for _, surface, pose in self.links()])

    def parts(self) -> list[Part]:
        taught = [self._part(name, spec) for name, spec in self.shape.spec.parts.items()]
        return taught + [self._link(name) for name in self.shape.looks if name not in self.hidden]

    def object_pose(self, frame: str) -> ObjectPose:
        """Of its middle as it was taught, whatever its links do."""
        points = np.vstack([surface.sparse for surface in self.shape.surfaces.values()])
        low, high = points.min(axis=0), points.max(axis=0)
        middle = to_pose(self.pose() @ rigid(np.eye(3), (low + high) / 2), frame)
        return ObjectPose(middle, to_vec3(high - low), [], self.fit)

    def _link(self, name: str) -> Part:
        """`pivot`, `facing` and `axis` are the origin, x and z of a frame that moves with it."""
        pose, points = self.pose(name), self.shape.surfaces[name].sparse
        middle = to_vec3(transform(pose, (points.min(axis=0) + points.max(axis=0)) / 2))
        x, _, z = map(to_vec3, (pose[:3, :3] / np.linalg.norm(pose[:3, :3], axis=0)).T)
        box = bounding_box(transform(pose, points))
        return Part(name, box, x, "none", z, middle, float(self.positions[name]), 1.0)

    def seats(self, frames: Collection[Frame]) -> list[Seat]:
        origin, turn = self.origin, self.yaw
        if self.shape.rim and frames:
            origin, turn = self.shape.rim.fitted(origin, turn, frames)
        found, rise, pose = [], float(origin[2]), replace(self, origin=origin, yaw=turn).pose()
        for seat in self.shape.seats:
            box, center = seat.box, to_vec3(transform(pose, to_array(seat.box.center)))
            yaw = float((box.yaw + turn + np.pi / 2) % np.pi - np.pi / 2)
            box = replace(box, center=center, yaw=yaw, bottom=box.bottom + rise, top=box.top + rise)
            found.append(replace(seat, box=box))
        return found

    def _part(self, name: str, spec: PartSpec) -> Part:
        pose, body = self.pose(spec.link), self.pose()
        signs = np.array(np.meshgrid(*[(-0.5, 0.5)] * 3)).reshape(3, -1).T
        box = bounding_box(transform(pose, spec.center + signs * spec.size))
        facing = to_vec3(pose[:3, :3] @ spec.facing)
        if not (joint := self.shape.spec.joints.get(spec.link)):
            return Part(name, box, facing, "none", Vec3(0.0, 0.0, 0.0), box.center, 0.0, 0.0)
        axis, pivot = body[:3, :3] @ joint.axis, transform(body, np.array(joint.pivot))
        position = float(self.positions[spec.link])
        return Part(
            name, box, facing, joint.kind, to_vec3(axis), to_vec3(pivot), position, joint.travel
        )
