"""Position servos over the benchmark's torque motors, within the same torque limits."""

from collections import deque
from typing import Any

import mujoco
import numpy as np
from scipy.interpolate import CubicHermiteSpline

from skill2real_ros.config import Profile
from skill2real_ros.config.randomization import PLAIN, Conditions
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.sim.robots.model import Arm
from skill2real_ros.sim.scene import SimScene

_STIFFNESS = 2000.0  # N m/rad
_DAMPING = 120.0  # N m s/rad


class Servos:
    def __init__(
        self, scene: SimScene, arm: Arm, profile: Profile, conditions: Conditions = PLAIN
    ) -> None:
        model = self._model = scene.model
        self._data = scene.data
        self._stiffness = _STIFFNESS * conditions.servo_gain
        self._damping = _DAMPING * conditions.damping
        driven = model.actuator_trnid[:, 0]
        motors = {model.joint(joint).name: motor for motor, joint in enumerate(driven)}
        fingers = {name: joint for name, joint in arm.fingers.items() if name in motors}
        self._gripper = profile.gripper.model_copy(update={"joints": fingers})
        self._motors = np.array([motors[name] for name in arm.joints])
        self._positions = model.jnt_qposadr[driven[self._motors]]
        self._speeds = model.jnt_dofadr[driven[self._motors]]
        self._finger_motors = [motors[name] for name in fingers]
        self._finger_positions = model.jnt_qposadr[driven[self._finger_motors]]
        # `drive` runs 500 times a second, and on so few numbers plain floats beat NumPy.
        self._state: list[Any] = [
            own.data for own in (self._data.qpos, self._data.qvel, self._data.qfrc_bias)
        ]
        self._controls: Any = self._data.ctrl.data
        self._wiring = np.column_stack([self._motors, self._positions, self._speeds]).tolist()
        self.hold()
        self.grip(profile.gripper.max_width)
        steps, self._late_share = divmod(conditions.delay / model.opt.timestep, 1)
        # Commands on their way, the oldest first. What acts lies between the first two.
        self._on_the_way = deque([self._command()] * (int(steps) + 2), int(steps) + 2)
        self._is_late = conditions.delay > 0

    @property
    def joints(self) -> Array:
        return self._data.qpos[self._positions]

    @property
    def velocities(self) -> Array:
        return self._data.qvel[self._speeds]

    @property
    def jaw_width(self) -> float:
        fingers = self._data.qpos[self._finger_positions].tolist()
        return self._gripper.width(dict(zip(self._gripper.joints, fingers, strict=True)))

    @property
    def finished(self) -> bool:
        return self._cursor == len(self._setpoints) - 1

    @property
    def reference(self) -> Array:
        """Where the trajectory has the joints now."""
        return self._targets[self._cursor]

    def hold(self) -> None:
        self._targets = self.joints[None]
        self._setpoints = self._stiffness * self.joints[None]
        self._cursor = 0

    def follow(self, trajectory: Trajectory) -> None:
        curve = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)
        step = self._model.opt.timestep
        times = np.append(np.arange(0, trajectory.duration, step), trajectory.duration)
        inertia = np.empty((self._model.nv, self._model.nv))
        mujoco.mj_fullM(self._model, inertia, self._data.qM)
        self._targets = curve(times)
        # The part of each torque that does not depend on measurements.
        self._setpoints = self._stiffness * self._targets + self._damping * curve(times, 1)
        self._setpoints[:-1] += curve(times[:-1], 2) @ inertia[np.ix_(self._speeds, self._speeds)]
        self._cursor = 0

    def grip(self, width: float) -> None:
        self.jaw_command = width
        self._fingers = list(self._gripper.positions(width).values())

    def drive(self) -> None:
        """Set the motors for the next step of the physics."""
        setpoint, fingers = self._command()
        if self._is_late:
            self._on_the_way.append((setpoint, fingers))
            (older, _), (newer, fingers) = self._on_the_way[0], self._on_the_way[1]
            setpoint = newer + self._late_share * (older - newer)
        (positions, speeds, biases), controls = self._state, self._controls
        stiffness, damping = self._stiffness, self._damping
        for motor, position in zip(self._finger_motors, fingers, strict=True):
            controls[motor] = position
        for (motor, q, v), torque in zip(self._wiring, setpoint.tolist(), strict=True):
            controls[motor] = torque - stiffness * positions[q] - damping * speeds[v] + biases[v]
        if not self.finished:
            self._cursor += 1

    def _command(self) -> tuple[Array, list[float]]:
        return self._setpoints[self._cursor], self._fingers
