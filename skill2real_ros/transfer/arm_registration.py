"""Where the cameras see the arm, against where its joints put it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.config.residual import Residual
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.alignment.envelope import SCALES, Envelope
from skill2real_ros.perception.alignment.samples import REACH, evenly, oriented

_ABOVE = 0.06  # metres over the arm's lowest shape, below which a point may be something held
_FEWEST, _MOST = 100, 500  # points of one image
_DISAGREEMENT = 0.008
_LEAST_SUPPORT = 12.0  # points; a clear view from five poses gives 50 or more


@dataclass(frozen=True)
class ArmObservation:
    camera: str
    envelope: Envelope
    points: Array
    normals: Array
    distance: float  # from the camera


def observe_arm(camera: str, frame: Frame, hulls: list[PlacedHull]) -> ArmObservation | None:
    """Of an arm at rest. None if too little of it shows."""
    floor = min(hull.lowest(pose) for hull, pose in hulls) + _ABOVE
    points, normals = oriented(frame, Bounds(low=(-2, -2, floor), high=(2, 2, floor + 2)))
    envelope, chosen = Envelope(hulls), evenly(points)
    chosen = chosen[~envelope.outside(points[chosen], REACH)]
    if len(chosen) < _FEWEST:
        return None
    chosen = chosen[:: len(chosen) // _MOST + 1]
    distance = np.linalg.norm(points[chosen].mean(axis=0) - frame.base_from_camera[:3, 3])
    return ArmObservation(camera, envelope, points[chosen], normals[chosen], float(distance))


def offset_of(observations: Sequence[ArmObservation]) -> Array:
    """The shift of the arm's shapes that best explains the points."""
    offset = np.zeros(3)
    for scale in np.repeat(SCALES[1:], 3):
        pulls = [s.envelope.pulls(s.points - offset, s.normals, scale) for s in observations]
        gaps, normals, weights = map(np.concatenate, zip(*pulls, strict=True))
        offset += np.linalg.solve(
            (normals.T * weights) @ normals + np.eye(3), normals.T @ (weights * gaps)
        )
    return offset


def is_a_glimpse(observations: Sequence[ArmObservation]) -> bool:
    """Too few of the points fix some direction, as when only the fingers show."""
    offset = offset_of(observations)
    pulls = [s.envelope.pulls(s.points - offset, s.normals, SCALES[-1]) for s in observations]
    _, normals, weights = map(np.concatenate, zip(*pulls, strict=True))
    return bool(np.linalg.eigvalsh((normals.T * weights) @ normals)[0] < _LEAST_SUPPORT)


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
