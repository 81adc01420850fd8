"""Leaves a well-calibrated camera alone, corrects a small error, and refuses a large one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import from_offset, inverse, rigid, transform
from skill2real_ros.perception.alignment.registration import Corrections, agreement, register
from skill2real_ros.perception.alignment.samples import Sample, View, sample
from skill2real_ros.perception.projection import seen_through

LIMIT = 0.025  # metres by which a camera may misplace what it sees, and still be corrected
_AGREED = 0.0007  # one that is this near the others, beyond its noise, is left alone
_LOOSE = 0.0025  # by which collision shapes may mislead about where the robot is
_PADDING = 0.008  # by which they may have been made larger than the robot
_EVIDENT = 0.01  # a disagreement that no noise explains
_TABLE = 0.1  # the least width of a plane whose tilt must be the camera's, and not a thing's
_DEEP = 0.05  # behind the middle of a link, from where on the link is not there
_MIN_POINTS = 40
_ADVICE = "Check that nothing has been moved, and run `skill2real calibrate`"


class CameraCheck:
    """It remembers each camera's correction, which is in the camera's own frame."""

    def __init__(self, workspace: Bounds) -> None:
        self._workspace = workspace
        self.corrections: Corrections = {}

    def corrected(self, camera: str, frame: Frame) -> Frame:
        if camera not in self.corrections:
            return frame
        return replace(frame, base_from_camera=frame.base_from_camera @ self.corrections[camera])

    def corrected_view(self, view: View) -> View:
        return replace(view, frame=self.corrected(view.camera, view.frame))

    def check(self, views: Sequence[View]) -> None:
        """Of a robot at rest, with poses as they are stated. Raises `MISCALIBRATED`."""
        views = list(map(self.corrected_view, views))
        samples = [own for own in sample(views, self._workspace) if len(own.landmarks)]
        if not samples:
            return
        fitted, unchanged = register(samples), {own.camera: np.eye(4) for own in samples}
        if fault := _conflict(samples, fitted):
            if _conflict(samples, unchanged):
                raise Skill2RealError(ErrorCode.MISCALIBRATED, f"{fault}. {_ADVICE}")
            return  # the fit went astray
        if max(_errors(samples, fitted).values()) < 1.5 * _tolerance(samples):
            return
        fitted = _anchored(samples, fitted)
        totals = {
            name: self.corrections.get(name, np.eye(4)) @ fitted[name]
            for name in fitted
            if _is_needed(samples, fitted, name)
        }
        errors = _errors(samples, unchanged | totals)
        if errors[worst := max(errors, key=errors.__getitem__)] <= LIMIT:
            self.corrections |= totals
        elif _is_evident(samples, fitted, worst):
            raise Skill2RealError(
                ErrorCode.MISCALIBRATED,
                f"the {worst} camera sees things {1000 * errors[worst]:.0f} mm from where the arm, "
                f"a level surface and any other cameras put them, and at most {1000 * LIMIT:.0f} "
                f"mm is corrected. {_ADVICE}",
            )


def _anchored(samples: Sequence[Sample], fitted: Corrections) -> Corrections:
    """Moved as one, so that a camera which nothing speaks against stays where it is said to be.

    The cameras show precisely where they stand to each other, but the robot only roughly.
    """
    errors = _errors(samples, fitted)
    options = {
        name: _held(samples, fitted, name) for name in sorted(errors, key=errors.__getitem__)
    }
    votes = {
        name: sum(error < _tolerance(samples) for error in _errors(samples, option, 2).values())
        for name, option in options.items()
    }
    anchor = max(votes, key=votes.__getitem__)
    if votes[anchor] < min(2, len(votes)):
        return options[anchor] if errors[anchor] < 2 * _AGREED else fitted
    if votes[anchor] < len(votes) and errors[anchor] > 2 * _LOOSE:
        return fitted  # one is wrong for sure, and the others may agree by chance
    (outside, snug), (left, gained) = (_on_the_arm(samples, c) for c in (options[anchor], fitted))
    sticks_out = outside > 0.1 + left and errors[anchor] > _LOOSE
    sits_deep = gained > 0.1 + 1.3 * snug and errors[anchor] > _PADDING
    return fitted if sticks_out or sits_deep else options[anchor]


def _held(samples: Sequence[Sample], fitted: Corrections, camera: str) -> Corrections:
    """After the shift and the turn about the vertical that take one camera's points back."""
    anchor = next(own for own in samples if own.camera == camera)
    motion, middle = anchor.motion(fitted[camera]), anchor.landmarks.mean(axis=0)
    turn = from_offset([0, 0, 0], [0, 0, np.arctan2(motion[0, 1], motion[0, 0])])
    back = rigid(turn[:3, :3], middle - transform(turn @ motion, middle))
    poses = {own.camera: own.frame.base_from_camera for own in reversed(samples)}
    return {name: inverse(pose) @ back @ pose @ fitted[name] for name, pose in poses.items()}


