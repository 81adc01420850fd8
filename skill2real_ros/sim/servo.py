"""Position servos over the benchmark's torque motors, within the same torque limits."""

import mujoco
import numpy as np
from scipy.interpolate import CubicHermiteSpline

from skill2real_ros.config import Profile
from skill2real_ros.driver import Array, Trajectory
from skill2real_ros.sim.libero import LiberoScene

_STIFFNESS = 2000.0  # N m/rad
_DAMPING = 120.0  # N m s/rad


class Servos:
    def __init__(self, scene: LiberoScene, profile: Profile) -> None:
        model = self._model = scene.model
        self._data = scene.data
        driven = model.actuator_trnid[:, 0]
        motors = {model.joint(joint).name: motor for motor, joint in enumerate(driven)}
        fingers = {name: joint for name, joint in scene.machine.fingers.items() if name in motors}
        self._gripper = profile.gripper.model_copy(update={"joints": fingers})
        self._motors = np.array([motors[name] for name in scene.arm_joints])
        self._positions = model.jnt_qposadr[driven[self._motors]]
        self._speeds = model.jnt_dofadr[driven[self._motors]]
        self._finger_motors = [motors[name] for name in fingers]
        self._finger_positions = model.jnt_qposadr[driven[self._finger_motors]]
        self.hold()
        self.grip(profile.gripper.max_width)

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
    def errors(self) -> Array:
        """How far each joint is behind its trajectory."""
        return self._targets[self._cursor] - self.joints

    def hold(self) -> None:
        self._targets = self.joints[None]
        self._setpoints = _STIFFNESS * self.joints[None]
        self._cursor = 0

    def follow(self, trajectory: Trajectory) -> None:
        curve = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)
        step = self._model.opt.timestep
        times = np.append(np.arange(0, trajectory.duration, step), trajectory.duration)
        inertia = np.empty((self._model.nv, self._model.nv))
        mujoco.mj_fullM(self._model, inertia, self._data.qM)
        self._targets = curve(times)
        # The part of each torque that does not depend on measurements.
        self._setpoints = _STIFFNESS * self._targets + _DAMPING * curve(times, 1)
        self._setpoints[:-1] += curve(times[:-1], 2) @ inertia[np.ix_(self._speeds, self._speeds)]
        self._cursor = 0

    def grip(self, width: float) -> None:
        self.jaw_command = width
        self._data.ctrl[self._finger_motors] = list(self._gripper.positions(width).values())

    def step(self) -> None:
        data = self._data
        data.ctrl[self._motors] = (
            self._setpoints[self._cursor]
            - _STIFFNESS * data.qpos[self._positions]
            - _DAMPING * data.qvel[self._speeds]
            + data.qfrc_bias[self._speeds]
        )
        mujoco.mj_step(self._model, data)
        if not self.finished:
            self._cursor += 1
