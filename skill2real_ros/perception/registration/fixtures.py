"""Finding a taught fixture: where it stands, and which of its looks each loose link has."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from skill2real_ros.config.places import BODY
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import transform
from skill2real_ros.perception.registration import fitting
from skill2real_ros.perception.registration.shapes import PosedShape, Shape

_SLACK = (0.04, 0.3)  # metres and radians, beyond the scatter with which it was taught
_CELLS = 22  # of the coarse grid, in the fixture's radius
_FINEST = 0.006
_PROBES, _GUESSES = 160, 3
_STRIDE = 4  # of a link's looks
_USUAL = 0.04  # what it is worth that a link looks as it usually does, or that it stands as taught
_MAX_REFUTED, _MIN_CONFIRMED = 0.2, 0.05  # of what is confirmed, and of all of it
_FLAWLESS = 0.003
_NEARLY = 0.85  # of the best coarse score
_SHOWN = 0.02  # share of a link that must be confirmed, for its look to be known


def find(
    shape: Shape, points: Array, surface: float, test: fitting.DepthTest, elsewhere: Iterator[Array]
) -> PosedShape | None:
    """First about where it was taught, which tells apart the sides of a symmetric housing.

    Failing that, it is sought in any heading, in each of the groups of points `elsewhere`.
    """
    assert shape.stand is not None
    x, y, yaw, shift, turn = shape.stand
    usual = PosedShape(shape, np.array([x, y, surface]), yaw, shape.usual)
    if found := _best(usual, points, test, shift + _SLACK[0], min(turn + _SLACK[1], np.pi)):
        return found
    middle, size = usual.sparse.mean(axis=0), np.ptp(usual.sparse, axis=0)
    for group in elsewhere:
        is_tall = group[:, 2].max() > surface + 0.6 * size[2]
        if is_tall and np.ptp(group[:, :2], axis=0).max() > 0.5 * size[:2].max():
            there = replace(usual, origin=usual.origin + (group.mean(axis=0) - middle) * [1, 1, 0])
            if found := _best(there, group, test, size[:2].max() / 3, np.pi):
                return found
    return None


def judged(placed: PosedShape, test: fitting.DepthTest) -> PosedShape:
    hidden = (
        link
        for link, surface, pose in placed.links()
        if link != BODY and test.shares(transform(pose, surface.probes))[0] < _SHOWN
    )
    agreement = test.of(placed)
    fit = agreement.confirmed / (agreement.confirmed + agreement.refuted)
    return replace(placed, hidden=frozenset(hidden), fit=fit)


def _best(
    usual: PosedShape, points: Array, test: fitting.DepthTest, shift: float, turn: float
) -> PosedShape | None:
    best, most = None, -np.inf
    for guess in _guesses(usual, points, test, shift, turn):
        placed = fitting.drawn_in(guess, points, test)
        agreement = test.of(placed)
        unusual = sum(abs(placed.positions[n] - usual.positions[n]) for n in usual.positions)
        score = agreement.score - _USUAL * (unusual + abs(placed.yaw - usual.yaw) / np.pi)
        is_there = agreement.confirmed > max(_MIN_CONFIRMED, agreement.refuted / _MAX_REFUTED)
        if is_there and score > most:
            best, most = placed, score
        if best and agreement.refuted < _FLAWLESS and unusual < 0.05:
            break
    return best


def _guesses(
    usual: PosedShape, points: Array, test: fitting.DepthTest, shift: float, turn: float
) -> Iterator[PosedShape]:
    """Shifts and turns it in a grid of what is seen and what is seen through.

    The first guess has each link as it usually is: so coarse a grid may prefer a dial half turned.
    """
    shape, middle = usual.shape, usual.sparse.mean(axis=0) * [1, 1, 0]
    whole = sum(len(surface.sparse) for surface in shape.surfaces.values())
    # By link: its probes about the middle in some looks, and which those are.
    looks, shares = {}, {}
    for link, surface in shape.surfaces.items():
        some = surface.probes[: max(20, _PROBES * len(surface.sparse) // whole)]
        shares[link] = [usual.positions.get(link, 0.0)]
        if link != BODY:
            shares[link] += np.linspace(0, 1, len(shape.looks[link].places) // _STRIDE).tolist()
        poses = (replace(usual, positions={**usual.positions, link: s}) for s in shares[link])
        looks[link] = np.array([transform(own.pose(link), some) for own in poses]) - middle
    every = np.vstack([own.reshape(-1, 3) for own in looks.values()])
    radius = float(np.linalg.norm(every[:, :2], axis=1).max())
    cell = max(_FINEST, radius / _CELLS, shift / 12)
    steps = int(shift / cell) + 1
    half = int(radius / cell) + steps + 2
    low = middle + np.array([-half * cell, -half * cell, every[:, 2].min() - cell])
    field = _field(
        low, (2 * half + 1,) * 2 + (int(np.ptp(every[:, 2]) / cell) + 4,), cell, points, test
    )
    strides = np.array(field.strides) // field.itemsize
    moves = np.mgrid[-steps : steps + 1, -steps : steps + 1, :1].reshape(3, -1).T
    turns = np.linspace(-turn, turn, 2 * int(turn * radius / cell / 1.5) + 3)
    found, as_usual = [], []
    for angle in turns:
        cosine, sine = np.cos(angle), np.sin(angle)
        rotation = np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
        (scores, plain), chosen = np.zeros((2, len(moves))), {}
        for link, own in looks.items():
            cells = np.rint((own @ rotation + middle - low) / cell).astype(int) @ strides
            each = field.ravel()[cells + (moves @ strides)[:, None, None]].sum(axis=2) / _PROBES
            each -= _USUAL * np.abs(np.subtract(shares[link], shares[link][0]))
            scores, chosen[link] = scores + each.max(axis=1), each.argmax(axis=1)
            plain = plain + each[:, 0]
        best, yaw = int(scores.argmax()), usual.yaw + angle
        origins = (usual.origin - middle) @ rotation + middle + moves * cell
        positions = {link: shares[link][chosen[link][best]] for link in usual.positions}
        found.append((scores[best], PosedShape(shape, origins[best], yaw, positions)))
        as_usual.append((plain.max(), replace(usual, origin=origins[plain.argmax()], yaw=yaw)))
    if (top := max(as_usual, key=lambda pair: pair[0]))[0] > max(
        0, _NEARLY * max(s for s, _ in found)
    ):
        yield top[1]
    for _ in range(_GUESSES):
        if found and (top := max(found, key=lambda pair: pair[0]))[0] > 0:
            yield top[1]
            near = [pair for pair in found if pair[0] > _NEARLY * top[0]]
            found = [pair for pair in near if abs(pair[1].yaw - top[1].yaw) > 0.12]


def _field(
    low: Array, size: tuple[int, ...], cell: float, points: Array, test: fitting.DepthTest
) -> Array:
    """2 in a cell that has a point, 1 beside one, and negative where the cameras see through."""
    cells = np.rint((points - low) / cell).astype(int)
    occupied = np.zeros(size, bool)
    occupied[tuple(cells[((cells >= 0) & (cells < size)).all(axis=1)].T)] = True
    centres = (low + np.indices(size).reshape(3, -1).T * cell).astype(np.float32)
    empty = test.shares(centres[:, None])[1].reshape(size) > 0
    near = ndimage.binary_dilation(occupied)
    return (near.astype(np.int8) + occupied - 3 * (empty & ~near)).astype(np.int8)
