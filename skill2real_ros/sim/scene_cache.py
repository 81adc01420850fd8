"""Scenes that are ready to be stepped and rendered, and the few that a simulator keeps at hand."""

import gc
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import partial

import mujoco
import numpy as np

from skill2real_ros.config import Profile
from skill2real_ros.config.cell import Mount
from skill2real_ros.config.scenes import own_cell
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.geometry import Triple, from_offset, inverse, rigid
from skill2real_ros.core.processes import release_memory
from skill2real_ros.sim import rendering
from skill2real_ros.sim.randomizer import Randomizer
from skill2real_ros.sim.robots.model import WRIST_CAMERA, Arm
from skill2real_ros.sim.robots.registry import robot_model
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.sim.urdf import generate_urdf

_KEPT = 2  # each takes 100 to 200 MB
_FIELD_OF_VIEW = 43.0  # degrees from top to bottom, of a mounted camera: a RealSense's
_OPTICAL = np.diag([1.0, -1.0, -1.0])  # MuJoCo's cameras look along -z


class InstrumentedArm:
    """An arm's description, and the force sensor at its wrist."""

    def __init__(self, scene: SimScene, arm: Arm, profile: Profile) -> None:
        self._model, self._data = model, data = scene.model, scene.data
        self._profile = profile
        self._hand = data.body(arm.hand)
        self._force, self._torque = (data.sensor(name).data for name in arm.sensors)
        self._sensor = data.site(model.sensor(arm.sensors[0]).objid[0])
        self.sensor_body = int(model.site_bodyid[self._sensor.id])
        self._sensor_up = self._sensor.xmat[6:]  # a view, which follows the simulation
        self._weight = float(model.body_subtreemass[self.sensor_body] * model.opt.gravity[2])
        self._describe = partial(generate_urdf, model, arm, profile)
        self.urdf = self._describe()

    def urdf_with_visuals(self) -> str:
        return self._describe(visuals=True)

    def load(self) -> Triple:
        """The force at the wrist without the hand's weight, as the cell's limit counts it."""
        (x, y, z), (a, b, c), weight = self._force.tolist(), self._sensor_up.tolist(), self._weight
        return x + a * weight, y + b * weight, z + c * weight

    def wrench(self) -> Array:
        """As the profile's driver would report it."""
        profile = self._profile
        if not profile.wrench_topic:
            return np.zeros(6)
        # MuJoCo reports what the wrist exerts on the hand; a real sensor reports the reverse.
        wrench = -np.concatenate([self._force, self._torque])
        if profile.wrench_frame != profile.tool_frame and not profile.model:
            return wrench
        # A vendor's arm gives it along the tool's axes, less the weight that its controller knows.
        model, data, body = self._model, self._data, self.sensor_body
        weight = (model.body_subtreemass[body] - profile.hand_mass) * model.opt.gravity
        mujoco.mju_cross(torque := np.empty(3), data.subtree_com[body] - self._sensor.xpos, weight)
        in_world = wrench.reshape(2, 3) @ self._sensor.xmat.reshape(3, 3).T - [weight, torque]
        axes = self._sensor if profile.model else self._hand  # there, it lies in `wrench_frame`
        return (in_world @ axes.xmat.reshape(3, 3)).ravel()


class InstrumentedScene:
    """A scene with the cell's cameras and force sensors."""

    def __init__(
        self, scene: SimScene, profiles: Sequence[Profile], mounts: Mapping[str, Mount]
    ) -> None:
        self.scene = scene
        self._mounts, self._tool_frame = mounts, profiles[0].tool_frame
        model, data = scene.model, scene.data
        mujoco.mj_forward(model, data)
        self.arms = [
            InstrumentedArm(scene, *pair) for pair in zip(scene.arms, profiles, strict=True)
        ]
        base = data.body(scene.base_body)
        self.base_from_world = inverse(rigid(base.xmat, base.xpos))
        self.randomizer = Randomizer(scene)
        self._still = mujoco.MjData(model)  # posed for rendering, so that looking changes nothing
        self._renderer: rendering.Renderer | None = None
        self._cameras = {
            "scene": rendering.model_camera(model, "agentview"),
            "overhead": rendering.overhead_camera(inverse(self.base_from_world)),
            "wrist": rendering.model_camera(model, WRIST_CAMERA),
        }
        # Those at a cell's mounts take turns with a camera of the model that nothing else uses.
        self._cameras |= dict.fromkeys(mounts, rendering.model_camera(model, "frontview"))
        model.camera("frontview").fovy = _FIELD_OF_VIEW

    def require_camera(self, camera: str) -> None:
        if camera not in self._cameras:
            raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", camera, self._cameras)

    def rides_on_the_arm(self, camera: str) -> bool:
        if mount := self._mounts.get(camera):
            return mount.link == self._tool_frame
        index = self._cameras[camera].fixedcamid
        return bool(index >= 0 and self.scene.model.cam_bodyid[index])

    def render(self, positions: Array, camera: str) -> Frame:
        self.require_camera(camera)
        model = self.scene.model
        self._renderer = self._renderer or rendering.Renderer(model)
        while self.randomizer.repainted:
            self._renderer.upload(self.randomizer.repainted.pop())
        self._still.qpos[:] = positions
        mujoco.mj_kinematics(model, self._still)
        mujoco.mj_comPos(model, self._still)
        mujoco.mj_camlight(model, self._still)
        if mount := self._mounts.get(camera):
            pose, own = self._world_from(mount), self._still.camera("frontview")
            own.xpos, own.xmat = pose[:3, 3], (pose[:3, :3] @ _OPTICAL).ravel()
        return self._renderer.render(self._still, self._cameras[camera], self.base_from_world)

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()

    def _world_from(self, mount: Mount) -> Array:
        arm, hand = self.scene.arms[0], self._still.body(self.scene.hand_body)
        link = inverse(self.base_from_world) @ arm.frames.get(mount.link, np.eye(4))
        if mount.link == self._tool_frame:
            link = rigid(hand.xmat, hand.xpos) @ arm.hand_from_tool
        return link @ from_offset(mount.xyz, mount.rpy)


class SceneCache:
    """Validation goes back and forth between a few tasks, and building a scene takes a second."""

    def __init__(self, profiles: Sequence[Profile], mounts: Mapping[str, Mount]) -> None:
        self._profiles, self._mounts = profiles, mounts
        self._scenes: OrderedDict[object, InstrumentedScene] = OrderedDict()

    def get(self, task: Task, state: int, placement: int) -> InstrumentedScene:
        key = task.model_key(state, placement)
        if key not in self._scenes:
            self._require_arms(task)
            if len(self._scenes) == _KEPT:
                self._scenes.popitem(last=False)[1].close()
                gc.collect()  # robosuite's environments are cycles
            scene = task.build(list(map(robot_model, self._profiles)), state, placement)
            self._scenes[key] = InstrumentedScene(scene, self._profiles, self._mounts)
            mujoco.mj_clearCache(mujoco.mj_getCache())  # of meshes, which would grow to 500 MB
            release_memory()
        self._scenes.move_to_end(key)
        return self._scenes[key]

    def close(self) -> None:
        while self._scenes:
            self._scenes.popitem()[1].close()

    def _require_arms(self, task: Task) -> None:
        if arms := task.lacks([profile.tool for profile in self._profiles]):
            raise invalid(f"{task.scene} needs {arms}, as in the cell {own_cell(task.scene)}")
