"""The simulator: a `Driver` toward the robot API and a `World` toward training and evaluation."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import mujoco
import numpy as np

from skill2real_ros.config import Profile
from skill2real_ros.driver import Array, Frame, Reading, Trajectory
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.evidence import Evidence, KeyFrame
from skill2real_ros.images import to_jpeg
from skill2real_ros.sim import rendering, witness
from skill2real_ros.sim.libero import LiberoScene
from skill2real_ros.sim.loaded import SceneShelf
from skill2real_ros.sim.servo import Servos
from skill2real_ros.sim.tasks import load_task
from skill2real_ros.sim.video import encode_mp4

_SETTLE_SECONDS = 1.0
# The clock never runs backwards. It leaps between episodes, so that whatever a client remembers
# of the last one has expired.
_LEAP_SECONDS = 1000


class Simulator:
    """Time passes only in `wait`. Use it from one thread."""

    def __init__(self, profile: Profile, scene: str, state: int = 0) -> None:
        self._profile = profile
        self._shelf = SceneShelf(profile)
        self._last_scene = ""
        self._epoch = 0
        self._steps = 0
        self._step_seconds = 0.0
        self.reset(scene, state)

    def reset(self, scene: str, state: int, placement: int = 0, time_limit: float = 0.0) -> str:
        task = load_task(scene)
        task.require_state(state)
        try:
            self._loaded = self._shelf.get(task)
            self.scene.reset(task, state, placement, self._profile.home)
        except Skill2RealError:
            last, self._last_scene = self._last_scene, ""
            if last:
                self.reset(last, 0)  # a node must outlive a bad request, so it needs some scene
            raise
        self._last_scene, self._instruction = scene, task.instruction
        self._step_seconds = self.scene.model.opt.timestep
        self.servos = Servos(self.scene, self._profile)
        for _ in range(self._to_steps(_SETTLE_SECONDS)):
            self.servos.step()
        self._epoch = (int(self.time) // _LEAP_SECONDS + 2) * _LEAP_SECONDS
        self._steps = 0
        self._last_step = self._to_steps(time_limit) or math.inf
        self._witness = witness.Witness(self.scene, self.base_from_world)
        self._witness.look(self.time, self.servos.jaw_command)
        return task.instruction

    def finish(self, video: bool = False, frames: bool = False) -> tuple[Evidence, bytes]:
        seconds = round(self._steps * self._step_seconds, 6)
        self.cancel()
        self._advance(self._to_steps(_SETTLE_SECONDS))
        mujoco.mj_forward(self.scene.model, self.scene.data)
        evidence = self._witness.evidence(self._instruction, seconds)
        if frames and not evidence.success:
            key_frames = [
                KeyFrame(
                    time=time, caption=words, jpeg=to_jpeg(self._loaded.render(pose, "scene").color)
                )
                for time, words, pose in self._witness.key_moments()
            ]
            evidence = evidence.model_copy(update={"frames": key_frames})
        if not video:
            return evidence, b""
        rate = round(1 / witness.PERIOD)
        return evidence, encode_mp4(self._replay(), rate, rendering.COLUMNS, rendering.ROWS)

    @property
    def scene(self) -> LiberoScene:
        return self._loaded.scene

    @property
    def base_from_world(self) -> Array:
        return self._loaded.base_from_world

    @property
    def time(self) -> float:
        return round(self._epoch + self._steps * self._step_seconds, 6)

    def description(self) -> str:
        return self._loaded.urdf

    def read(self) -> Reading:
        # MuJoCo reports what the wrist exerts on the hand; a real sensor reports the reverse.
        wrench = -np.concatenate([self._loaded.force, self._loaded.torque])
        if self._profile.wrench_frame == self._profile.tool_frame:  # as on a vendor's arm
            wrench = self._loaded.as_reported(wrench, self._profile)
        servos = self.servos
        return Reading(self.time, servos.joints, servos.velocities, servos.jaw_width, wrench)

    def wait(self, seconds: float) -> Reading:
        wanted = max(1, self._to_steps(seconds))
        allowed = int(max(0, min(wanted, self._last_step - self._steps)))
        self._advance(allowed)
        if allowed < wanted:
            limit = self._last_step * self._step_seconds
            raise Skill2RealError(ErrorCode.TIME_LIMIT, f"the episode's {limit:g} s are spent")
        return self.read()

    def follow(self, trajectory: Trajectory) -> None:
        self.servos.follow(trajectory)

    def cancel(self) -> None:
        self.servos.hold()

    def grip(self, width: float) -> None:
        self.servos.grip(width)

    def require_camera(self, camera: str) -> None:
        self._loaded.require_camera(camera)

    def capture(self, camera: str) -> Frame:
        return self.expose(camera)()

    def expose(self, camera: str) -> Callable[[], Frame]:
        """The image of this moment, for the thread that resets to render while time goes on."""
        self.scene.update_visuals()
        return partial(self._loaded.render, self.scene.data.qpos.copy(), camera)

    def push(self, force: Array) -> None:
        """Press on the gripper from outside, until the next call."""
        self.scene.data.xfrc_applied[self._loaded.sensor_body, :3] = force

    def _replay(self) -> Iterator[Array]:
        for positions in self._witness.film:
            yield self._loaded.render(positions, "scene").color

    def _advance(self, steps: int) -> None:
        period = self._to_steps(witness.PERIOD)
        for _ in range(steps):
            self.servos.step()
            self._steps += 1
            self._witness.feel(self._loaded.force)
            if self._steps % period == 0:
                self._witness.look(self.time, self.servos.jaw_command)

    def _to_steps(self, seconds: float) -> int:
        return round(seconds / self._step_seconds)
