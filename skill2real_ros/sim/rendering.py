"""RGB-D images of a MuJoCo scene, rendered on request."""

import atexit
from functools import cache
from typing import Any

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import rigid

ROWS, COLUMNS = 384, 512
_DULL = 0.02  # reflectance that is not worth drawing the scene a second time


class Renderer:
    """Use it from one thread only: OpenGL contexts belong to threads."""

    def __init__(self, model: mujoco.MjModel) -> None:
        _gl_context().make_current()
        self._model = model
        model.vis.quality.offsamples = 0  # multisampling is slow, and blends depths at edges
        if not model.light_castshadow.any():
            model.vis.quality.shadowsize = 0  # spares the shadow buffer
        model.vis.global_.offwidth, model.vis.global_.offheight = COLUMNS, ROWS
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self._scene = mujoco.MjvScene(model, maxgeom=model.ngeom + model.nsite)
        self._options = mujoco.MjvOption()
        self._options.geomgroup[0] = 0  # collision shapes
        is_flat = np.isin(model.geom_type, [mujoco.mjtGeom.mjGEOM_PLANE, mujoco.mjtGeom.mjGEOM_BOX])
        mirrors = model.mat_reflectance[model.geom_matid[is_flat & (model.geom_matid >= 0)]] > _DULL
        self._scene.flags[mujoco.mjtRndFlag.mjRND_REFLECTION] = mirrors.any()

    def render(
        self, data: mujoco.MjData, camera: mujoco.MjvCamera, base_from_world: Array
    ) -> Frame:
        _gl_context().make_current()
        # Another scene's buffer may be bound.
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self._model, data, self._options, None, camera, everything, self._scene
        )
        color = np.empty((ROWS, COLUMNS, 3), np.uint8)
        buffer = np.empty((ROWS, COLUMNS), np.float32)
        viewport = mujoco.MjrRect(0, 0, COLUMNS, ROWS)
        mujoco.mjr_render(viewport, self._scene, self._context)
        mujoco.mjr_readPixels(color, buffer, viewport, self._context)

        eye = mujoco.mjv_averageCamera(*self._scene.camera)
        near, far = eye.frustum_near, eye.frustum_far
        depth = near / (1 - buffer.astype(float) * (1 - near / far))
        depth[buffer == 1] = np.nan
        focal = ROWS / 2 * near / eye.frustum_top
        axes = np.column_stack([np.cross(eye.forward, eye.up), -eye.up, eye.forward])
        return Frame(
            color=color[::-1].copy(),  # OpenGL gives the bottom row first
            depth=depth[::-1].astype(np.float32),
            intrinsics=np.array(
                [[focal, 0, COLUMNS / 2 - 0.5], [0, focal, ROWS / 2 - 0.5], [0, 0, 1]]
            ),
            base_from_camera=base_from_world @ rigid(axes, eye.pos),
        )

    def upload(self, texture: int) -> None:
        _gl_context().make_current()
        mujoco.mjr_uploadTexture(self._model, self._context, texture)

    def close(self) -> None:
        _gl_context().make_current()
        self._context.free()


def model_camera(model: mujoco.MjModel, name: str) -> mujoco.MjvCamera:
    camera = mujoco.MjvCamera()
    camera.type, camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, model.camera(name).id
    return camera


def overhead_camera(world_from_base: Array) -> mujoco.MjvCamera:
    """Above the work area, leaning toward the robot so that the arm hides less."""
    azimuth = 180 + np.degrees(np.arctan2(world_from_base[1, 0], world_from_base[0, 0]))
    return orbiting_camera((world_from_base @ [0.55, 0.0, 0.0, 1.0])[:3], 1.1, azimuth, -72.0)


def orbiting_camera(
    target: Array, distance: float, azimuth: float, elevation: float
) -> mujoco.MjvCamera:
    """Angles are in degrees."""
    camera = mujoco.MjvCamera()
    camera.lookat, camera.distance = target, distance
    camera.azimuth, camera.elevation = azimuth, elevation
    return camera


def describe_renderer() -> str:
    """Opens a context, and says what draws in it."""
    from OpenGL import GL

    _gl_context().make_current()
    return GL.glGetString(GL.GL_RENDERER).decode()


def free_context() -> None:
    """For a thread that has rendered, and ends before the process does."""
    if _gl_context.cache_info().currsize:
        _gl_context().free()


@cache
def _gl_context() -> Any:
    try:
        context = mujoco.GLContext(COLUMNS, ROWS)
    except Exception as error:  # each back end has errors of its own
        raise Skill2RealError(
            ErrorCode.UNAVAILABLE,
            f"cannot render ({error}); install libegl1 and libgl1-mesa-dri, or set MUJOCO_GL",
        ) from error
    atexit.register(context.free)  # before MuJoCo closes the display, or it prints an error
    return context
