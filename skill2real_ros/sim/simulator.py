"""The simulator: a `Driver` toward the robot API, and the source of an episode's evidence."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from importlib import metadata

import mujoco
import numpy as np

from skill2real_ros.config import Cell, Profile
from skill2real_ros.config.cell import Mount
from skill2real_ros.config.randomization import PLAIN, Conditions
from skill2real_ros.config.scenes import own_cell
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame, Reading, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import transform
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.sim import ground_truth, rendering
from skill2real_ros.sim.evidence import Evidence, KeyFrame, Moment
from skill2real_ros.sim.imaging import degraded
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.sim.scene_cache import InstrumentedScene, SceneCache
from skill2real_ros.sim.servo import Servos
from skill2real_ros.sim.sleep import Sleep
from skill2real_ros.sim.suction import Vacuum
from skill2real_ros.sim.video import encode_mp4

_SETTLE_SECONDS = 1.0
_CONTROL_PERIOD = 0.05  # robosuite's
_MISPLACED = 0.05  # metres between where a cell and a scene have the second arm
_FRAME_PERIOD = 1 / 30
# The clock never runs backwards. It leaps between episodes, so that whatever a client remembers
# of the last one has expired.
_LEAP_SECONDS = 1000


class SimulatedArm:
    """The `Driver` of one of a simulator's arms."""

    servos: Servos

    def __init__(self, simulator: "Simulator", index: int) -> None:
        self._simulator, self._index = simulator, index

    @property
    def time(self) -> float:
        return self._simulator.clock()

    def description(self) -> str:
        return self._simulator.loaded.arms[self._index].urdf

    def description_with_visuals(self) -> str:
        """For viewers. Its meshes take a second or two to write, the first time."""
        return self._simulator.loaded.arms[self._index].urdf_with_visuals()

    def read(self) -> Reading:
        servos, wrench = self.servos, self._simulator.loaded.arms[self._index].wrench()
        return Reading(self.time, servos.joints, servos.velocities, servos.jaw_width, wrench)

    def wait(self, seconds: float) -> Reading:
        self._simulator.pass_time(seconds)
        self._simulator.raise_if_overloaded()
        return self.read()

    def follow(self, trajectory: Trajectory) -> None:
        self.servos.follow(trajectory)

    def cancel(self) -> None:
        self.servos.hold()

    def grip(self, width: float) -> None:
        self.servos.grip(width)

    def signal(self, name: str) -> bool:
        return self._simulator.scene.machine.value(name)

    def set_signal(self, name: str, value: bool, despite_faults: bool = False) -> None:
        self._simulator.scene.machine.switch(name, value, self._simulator.elapsed)

    def capture(self, camera: str) -> Frame:
        while self._simulator.drops_a_frame():
            self._simulator.pass_time(_FRAME_PERIOD)
        return self._simulator.expose(camera)()

    def second_arm(self) -> "SimulatedArm":
        return self._simulator.arms[1]

    def push(self, force: Array) -> None:
        """Press on the gripper from outside, until the next call."""
        simulator = self._simulator
        weight = simulator.conditions.payload * simulator.scene.model.opt.gravity
        body = simulator.loaded.arms[self._index].sensor_body
        simulator.scene.data.xfrc_applied[body, :3] = force + weight


