"""Whether a part lies in a bin or on a surface, judged by what bears its weight."""

from collections import defaultdict
from collections.abc import Collection

import mujoco
import numpy as np

from skill2real_ros.config import Place
from skill2real_ros.core.driver import Array

_RESTING = 0.006  # metres from the floor, or above the rim, that its lowest point may be
_FLUSH = 0.0015  # within which a contact is at the floor's or the rim's height
_PROPPED = 0.15  # share of its weight that something else may bear
_SQUARE = np.cos(0.05)
_STEEP = np.sin(np.pi / 4)


def rests_in(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    part: int,
    corners: Array,
    parts: Collection[int],
    place: Place,
    body: int,
) -> bool:
    """Of a part that is over the place's floor. `part`, `parts` and the place's `body` are ids.

    It lies on that floor or on other parts, no higher than the rim. It is not propped on the rim,
    on what stands beside the place, or by the hand.
    """
    ups, table = data.xmat[part, 6:], data.xpos[body, 2]
    lowest = (corners @ ups).min() + data.xpos[part, 2] - table
    if not place.level - _RESTING < lowest < (np.inf if place.grid else place.rim + _RESTING):
        return False
    borne: dict[str, float] = defaultdict(float)
    for other, height, share in _supports(model, data, part):
        own, height = model.body_rootid[other] == body, height - table
        if other in parts:
            borne["parts"] += share
        elif own and place.depth and height > place.rim - _FLUSH:
            borne["rim"] += share
        elif own or abs(height - place.level) < _FLUSH:
            borne["floor"] += share
        else:
            borne["else"] += share
    # A bolt hangs square by its head, and a rod that stands in a cup leans on the rim.
    sunk = lowest < place.level + place.depth / 2
    upright = np.abs(ups).max() > _SQUARE or abs(ups[np.ptp(corners, axis=0).argmax()]) > _STEEP
    if sunk and upright:
        borne["floor"] += borne.pop("rim", 0.0)
    supported = lowest < place.level + _RESTING or "parts" in borne or borne["floor"] > _PROPPED
    return bool(supported and borne["rim"] + borne["else"] < _PROPPED)


def _supports(
    model: mujoco.MjModel, data: mujoco.MjData, part: int
) -> list[tuple[int, float, float]]:
    """For each contact: the other body, the height, and the share of the weight that it bears."""
    bodies = model.geom_bodyid[data.contact.geom]
    indices, sides = np.nonzero(bodies == part)
    forces = np.zeros((len(indices), 6))
    for index, force in zip(indices.tolist(), forces, strict=True):
        mujoco.mj_contactForce(model, data, index, force)  # on the second body
    lifts = (forces[:, :3] * data.contact.frame[indices, 2::3]).sum(axis=1) * (2 * sides - 1)
    shares = lifts / (-model.body_mass[part] * model.opt.gravity[2])
    columns = bodies[indices, 1 - sides], data.contact.pos[indices, 2], shares
    return list(zip(*(column.tolist() for column in columns), strict=True))