def _is_needed(samples: Sequence[Sample], fitted: Corrections, camera: str) -> bool:
    """A correction must level the surface, or make the cameras agree better if they can."""
    margin = _tolerance(samples)
    whole, level = (_errors(samples, fitted, axes)[camera] for axes in (3, 2))
    if whole < margin or whole**2 - level**2 > margin**2:
        return whole >= margin
    without = fitted | {camera: np.eye(4)}
    shared, now_shared = (agreement(samples, poses, camera, margin) for poses in (without, fitted))
    # The fit chose the shift that agrees best, so some gain comes by chance.
    return now_shared > shared + max(0.05 * shared, 2 * shared**0.5) if shared else whole > _LOOSE


def _errors(samples: Sequence[Sample], corrections: Corrections, axes: int = 3) -> dict[str, float]:
    """How far each camera's correction moves what it sees, as a root mean square."""
    shifts: dict[str, list[Array]] = {name: [] for name in corrections}
    for own in samples:
        moved = transform(own.motion(corrections[own.camera]), own.landmarks)
        shifts[own.camera].append(np.square(moved - own.landmarks)[:, :axes].sum(axis=1))
    return {name: float(np.concatenate(own).mean() ** 0.5) for name, own in shifts.items()}


def _tolerance(samples: Sequence[Sample]) -> float:
    return _AGREED + max(own.roughness for own in samples) / 2


def _on_the_arm(samples: Sequence[Sample], corrections: Corrections) -> Array:
    """Of the points near the robot, the shares that are outside its shapes, and right on them."""
    kinds = []
    for own in samples:
        if len(own.arm) >= _MIN_POINTS:
            points, facing = own.near_the_arm(own.motion(corrections[own.camera]))
            margin = _LOOSE + own.roughness / 2
            gaps = own.envelope.distances(points, facing, LIMIT)[0]
            kinds.append([own.envelope.outside(points, margin), np.abs(gaps) < margin])
    return np.concatenate(kinds, axis=1).mean(axis=1) if kinds else np.zeros(2)


def _is_evident(samples: Sequence[Sample], fitted: Corrections, camera: str) -> bool:
    """The surface is far from level, or the fit explains much that the stated pose does not."""
    heights = np.concatenate([[], *(own.surface[:, 2] for own in samples if own.width > _TABLE)])
    own, both = (
        [s for s in samples if s.camera == camera],
        (dict.fromkeys(fitted, np.eye(4)), fitted),
    )
    (outside, snug), (left, gained) = (_on_the_arm(own, poses) for poses in both)
    shared, now_shared = (agreement(samples, poses, camera, _EVIDENT / 2) for poses in both)
    return now_shared >= shared and bool(
        (len(heights) and heights.std() > _EVIDENT)
        or (outside > 0.1 + 2 * left and gained > snug)
        or gained > 0.1 + 2 * snug
        or now_shared > _MIN_POINTS + 1.3 * shared
    )


def _conflict(samples: Sequence[Sample], corrections: Corrections) -> str:
    """Names a camera that sees through the arm, or through most of what another sees.

    What hides a thing, or gives no depth, proves nothing.
    """
    motions = {own: own.motion(corrections[own.camera]) for own in samples}

    def refutes(own: Sample, points: Array, margin: float) -> bool:
        through, seen = seen_through(own.frame, transform(inverse(motions[own]), points), margin)
        return bool(through.sum() > max(seen.sum(), _MIN_POINTS))

    def misses_things(own: Sample, other: Sample) -> bool:
        return refutes(own, transform(motions[other], other.raised[other.probes]), LIMIT)

    def misses_the_surface(own: Sample, other: Sample) -> bool:
        return refutes(own, transform(motions[other], other.plane), LIMIT)

    blind = [own.camera for own in samples if refutes(own, own.envelope.cores(), _DEEP)]
    pairs = [
        (a.camera, b.camera)
        for a, b in combinations(samples, 2)
        if misses_the_surface(a, b)
        or misses_the_surface(b, a)
        or (misses_things(a, b) and misses_things(b, a))  # one alone may see through glass
    ]
    if blind:
        return f"the {blind[0]} camera does not see the arm where its joints put it"
    if not pairs:
        return ""
    far = f"by more than {1000 * LIMIT:.0f} mm about where things are"
    (first, count), *others = Counter(name for pair in pairs for name in pair).most_common()
    if not others:
        return f"the {first} camera's views from different poses disagree {far}"
    if count > others[0][1]:
        return f"the {first} camera disagrees with the others {far}"
    return f"the {first} camera and the {others[0][0]} camera disagree {far}"
