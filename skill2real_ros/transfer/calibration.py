"""Hand-eye calibration from views of a ChArUco board, for a fixed or a wrist camera."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import inverse, rigid, transform
from skill2real_ros.perception import charuco

MIN_VIEWS = 8
_MIN_CORNERS = 10
_MIN_TURN = 0.04  # radians of spread about a second axis, without which the answer is not unique
_MAX_MISFIT = 2.0  # pixels
_TURN, _SHIFT = 0.3, 0.04  # radians and metres by which poses differ from the first


@dataclass(frozen=True)
class View:
    base_from_link: Array  # of the link that carries the tool
    corners: Array  # (n, 3) on the board
    rays: Array  # (n, 2) where they were seen, at a depth of 1
    focal: float


@dataclass(frozen=True)
class Calibration:
    on_wrist: bool
    pose: Array  # of the optical frame, in that link or else in the base frame
    position_error: float  # standard errors, in metres and radians
    angle_error: float
    misfit: float  # pixels, root mean square
    views: int


def poses_around(tool: Array, count: int) -> list[Array]:
    random = np.random.default_rng(0)
    directions = random.standard_normal((count, 3))
    turns = _TURN * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    shifts = random.uniform(-_SHIFT, _SHIFT, (count, 3))
    return [
        rigid(Rotation.from_rotvec(turn).as_matrix() @ tool[:3, :3], tool[:3, 3] + shift)
        for turn, shift in zip(turns, shifts, strict=True)
    ]


def view_of(
    color: Array, intrinsics: Array, distortion: Array, link: Array, square: float
) -> View | None:
    """None if too little of the board shows."""
    pattern, grey = charuco.charuco(square), cv2.cvtColor(color, cv2.COLOR_RGB2GRAY)
    # Markers are found more often in a larger image. Its pixel centres are a quarter off ours.
    larger = cv2.resize(grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
    found, ids, _, _ = cv2.aruco.CharucoDetector(pattern).detectBoard(larger)
    if ids is None or len(ids) < _MIN_CORNERS or pattern.checkCharucoCornersCollinear(ids):
        return None
    until = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 50, 1e-3)
    pixels = cv2.cornerSubPix(larger, found, (4, 4), (-1, -1), until) / 2 - 0.25
    rays = cv2.undistortPoints(pixels.astype(float), intrinsics, distortion).reshape(-1, 2)
    corners = pattern.getChessboardCorners()[ids.ravel()].astype(float)
    return View(link, corners, rays, float(intrinsics[0, 0]))


def calibrate(views: Sequence[View]) -> Calibration:
    """Whether the camera or the board moves with the arm is told from which of the two fits."""
    if len(views) < MIN_VIEWS:
        raise _failure(f"the board was seen in {len(views)} poses, and {MIN_VIEWS} are needed")
    turns = Rotation.from_matrix([view.base_from_link[:3, :3] for view in views])
    spreads = np.linalg.svd((turns * turns.mean().inv()).as_rotvec(), compute_uv=False)
    if spreads[1] / np.sqrt(len(views)) < _MIN_TURN:
        raise _failure("the poses turn about one axis at most, which leaves the answer open")
    fits = {
        on_wrist: _solve(views, on_wrist, _guess(views, on_wrist)) for on_wrist in (False, True)
    }
    on_wrist = min(fits, key=lambda key: fits[key][1])
    best, misfit = fits[on_wrist]
    if not misfit <= _MAX_MISFIT:
        raise _failure(
            f"no pose explains the views (they are {misfit:.1f} px off); is the square's size "
            "right, and did neither the board nor the camera slip?"
        )
    # The corners of one view err alike, so the uncertainty comes from leaving out whole views.
    others = [_solve([*views[:n], *views[n + 1 :]], on_wrist, best)[0] for n in range(len(views))]
    changes = np.array([_vector(inverse(_pose(best[:6])) @ _pose(other[:6])) for other in others])
    variances = changes.var(axis=0) * (len(views) - 1)
    angle, position = np.sqrt(variances.reshape(2, 3).sum(axis=1)).tolist()
    return Calibration(on_wrist, _pose(best[:6]), position, angle, misfit, len(views))


def _carriers(views: Sequence[View], on_wrist: bool) -> list[Array]:
    """The frame that holds the camera, in the one that holds the board."""
    return [v.base_from_link if on_wrist else inverse(v.base_from_link) for v in views]


def _guess(views: Sequence[View], on_wrist: bool) -> Array:
    boards = []
    for view in views:
        _, turn, shift = cv2.solvePnP(
            view.corners, view.rays, np.eye(3), None, flags=cv2.SOLVEPNP_IPPE
        )
        boards.append(_pose(np.concatenate([turn, shift]).ravel()))
    carriers = _carriers(views, on_wrist)
    halves = [
        [m[:3, part] for m in poses] for poses in (carriers, boards) for part in (slice(3), 3)
    ]
    turn, shift = cv2.calibrateHandEye(*halves, method=cv2.CALIB_HAND_EYE_HORAUD)
    camera = rigid(turn, shift.ravel())
    return np.concatenate([_vector(camera), _vector(carriers[0] @ camera @ boards[0])])


def _solve(views: Sequence[View], on_wrist: bool, guess: Array) -> tuple[Array, float]:
    """The camera's pose and the board's, as one vector, and the misfit in pixels."""
    backs = list(map(inverse, _carriers(views, on_wrist)))

    def misfits(both: Array) -> Array:
        eye, pattern, gaps = inverse(_pose(both[:6])), _pose(both[6:]), []
        for view, back in zip(views, backs, strict=True):
            seen = transform(eye @ back @ pattern, view.corners)
            gaps.append((seen[:, :2] / seen[:, 2:] - view.rays).ravel() * view.focal)
        return np.concatenate(gaps)

    result = least_squares(misfits, guess, loss="soft_l1", f_scale=0.5, max_nfev=50)
    return result.x, float(np.sqrt(np.mean(result.fun**2)))


def _pose(vector: Array) -> Array:
    return rigid(Rotation.from_rotvec(vector[:3]).as_matrix(), vector[3:])


def _vector(pose: Array) -> Array:
    return np.concatenate([Rotation.from_matrix(pose[:3, :3]).as_rotvec(), pose[:3, 3]])


def _failure(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.NOT_FOUND, why)
