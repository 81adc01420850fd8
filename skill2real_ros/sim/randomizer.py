"""Lays an episode's conditions over a compiled scene: its physics, its lights and its surfaces."""

import cv2
import mujoco
import numpy as np

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.driver import Array
from skill2real_ros.sim.scene import SimScene

_LIGHTS = ("ambient", "diffuse", "specular")
_FIELDS = (
    *("geom_friction", "geom_solref", "dof_frictionloss", "mat_rgba"),
    *("body_mass", "body_subtreemass", "body_inertia"),
    *(f"light_{kind}" for kind in _LIGHTS),
)


class Randomizer:
    def __init__(self, scene: SimScene) -> None:
        self._scene = scene
        model = self._model = scene.model
        self._headlight = [getattr(model.vis.headlight, kind) for kind in _LIGHTS]
        arrays = [*(getattr(model, field) for field in _FIELDS), *self._headlight]
        self._plain = [(array, array.copy()) for array in arrays]
        self._plain_pixels: dict[int, Array] = {}  # by texture
        self.repainted: set[int] = set()  # textures that the renderer has yet to upload

    def apply(self, conditions: Conditions) -> None:
        for array, plain in self._plain:
            array[:] = plain
        for texture, plain in self._plain_pixels.items():
            self._pixels(texture)[:] = plain
        self.repainted |= self._plain_pixels.keys()
        self._plain_pixels.clear()
        if not conditions.is_plain:
            self._vary_physics(conditions)
            self._vary_looks(conditions)

    def _vary_physics(self, conditions: Conditions) -> None:
        model, scene = self._model, self._scene
        loose = np.isin(model.body_rootid, [scene.things[name] for name in scene.movable])
        model.geom_friction[:, 0] *= conditions.friction
        for array in (model.body_mass, model.body_subtreemass, model.body_inertia):
            array[loose] *= conditions.mass
        for arm in scene.arms:
            for joint in arm.joints:
                model.dof_frictionloss[model.joint(joint).dofadr] += conditions.joint_friction
        if conditions.restitution:
            # MuJoCo has a damping ratio in its place. The time constant keeps the stiffness.
            ratio = 1 / np.hypot(1, np.pi / np.log(conditions.restitution))
            shapes = loose[model.geom_bodyid] & (model.geom_solref[:, 0] > 0)
            reference = np.maximum(model.geom_solref[shapes], [2 * model.opt.timestep, 0])
            model.geom_solref[shapes] = reference * [1 / ratio, ratio]

    def _vary_looks(self, conditions: Conditions) -> None:
        model, scene, random = self._model, self._scene, conditions.random("looks")
        light = conditions.light * (1 + conditions.light_color * random.uniform(-1, 1, 3))
        for array in (*self._headlight, *(getattr(model, f"light_{kind}") for kind in _LIGHTS)):
            array *= light

        roots = model.body_rootid[model.geom_bodyid]
        of_things = np.isin(roots, list(scene.things.values()))
        of_arms = np.isin(roots, [model.body(arm.base).id for arm in scene.arms])
        materials = self._materials(of_things)
        tints = conditions.tint * random.uniform(-1, 1, (len(materials), 3))
        model.mat_rgba[materials, :3] *= 1 + tints
        if conditions.texture:
            textures = model.mat_texid[:, mujoco.mjtTextureRole.mjTEXROLE_RGB]
            around = textures[self._materials(~of_things & ~of_arms)]
            for texture in sorted(set(around.tolist()) - {-1, *textures[materials].tolist()}):
                self._paint(texture, conditions.texture, random)

    def _paint(self, texture: int, share: float, random: np.random.Generator) -> None:
        """Blotches or tiles, of any size and colour."""
        pixels = self._pixels(texture)
        self._plain_pixels[texture] = pixels.copy()
        side = int(2 ** random.uniform(1, 6))
        colors = random.uniform(0, 255, (2, pixels.shape[2]))
        coarse = (colors[0] + random.random((side, side, 1)) * (colors[1] - colors[0])).astype("u1")
        method = cv2.INTER_NEAREST if random.random() < 0.5 else cv2.INTER_CUBIC
        pattern = cv2.resize(coarse, pixels.shape[1::-1], interpolation=method)
        pixels[:] = cv2.addWeighted(pixels, 1 - share, pattern, share, 0).reshape(pixels.shape)
        self.repainted.add(texture)

    def _materials(self, shapes: Array) -> Array:
        return np.setdiff1d(self._model.geom_matid[shapes], [-1])

    def _pixels(self, texture: int) -> Array:
        model = self._model
        shape = model.tex_height[texture], model.tex_width[texture], model.tex_nchannel[texture]
        return model.tex_data[model.tex_adr[texture] :][: np.prod(shape)].reshape(shape)
