"""Scenes that are ready to be stepped and rendered, and the few that a simulator keeps at hand."""

from collections import OrderedDict

import mujoco
import numpy as np

from skill2real_ros.config import Profile
from skill2real_ros.driver import Array, Frame
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.geometry import inverse, rigid
from skill2real_ros.processes import release_memory
from skill2real_ros.sim import rendering
from skill2real_ros.sim.libero import LiberoScene
from skill2real_ros.sim.machines import machine_of
from skill2real_ros.sim.tasks import Task
from skill2real_ros.sim.urdf import generate_urdf

_KEPT = 3  # each takes about 200 MB


class LoadedScene:
    def __init__(self, task: Task, profile: Profile) -> None:
        scene = self.scene = LiberoScene(task, machine_of(profile))
        model, data = scene.model, scene.data
        mujoco.mj_forward(model, data)
        self.force, self.torque = (data.sensor(name).data for name in scene.wrench_sensors)
        self._sensor = data.site(model.sensor(scene.wrench_sensors[0]).objid[0])
        self.sensor_body = int(model.site_bodyid[self._sensor.id])
        self.urdf = generate_urdf(scene, profile)
        base = data.body(scene.base_body)
        self.base_from_world = inverse(rigid(base.xmat, base.xpos))
        self._still = mujoco.MjData(model)  # posed for rendering, so that looking changes nothing
        self._renderer: rendering.Renderer | None = None
        self._cameras = {
            "scene": rendering.model_camera(model, scene.scene_camera),
            "overhead": rendering.overhead_camera(inverse(self.base_from_world)),
            "wrist": rendering.model_camera(model, scene.wrist_camera),
        }

    def as_reported(self, wrench: Array, profile: Profile) -> Array:
        """Along the tool frame's axes, less the weight that the arm's controller subtracts."""
        model, data, body = self.scene.model, self.scene.data, self.sensor_body
        weight = (model.body_subtreemass[body] - profile.hand_mass) * model.opt.gravity
        load = [weight, np.cross(data.subtree_com[body] - self._sensor.xpos, weight)]
        in_world = wrench.reshape(2, 3) @ self._sensor.xmat.reshape(3, 3).T - load
        return (in_world @ data.body(self.scene.hand_body).xmat.reshape(3, 3)).ravel()

    def require_camera(self, camera: str) -> None:
        if camera not in self._cameras:
            raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", camera, self._cameras)

    def render(self, positions: Array, camera: str) -> Frame:
        self.require_camera(camera)
        model = self.scene.model
        self._renderer = self._renderer or rendering.Renderer(model)
        self._still.qpos[:] = positions
        mujoco.mj_kinematics(model, self._still)
        mujoco.mj_comPos(model, self._still)
        mujoco.mj_camlight(model, self._still)
        return self._renderer.render(self._still, self._cameras[camera], self.base_from_world)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()


class SceneShelf:
    """Validation goes back and forth between a few tasks, and building a scene takes a second."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._scenes: OrderedDict[str, LoadedScene] = OrderedDict()

    def get(self, task: Task) -> LoadedScene:
        if task.layout not in self._scenes:
            if len(self._scenes) == _KEPT:
                self._scenes.popitem(last=False)[1].close()
            release_memory()
            self._scenes[task.layout] = LoadedScene(task, self._profile)
        self._scenes.move_to_end(task.layout)
        return self._scenes[task.layout]
