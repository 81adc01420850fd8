"""Finding where a taught shape stands, and how far its joints are open, from depth alone."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.config.places import BODY
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import in_bounds, in_box, inverse, thin, transform
from skill2real_ros.perception.registration.shapes import Looks, PosedShape, Shape

_CELL = 0.012  # metres, of the height map that is searched first
_LEVEL = 0.016  # heights within this agree
_FEET = 0.008  # a thing may stand on something too low or too hidden to see
_YAWS = np.radians(np.arange(0, 360, 10))
_GUESSES = 4
_SEEN = 0.005  # a point this near the measured depth is confirmed
_SEEN_THROUGH = 0.012
_ASKEW = 0.04  # share of a shape that is seen through, at which it may be turned wrongly
_JOINT_STEPS = 33
_PAIRED_POINTS = 500
_NUDGES = (0.012, 0.008, 0.004)
_REACH = (0.025, 0.018, 0.012, 0.008, 0.006, 0.005)  # of a pairing, in each round of refinement


@dataclass(frozen=True)
class Agreement:
    """Shares of a shape's points. The rest are hidden, which says nothing."""

    confirmed: float
    refuted: float  # a camera sees past where the point should be

    @property
    def score(self) -> float:
        return self.confirmed - 3 * self.refuted


class DepthTest:
    def __init__(self, frames: Mapping[str, Frame]) -> None:
        self._views = []
        for frame in frames.values():
            nearest = cv2.erode(np.fmax(frame.depth, 0), np.ones((5, 5), np.uint8))
            projection = frame.intrinsics @ inverse(frame.base_from_camera)[:3]
            self._views.append((projection, frame.depth, nearest))

    def of(self, placed: PosedShape) -> Agreement:
        return Agreement(*(float(share) for share in self.shares(placed.probes())))

    def shares(self, points: Array) -> tuple[Array, Array]:
        """Confirmed and refuted, over the last axis but one."""
        flat = points.reshape(-1, 3).T
        confirmed, refuted = np.zeros((2, flat.shape[1]), bool)
        for projection, depth, nearest in self._views:
            x, y, z = projection[:, :3] @ flat + projection[:, 3:]
            ahead = np.maximum(z, 1e-3)
            column, row, (rows, columns) = np.rint(x / ahead), np.rint(y / ahead), depth.shape
            in_view = (z > 0.05) & (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
            pixel = np.where(in_view, row * columns + column, 0).astype(int)
            confirmed |= in_view & (np.abs(depth.ravel()[pixel] - z) < _SEEN)
            refuted |= in_view & (nearest.ravel()[pixel] - z > _SEEN_THROUGH)
        confirmed, refuted = (own.reshape(points.shape[:-1]) for own in (confirmed, refuted))
        return (confirmed & ~refuted).mean(axis=-1), refuted.mean(axis=-1)


def fit(shape: Shape, points: Array, surface: float, test: DepthTest) -> PosedShape | None:
    """The best placement among some points, which may hold other things too."""
    points = thin(points, 0.004)
    surface += _FEET
    guesses = [
        _nudged(_with_joints(_nudged(_refined(guess, points, _REACH[:2]), test), test), test)
        for guess in _guesses(shape, points, surface)
    ]
    ranked = sorted(guesses, key=lambda placed: -test.of(placed).score)
    finalists = [_refined(placed, points, _REACH[2:]) for placed in ranked[:2]]
    best = max(finalists, key=lambda placed: test.of(placed).score, default=None)
    if best and not best.positions and test.of(best).refuted > _ASKEW:
        turned = _refined(_turned(best, test), points, _REACH[1:])
        best = max(best, turned, key=lambda placed: test.of(placed).score)
    # Joints that were found from a rough pose may have settled on the wrong face of a panel.
    return follow(replace(best, positions={}), points, test) if best and best.positions else best


def follow(placed: PosedShape, points: Array, test: DepthTest) -> PosedShape:
    """Bring a placement that is nearly right up to date."""
    return _refined(_with_joints(placed, test), points, _REACH[2:])


def track(placed: PosedShape, points: Array, test: DepthTest) -> PosedShape:
    """From one look to the next. Furniture stays put unless a camera sees that it has not.

    With noise, an open drawer would otherwise draw its cabinet a little nearer at every look.
    """
    if placed.shape.spec.fixed and placed.positions:
        still = _refined(_with_joints(placed, test), points, _REACH[2:], is_pinned=True)
        if test.of(still).refuted < _ASKEW / 4:
            return still
    return follow(placed, points, test)


def settle(placed: PosedShape, points: Array, test: DepthTest) -> PosedShape:
    """The same, for one that may be 2 cm off."""
    found = follow(_refined(_with_joints(placed, test), points, _REACH[:3]), points, test)
    if not placed.positions:
        return found
    # From afar, the back of a case may pair with the back of the drawer in it.
    return max(follow(placed, points, test), found, key=lambda own: test.of(own).score)


def drawn_in(placed: PosedShape, points: Array, test: DepthTest) -> PosedShape:
    """From a rough guess. Points alone would pair with the wrong face of a hollow wall."""
    for _ in range(2):
        placed = _refined(_nudged(placed, test), points, _REACH[3:])
    return follow(_nudged(placed, test), points, test)


def distances(placed: PosedShape, points: Array, limit: float, enough: float = 0.0) -> Array:
    """From each point to the shape, or infinity beyond `limit`.

    A distance below `enough` may be overstated up to that, which spares most of the search.
    """
    nearest, waiting = np.full(len(points), np.inf), []
    for _, surface, pose in placed.links():
        near, local = in_box(points, pose, surface.tree.mins - limit, surface.tree.maxes + limit)
        if enough:
            bounds = surface.no_farther_than(local)
            nearest[near] = np.minimum(nearest[near], np.where(bounds < enough, bounds, np.inf))
        waiting.append((surface, near, local))
    for surface, near, local in waiting:
        unsettled = nearest[near] > max(limit / 3, enough)
        near = near[unsettled]
        found = surface.tree.query(local[unsettled], distance_upper_bound=limit)[0]
        nearest[near] = np.minimum(nearest[near], found)
    return nearest


def _guesses(shape: Shape, points: Array, surface: float) -> list[PosedShape]:
    """Slide and turn the shape's skyline over the points' height map."""
    centroid = shape.skyline[:, :2].mean(axis=0)
    skyline = shape.skyline - [*centroid, 0]
    border = int(np.linalg.norm(skyline[:, :2], axis=1).max() / _CELL) + 2
    corner = points[:, :2].min(axis=0) - border * _CELL
    cells = ((points[:, :2] - corner) / _CELL).astype(int)
    heights = np.full(cells.max(axis=0) + border + 1, -1, np.float32)
    np.maximum.at(heights, tuple(cells.T), points[:, 2] - surface)

    turned = (skyline[:, 0] + 1j * skyline[:, 1]) * np.exp(1j * _YAWS)[:, None] / _CELL
    offsets = (np.rint(turned.real) * heights.shape[1] + np.rint(turned.imag)).astype(int)
    covered = ndimage.binary_dilation(heights > -1, iterations=2)
    middles = np.argwhere(covered[border:-border, border:-border]) + border
    found = heights.ravel()[(middles @ [heights.shape[1], 1])[:, None, None] + offsets]
    excess = found - skyline[:, 2].astype(np.float32)
    too_low = excess < -_LEVEL
    scores = ((excess < _LEVEL) & ~too_low).mean(axis=2) - too_low.mean(axis=2)

    by_yaw, guesses = scores.max(axis=0), list[PosedShape]()
    while len(guesses) < _GUESSES and by_yaw.max() > max(0.1, scores.max() - 0.5):
        turn = int(by_yaw.argmax())
        by_yaw[np.arange(turn - 4, turn + 5) % len(_YAWS)] = -np.inf
        best = middles[scores[:, turn] == scores[:, turn].max()]
        middle = best[np.linalg.norm(best - best.mean(axis=0), axis=1).argmin()]
        shift = complex(*centroid) * np.exp(1j * _YAWS[turn])
        origin = corner + (middle + 0.5) * _CELL - [shift.real, shift.imag]
        guesses.append(PosedShape(shape, np.array([*origin, surface]), _YAWS[turn], {}))
    return guesses


def _nudged(placed: PosedShape, test: DepthTest) -> PosedShape:
    """Pairing points cannot tell that a flat top overhangs free space, but the cameras can."""
    for step in _NUDGES:
        shifts = step * np.array([(x, y, 0) for x in (0, -1, 1) for y in (0, -1, 1)])
        confirmed, refuted = test.shares(placed.probes()[::2] + shifts[:, None])
        placed = replace(placed, origin=placed.origin + shifts[(confirmed - 3 * refuted).argmax()])
    return placed


def _turned(placed: PosedShape, test: DepthTest) -> PosedShape:
    """About the middle of what is confirmed: a round thing fits with its handle anywhere."""
    probes = placed.probes()
    sure = probes[test.shares(probes[:, None])[0] > 0, :2].astype(np.float32)
    if len(sure) < 3:
        return placed
    pivot = complex(*cv2.minEnclosingCircle(sure)[0])
    turns = np.radians(np.arange(0, 360, 3))
    flat = pivot + (probes[:, :2] @ [1, 1j] - pivot) * np.exp(1j * turns)[:, None]
    heights = np.broadcast_to(probes[:, 2], flat.shape)
    confirmed, refuted = test.shares(np.stack([flat.real, flat.imag, heights], axis=-1))
    turn = float(turns[(confirmed - 3 * refuted).argmax()])
    origin = pivot + (complex(*placed.origin[:2]) - pivot) * np.exp(1j * turn)
    moved = np.array([origin.real, origin.imag, placed.origin[2]])
    return replace(placed, origin=moved, yaw=placed.yaw + turn)


def _with_joints(placed: PosedShape, test: DepthTest) -> PosedShape:
    """Try each joint over its travel. One that cannot be seen stays as it was, or shut."""
    positions: dict[str, float] = {}
    for link, joint in placed.shape.joints.items():
        steps = len(joint.places) if isinstance(joint, Looks) else _JOINT_STEPS
        trials = np.linspace(0, joint.travel, steps)
        carrier = replace(placed, positions=positions).carrier(link)
        poses = carrier @ np.array([joint.moved(position) for position in trials])
        probes = placed.shape.surfaces[link].probes @ poses[:, :3, :3].swapaxes(1, 2)
        confirmed, refuted = test.shares(probes + poses[:, None, :3, 3])
        change = np.abs(trials - placed.positions.get(link, 0.0)) / joint.travel
        inertia = (
            0.08 if isinstance(joint, Looks) else 0.02
        )  # a dial may look alike when half turned
        positions[link] = float(trials[(confirmed - 3 * refuted - inertia * change).argmax()])
    return replace(placed, positions=positions)


def _refined(
    placed: PosedShape, points: Array, reaches: tuple[float, ...], is_pinned: bool = False
) -> PosedShape:
    """Point-to-plane ICP over position, yaw and the joints."""
    low, high = placed.sparse.min(axis=0) - _REACH[0], placed.sparse.max(axis=0) + _REACH[0]
    points = thin(points.take(in_bounds(points, low, high), axis=0), 0.004)
    points = points[:: len(points) // (_PAIRED_POINTS * (1 + len(placed.positions))) + 1]
    joints = {link: placed.shape.joints[link] for link in placed.positions}
    # Damping keeps still whatever the points leave open, such as the yaw of a plate.
    damping = np.diag(
        [1, 1, 1, 0.01, *(1 if j.kind == "slide" else 0.002 for j in joints.values())]
    )
    damping[:4, :4] *= 1e9 if is_pinned else 1
    for reach in reaches:
        links = list(placed.links())
        found = [
            surface.tree.query(transform(inverse(pose), points), distance_upper_bound=reach)
            for _, surface, pose in links
        ]
        gaps = np.array([gap for gap, _ in found])
        rows, errors = [], []
        for index, (link, surface, pose) in enumerate(links):
            own = (gaps.argmin(axis=0) == index) & np.isfinite(gaps[index])
            matched = found[index][1][own]
            target = transform(pose, surface.points[matched])
            normals = surface.normals(matched) @ pose[:3, :3].T
            gap = points[own] - target
            astray = gaps[index][own] > _SEEN  # such as beyond an edge
            normals[astray] = gap[astray] / gaps[index][own][astray, None]
            row = np.zeros((len(matched), len(damping)))
            row[:, :3] = normals
            row[:, 3] = np.cross(target - placed.origin, normals)[:, 2]
            if link != BODY:
                row[:, 4 + list(joints).index(link)] = (_sweep(placed, link, target) * normals).sum(
                    1
                )
            rows.append(row)
            errors.append((gap * normals).sum(axis=1))
        jacobian = np.vstack(rows)
        step = np.linalg.solve(jacobian.T @ jacobian + damping, jacobian.T @ np.concatenate(errors))
        positions = {link: placed.positions[link] + step[4 + i] for i, link in enumerate(joints)}
        placed = PosedShape(placed.shape, placed.origin + step[:3], placed.yaw + step[3], positions)
    return placed


def _sweep(placed: PosedShape, link: str, points: Array) -> Array:
    """How points of a link move as its joint opens."""
    joint, body = placed.shape.joints[link], placed.carrier(link)
    if isinstance(joint, Looks):
        further = body @ joint.moved(placed.positions[link] + 1e-3)
        return (transform(further @ np.linalg.inv(placed.pose(link)), points) - points) / 1e-3
    axis = body[:3, :3] @ joint.axis
    if joint.kind == "slide":
        return axis
    return np.cross(axis, points - transform(body, np.array(joint.pivot)))