class Simulator(SimulatedArm):
    """It is its own first arm. Time passes only in `wait`. Use it from one thread."""

    loaded: InstrumentedScene
    vacuum: Vacuum | None  # of the first arm's suction cup
    depth_camera = 0.0  # in a scene that would have exact depth

    def __init__(
        self,
        profile: Profile,
        task: Task,
        state: int = 0,
        second: Cell | None = None,
        mounts: Mapping[str, Mount] | None = None,
        max_force: float = math.inf,
    ) -> None:
        super().__init__(self, 0)
        self._profiles = [profile, second.profile] if second else [profile]
        self.arms = [self, SimulatedArm(self, 1)] if second else [self]
        self._second, self._max_force = second, max_force
        self._scenes = SceneCache(self._profiles, mounts or {})
        self._last_task: Task | None = None
        self._epoch = 0
        self._steps = 0
        self._step_seconds = 0.0
        self.begin(task, state)

    def begin(
        self,
        task: Task,
        state: int,
        placement: int = 0,
        time_limit: float = 0.0,
        conditions: Conditions | None = None,
    ) -> str:
        task.require_state(state)
        self.conditions = conditions or PLAIN
        if self.conditions.depth_camera is None and (
            scale := task.depth_camera or self.depth_camera
        ):
            seed = conditions.seed if conditions else state
            self.conditions = self.conditions.model_copy(
                update={"depth_camera": scale, "seed": seed}
            )
        try:
            self.loaded = self._scenes.get(task, state, placement)
            self._require_the_cells_layout(task.scene)
            self.loaded.randomizer.apply(self.conditions)
            self.scene.reset(task, state, placement, self._profiles[0].home)
        except Skill2RealError:
            last, self._last_task = self._last_task, None
            if last:
                self.begin(last, 0)  # a node must outlive a bad request, so it needs some scene
            raise
        self._last_task, self._instruction = task, task.instruction_in(state, placement)
        self._step_seconds = self.scene.model.opt.timestep
        self._drops = self.conditions.random("dropped frames")
        for arm, own, profile in zip(self.arms, self.scene.arms, self._profiles, strict=True):
            arm.servos = Servos(self.scene, own, profile, self.conditions)
            arm.push(np.zeros(3))
        self.scene.lacks_contacts = False
        self.vacuum = None  # a valve that the last episode left open holds nothing in this one
        for _ in range(self._to_steps(_SETTLE_SECONDS)):
            self._step()
        self._epoch = (int(self.time) // _LEAP_SECONDS + 2) * _LEAP_SECONDS
        self._steps = 0
        self._last_step = self._to_steps(time_limit) or math.inf
        self.scene.machine.start()
        if suction := self._profiles[0].suction:
            offset = self._profiles[0].tool_offset
            self.vacuum = Vacuum(self.scene, self.scene.arms[0], suction, offset)
        scene = self.scene
        parts = [scene.things[name] for name in scene.movable if scene.lets_parts_sleep]
        self.sleep = Sleep(scene.model, scene.data, parts)
        self._truth = ground_truth.GroundTruth(self.scene, self.base_from_world, self._max_force)
        self._record()
        return self._instruction

    def finish(self, video: bool = False, frames: bool = False) -> tuple[Evidence, bytes]:
        seconds = self.elapsed
        for arm in self.arms:
            arm.cancel()
        # A machine that would finish while the parts settle was still left running.
        self._advance(self._to_steps(_SETTLE_SECONDS), with_machine=False)
        mujoco.mj_forward(self.scene.model, self.scene.data)
        evidence = self._truth.evidence(self._instruction, seconds)
        if frames and (not evidence.success or evidence.peak_force > self._max_force):
            key_frames = [
                KeyFrame(time=time, caption=words, jpeg=to_jpeg(self._still(still)))
                for time, words, still in self._truth.key_moments()
            ]
            evidence = evidence.model_copy(update={"frames": key_frames})
        if not video:
            return evidence, b""
        rate = round(1 / ground_truth.PERIOD)
        return evidence, encode_mp4(self._replay(), rate, rendering.COLUMNS, rendering.ROWS)

    def close(self) -> None:
        self._scenes.close()

    @property
    def scene(self) -> SimScene:
        return self.loaded.scene

    @property
    def base_from_world(self) -> Array:
        return self.loaded.base_from_world

    @property
    def elapsed(self) -> float:
        """Seconds of this episode."""
        return round(self._steps * self._step_seconds, 6)

    @property
    def latest_moment(self) -> Moment:
        return self._truth.latest

    def clock(self) -> float:
        return round(self._epoch + self._steps * self._step_seconds, 6)

    def pass_time(self, seconds: float) -> None:
        wanted = max(1, self._to_steps(seconds))
        allowed = int(max(0, min(wanted, self._last_step - self._steps)))
        self._advance(allowed)
        if allowed < wanted:
            limit = self._last_step * self._step_seconds
            raise Skill2RealError(ErrorCode.TIME_LIMIT, f"the episode's {limit:g} s are spent")

    def raise_if_overloaded(self) -> None:
        """As an arm's own protective stop, which misses no peak between two readings."""
        force, self._truth.overload = self._truth.overload, 0.0
        if force:
            why = f"the wrist felt {force:.0f} N, and max_force is {self._max_force:g}"
            raise Skill2RealError(ErrorCode.LIMIT_EXCEEDED, why)

    def drops_a_frame(self) -> bool:
        return bool(self._drops.random() < self.conditions.dropped_frames)

    def expose(self, camera: str) -> Callable[[], Frame]:
        """The image of this moment, for the thread that resets to render while time goes on."""
        self.scene.update_visuals()
        loaded, conditions, moment = self.loaded, self.conditions, self._steps
        positions = self.scene.data.qpos.copy()
        return lambda: degraded(loaded.render(positions, camera), camera, conditions, moment)

    def _require_the_cells_layout(self, scene: str) -> None:
        if self._second:
            base = self.scene.data.body(self.scene.arms[1].base).xpos
            if math.dist(transform(self.base_from_world, base), self._second.base.xyz) > _MISPLACED:
                raise invalid(f"in {scene}, the arms stand as in the cell {own_cell(scene)}")

    def _replay(self) -> Iterator[Array]:
        return map(self._still, self._truth.film)

    def _still(self, still: ground_truth.Still) -> Array:
        opacities = self.scene.model.geom_rgba[:, 3]
        now, opacities[:] = opacities.copy(), still.opacities
        try:
            return self.loaded.render(still.positions, "scene").color
        finally:
            opacities[:] = now

    def _advance(self, steps: int, with_machine: bool = True) -> None:
        period, control = self._to_steps(ground_truth.PERIOD), self._to_steps(_CONTROL_PERIOD)
        arms, sleep = list(enumerate(self.loaded.arms)), self.sleep
        self.scene.lacks_contacts = False
        sleep.resume()
        try:
            for _ in range(steps):
                if is_control_step := (self._steps + 1) % control == 0:
                    sleep.suspend()
                self._step()
                self._steps += 1
                for index, arm in arms:
                    self._truth.record_force(index, arm.load())
                if is_control_step:
                    self.scene.control_step()
                    if with_machine:
                        self.scene.machine.step(self.elapsed)
                    sleep.review()
                    sleep.resume()
                if self._steps % period == 0:
                    self._record()
        finally:
            sleep.suspend()
            self.scene.lacks_contacts = bool(len(sleep.asleep) and self._steps % control)

    def _step(self) -> None:
        for arm in self.arms:
            arm.servos.drive()
        if self.vacuum:
            self.vacuum.step(self.elapsed)
        else:
            scene = self.loaded.scene
            mujoco.mj_step(scene.model, scene.data)

    def _record(self) -> None:
        if vacuum := self.vacuum:
            self._truth.record(self.time, vacuum.as_jaws, vacuum.sealed_on)
        else:
            self._truth.record(self.time, min(arm.servos.jaw_command for arm in self.arms))

    def _to_steps(self, seconds: float) -> int:
        return round(seconds / self._step_seconds)


def mujoco_version() -> str:
    """The installed version. Warns if scores under it cannot be compared with published ones."""
    version = metadata.version("mujoco")
    if tuple(map(int, version.split(".")[:2])) >= (3, 4):
        warnings.warn(
            f"MuJoCo {version} settles LIBERO's stored states differently from versions below "
            "3.4, so these results are not comparable with published ones",
            stacklevel=2,
        )
    return version
