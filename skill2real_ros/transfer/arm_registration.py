"""Where the cameras see the arm, against where its joints put it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from skill2real_ros.config.residual import Residual
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.hull import PlacedHull

_REACH = 0.04  # metres from the arm's shapes within which a point may be the arm
_ABOVE = 0.06  # over its lowest shape, below which a point may be something held
_FEWEST, _MOST = 100, 500  # points of one image
_INSIDE = 0.35  # weight of a point within a shape, which is convex where the arm need not be
_DISAGREEMENT = 0.008


@dataclass(frozen=True)
class ArmObservation:
    camera: str
    hulls: list[PlacedHull]
    points: Array


def observe_arm(camera: str, frame: Frame, hulls: list[PlacedHull]) -> ArmObservation | None:
    """Of an arm at rest. None if too little of it shows."""
    points = frame.points(2).reshape(-1, 3).astype(float)
    points = points[points[:, 2] > min(hull.lowest(pose) for hull, pose in hulls) + _ABOVE]
    points = points[_distances(hulls, points) < _REACH]
    return (
        ArmObservation(camera, hulls, points[:: len(points) // _MOST + 1])
        if len(points) > _FEWEST
        else None
    )


def offset_of(observations: Sequence[ArmObservation]) -> Array:
    """The shift of the arm's shapes that best explains the points."""

    def gaps(offset: Array) -> Array:
        each = np.concatenate([_distances(s.hulls, s.points - offset / 1000) for s in observations])
        return 1000 * np.where(each > 0, each, each * _INSIDE)

    def slopes(offset: Array) -> Array:  # wide steps, since the shapes are in single precision
        return np.transpose([(gaps(offset + step) - gaps(offset - step)) for step in np.eye(3) / 2])

    offset = np.zeros(3)
    for scale in (8.0, 2.0):  # millimetres
        offset = least_squares(
            gaps, offset, slopes, loss="cauchy", f_scale=scale, xtol=1e-2, max_nfev=15, x_scale=10
        ).x
    return offset / 1000


def offsets_by_camera(observations: Sequence[ArmObservation]) -> dict[str, Array]:
    cameras = dict.fromkeys(seen.camera for seen in observations)
    return {name: offset_of([s for s in observations if s.camera == name]) for name in cameras}


def fit_residual(
    episodes: Sequence[Sequence[ArmObservation]], bound: float
) -> tuple[Residual, float]:
    """The residual, which is cut down to its bound, and the length of the whole offset."""
    episodes = [episode for episode in episodes if episode]
    if len(episodes) < 2:
        raise invalid("the cameras saw the arm at rest in fewer than two episodes")
    _require_agreement(offsets_by_camera([seen for episode in episodes for seen in episode[::3]]))
    offsets = np.array(list(map(offset_of, episodes)))
    offset = np.median(offsets, axis=0)
    length = float(np.linalg.norm(offset))
    kept = np.trunc(offset * min(1.0, bound / max(length, 1e-9)) * 1e5) / 1e5
    error = float(np.linalg.norm(offsets.std(axis=0, ddof=1))) / len(offsets) ** 0.5
    residual = Residual(
        format_version=1,
        offset=kept.tolist(),
        bound=bound,
        uncertainty=round(error, 5),
        episodes=len(offsets),
    )
    return residual, length


def _require_agreement(offsets: Mapping[str, Array]) -> None:
    middle = np.mean(list(offsets.values()), axis=0)
    worst = max(offsets, key=lambda name: float(np.linalg.norm(offsets[name] - middle)))
    if (gap := np.linalg.norm(offsets[worst] - middle)) > _DISAGREEMENT:
        why = f"the {worst} camera is {1000 * gap:.0f} mm from the cameras' mean"
        raise invalid(f"{why}, which no one correction mends; run `skill2real calibrate`")


def _distances(hulls: list[PlacedHull], points: Array) -> Array:
    return np.min([hull.distances(pose, points, _REACH) for hull, pose in hulls], axis=0)
