"""One camera's pixels as small plane patches, and how neighbouring patches meet."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.noise import noise_of
from skill2real_ros.perception.segmentation.shades import contrast, shades

_FOCAL, _MOST_PIXELS = 750, 160_000  # a finer or fuller image is sampled
_SIDES = (4, 9)  # of a patch in pixels, from an exact camera to a noisy one
_NOISE_IN_A_SIDE = 7
_COLOR_COST = 25  # pixels of distance for a unit of contrast
_HOLE = 7  # pixels with no depth, across which patches are still neighbours
_AROUND = np.ones((2 * _HOLE + 1,) * 2, np.uint8)
_SAME = 0.06  # contrast
_STEEP = 3.0  # times the distance across the image, that pixels of one surface may lie apart


@dataclass(frozen=True, eq=False)
class Patches:
    """Positions are in the base frame."""

    frame: Frame
    stride: int
    image: Array  # each sampled pixel's patch, or -1
    owners: Array  # the patch of each pixel that was given
    areas: Array  # in square metres, across the line of sight
    centers: Array
    normals: Array  # toward the camera
    facing: Array  # the cosine between that and the line of sight
    errors: Array  # of its depth
    shades: Array
    pixel: Array  # the size of a sampled pixel there
    side: int
    pairs: Array  # (n, 2) patches that are neighbours in the image
    lengths: Array  # of their border, in metres
    joined: Array  # the share of it along which depth does not jump
    outlines: Array  # for each patch, the length of its border with what is no patch


def find_patches(frame: Frame, pixels: Array, errors: Array) -> Patches | None:
    """Each grows from a seed, and reluctantly over a change of depth or colour."""
    stride = int(max(frame.intrinsics[0, 0] / _FOCAL, (len(pixels) / _MOST_PIXELS) ** 0.5)) + 1
    focal, depth = frame.intrinsics[0, 0] / stride, frame.depth[::stride, ::stride]
    given = np.zeros(frame.depth.shape, bool)
    given.flat[pixels] = True
    mask = given[::stride, ::stride]
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    if len(rows) < 8:
        return None
    sampled = (rows * frame.depth.shape[1] + columns) * stride
    z, tints = frame.depth.ravel()[sampled], shades(frame.color.reshape(-1, 3).take(sampled, 0))
    # Things are noisier than a bare table, but their own fine shape is no noise.
    most = 3 * float(errors[0] / frame.depth.flat[pixels[0]] ** 2)
    noise = max(noise_of(frame), min(noise_of(frame, given), most))
    side = int(np.clip(_NOISE_IN_A_SIDE * noise * np.median(z) * focal, *_SIDES))
    index = np.full(mask.shape, -1, np.int32)
    index[mask] = np.arange(len(z))
    a, b = _neighbours(index)
    steps = np.abs(z[a] - z[b]) * focal / z[a]
    unlike = contrast(tints.take(a, axis=0), tints.take(b, axis=0), 0.5)
    costs = 1 + np.maximum(steps - 1, 0) + _COLOR_COST * unlike
    labels = _grown(rows, columns, a, b, costs, side)
    count = labels.max() + 1

    unknown = np.isnan(depth)
    if stride == 1 and not cv2.dilate(np.uint8(mask), _AROUND)[unknown].any():
        filled, owners = index, labels[index.ravel()[pixels]]
    else:  # holes and unsampled pixels go with the nearest pixel
        apart, nearest = cv2.distanceTransformWithLabels(
            np.uint8(~mask), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        nearest -= 1
        width, color = frame.depth.shape[1], frame.color[::stride, ::stride]
        owners = labels[nearest[pixels // width // stride, pixels % width // stride]]
        holes, bare = ~mask & unknown & (apart <= _HOLE), ~mask & np.isfinite(depth)
        holes[holes] = ~_look_bare(color, holes, bare, tints[nearest[holes]])
        filled = np.where(mask | holes, nearest, -1)
        a, b = _neighbours(filled)
    a, b = a[border := labels[a] != labels[b]], b[border]
    size = z[a] / focal
    across = np.hypot(rows[a] - rows[b], columns[a] - columns[b])
    reach = (_STEEP + 1.0 * (across - 1)) * size + 2 * noise * z[a] ** 2
    keys, edge = np.unique(
        np.minimum(labels[a], labels[b]).astype(np.int64) * count
        + np.maximum(labels[a], labels[b]),
        return_inverse=True,
    )
    lengths = np.bincount(edge, size)
    joined = np.bincount(edge, size * (np.abs(z[a] - z[b]) < reach)) / np.maximum(lengths, 1e-9)
    rim = filled[(cv2.erode(np.uint8(filled >= 0), np.ones((3, 3), np.uint8)) == 0) & (filled >= 0)]

    def mean(values: Array) -> Array:
        return np.bincount(labels, values) / np.bincount(labels)

    (fx, _, cx), (_, fy, cy), _ = frame.intrinsics
    x, y = (columns * stride - cx) / fx, (rows * stride - cy) / fy
    centers, normals = _planes(x, y, 1 / z.astype(float), labels, 1 / focal)
    turn, ranges = frame.base_from_camera[:3, :3], centers[:, 2]
    image = np.append(labels, -1).take(filled)
    return Patches(
        frame,
        stride,
        image,
        owners,
        np.bincount(labels) * (ranges / focal) ** 2,
        centers @ turn.T + frame.base_from_camera[:3, 3],
        normals @ turn.T,
        -(normals * centers).sum(axis=1) / np.linalg.norm(centers, axis=1),
        noise * ranges**2,
        np.column_stack([mean(channel) for channel in tints.T]),
        ranges / focal,
        side,
        np.column_stack(np.divmod(keys, count)),
        lengths,
        joined,
        np.bincount(labels[rim], z[rim] / focal, count),
    )


def _look_bare(color: Array, holes: Array, bare: Array, own: Array) -> Array:
    """Which holes have the nearest background's colour and not a thing's: they part two things."""
    if not holes.any() or not bare.any():
        return np.zeros(len(own), bool)
    _, nearest = cv2.distanceTransformWithLabels(
        np.uint8(~bare), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    tints, behind = shades(color[holes]), shades(color[bare][nearest[holes] - 1])
    return (contrast(tints, behind) < _SAME) & (contrast(tints, own) > 2 * _SAME)


def _neighbours(index: Array) -> tuple[Array, Array]:
    """The values of pixels that are side by side or one above the other, if neither is -1."""
    pairs = [(index[:, :-1], index[:, 1:]), (index[:-1], index[1:])]
    both = [(a >= 0) & (b >= 0) for a, b in pairs]
    first, second = (
        np.concatenate([p[n][own] for p, own in zip(pairs, both, strict=True)]) for n in (0, 1)
    )
    return first, second


def _grown(rows: Array, columns: Array, a: Array, b: Array, costs: Array, side: int) -> Array:
    """Geodesic superpixels. Each cell of a grid has a seed, at a calm pixel near its middle."""
    count = len(rows)
    unrest = np.zeros(count) + np.bincount(a, costs - 3, count) + np.bincount(b, costs - 3, count)
    unrest += np.abs(rows % side - (side - 1) / 2) + np.abs(columns % side - (side - 1) / 2)
    cells = rows // side * (columns.max() // side + 1) + columns // side
    calmest = np.full(cells.max() + 1, np.inf)
    np.minimum.at(calmest, cells, unrest)
    fit = np.flatnonzero(unrest == calmest[cells])
    own, first = np.unique(cells[fit], return_index=True)
    seeds = fit[first]
    if (full := np.bincount(cells)[own] >= side).any():
        seeds = seeds[full]
    graph = sparse.csr_array((costs, (a, b)), (count, count))
    sources = dijkstra(graph, False, seeds, True, min_only=True)[2]
    sources = np.where(sources < 0, count + cells, sources)  # islands with no seed
    used = np.zeros(sources.max() + 1, bool)
    used[sources] = True
    return (np.cumsum(used) - 1)[sources]


def _planes(x: Array, y: Array, w: Array, labels: Array, pixel: float) -> tuple[Array, Array]:
    """Middles and normals in the camera's frame. Inverse depth `w` is linear on a plane."""
    sizes = np.bincount(labels)
    mx, my, mw = (np.bincount(labels, values) / sizes for values in (x, y, w))
    x, y, w = x - mx[labels], y - my[labels], w - mw[labels]
    xx, xy, yy, xw, yw = (np.bincount(labels, v) for v in (x * x, x * y, y * y, x * w, y * w))
    wide, high = xx + 0.1 * pixel**2, yy + 0.1 * pixel**2  # so that a line of pixels has a plane
    p, q = np.array([high * xw - xy * yw, wide * yw - xy * xw]) / (wide * high - xy**2)
    normals = -np.column_stack([p, q, mw - p * mx - q * my])
    centers = np.column_stack([mx, my, np.ones(len(mx))]) / mw[:, None]
    return centers, normals / np.linalg.norm(normals, axis=1, keepdims=True)
