"""How noisy a depth image is, measured in that image."""

import numpy as np

from skill2real_ros.core.driver import Array, Frame

EXACT = 5e-5  # the noise of a rendered image is below this
_SPAN = 0.012  # radians between the pixels that are compared
_QUANTILE, _ITS_DEVIATIONS = 40, 0.524


def noise_of(frame: Frame, where: Array | None = None) -> float:
    """The standard deviation of depth at 1 m, over a centimetre or so. It grows with range squared.

    A plane is linear in inverse depth, so most second differences of that are noise alone.
    """
    lag = max(2, round(_SPAN * frame.intrinsics[0, 0]))
    bends, depth = [], frame.depth if where is None else np.where(where, frame.depth, np.nan)
    for lines in (1 / depth[::7], 1 / depth.T[::7]):
        bend = lines[:, 2 * lag :] + lines[:, : -2 * lag] - 2 * lines[:, lag:-lag]
        bends.append(np.abs(bend[np.isfinite(bend)]))
    if len(known := np.concatenate(bends)) < 100:
        return 0.0
    return float(np.percentile(known, _QUANTILE) / _ITS_DEVIATIONS / np.sqrt(6))
