"""Letting parts come to rest before an episode, so that only the robot moves them."""

from collections.abc import Sequence

import mujoco
import numpy as np

_LONGEST = 8.0  # simulated seconds
_WATCH = 0.2  # seconds for which nothing may move
_STILL = 3e-4  # metres, of a point 2.5 cm from the middle of a part
_FASTEST = 0.4  # m/s, so that nothing bounces away


def settle(model: mujoco.MjModel, data: mujoco.MjData, parts: Sequence[int], arm: int) -> bool:
    """Moves only the bodies `parts`, which pass through the `arm`. False if they were at rest."""
    joints = model.body_jntadr[parts]
    poses = model.jnt_qposadr[joints, None] + np.arange(7)
    speeds = model.jnt_dofadr[joints, None] + np.arange(6)
    held, shapes = data.qpos.copy(), model.body_rootid[model.geom_bodyid] == model.body_rootid[arm]
    masks = model.geom_contype[shapes], model.geom_conaffinity[shapes]
    model.geom_contype[shapes] = model.geom_conaffinity[shapes] = 0
    has_moved = False
    for _ in range(round(_LONGEST / _WATCH)):
        before = data.qpos[poses]
        for _ in range(round(_WATCH / model.opt.timestep)):
            mujoco.mj_step(model, data)
            held[poses], velocity = data.qpos[poses], data.qvel[speeds]
            velocity[:, :3] = velocity[:, :3].clip(-_FASTEST, _FASTEST)
            data.qpos, data.qvel = held, 0
            data.qvel[speeds] = velocity
        if (np.abs(data.qpos[poses] - before) * [1, 1, 1, 0.05, 0.05, 0.05, 0.05]).max() < _STILL:
            break
        has_moved = True
    model.geom_contype[shapes], model.geom_conaffinity[shapes] = masks
    mujoco.mj_forward(model, data)
    return has_moved
