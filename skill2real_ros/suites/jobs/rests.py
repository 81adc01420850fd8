"""What the words for a part's way of resting mean, going by its mesh."""

from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config.seats import Rest
from skill2real_ros.core.driver import Array
from skill2real_ros.perception.registration.stances import images
from skill2real_ros.suites.jobs.solids import Solid
from skill2real_ros.suites.jobs.stable_poses import surface_of

_LONG = 1.25  # times its next longest side
_SQUARE = 0.1  # radians


def turn_to(solid: Solid, rest: Rest) -> Rotation:
    """From how it is modelled."""
    up = _up(solid, rest)
    if up[2] < 0:
        return Rotation.from_euler("x", np.pi)
    return Rotation.align_vectors([[0, 0, 1]], [up])[0]


def rests_so(solid: Solid, rotation: Array, rest: Rest) -> bool:
    if rest == "lying" and _is_long(solid):
        return bool(abs(rotation[2, solid.size.argmax()]) < np.sin(np.pi / 6))
    ups = images(_up(solid, rest), _symmetries(solid), 120) @ rotation[2]
    either_end = rest == "lying" or (rest == "upright" and _is_long(solid))
    return bool((np.abs(ups) if either_end else ups).max() > np.cos(_SQUARE))


def heads_so(solid: Solid, rotation: Array, yaw: float) -> bool:
    """Its own x has that heading, or one that looks alike."""
    ahead = images(np.eye(3)[0], _symmetries(solid), 120) @ rotation.T
    return bool((ahead @ [np.cos(yaw), np.sin(yaw), 0]).max() > np.cos(_SQUARE))


def _up(solid: Solid, rest: Rest) -> Array:
    """In its own frame."""
    axes = np.eye(3)
    if rest == "lying":
        return axes[2 - solid.size.round(4)[::-1].argmin()]
    if rest == "upright" and _is_long(solid):
        return axes[solid.size.argmax()]
    return -axes[2] if rest == "upside down" else axes[2]


def _is_long(solid: Solid) -> bool:
    _, second, longest = np.sort(solid.size)
    return bool(longest > _LONG * second)


@lru_cache(maxsize=64)
def _symmetries(solid: Solid) -> list[tuple[Array, int]]:
    """A print or a texture tells its sides apart."""
    return [] if solid.model.label or solid.skins else surface_of(solid).symmetries
