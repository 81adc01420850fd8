"""Recorded joint commands, played on the simulated arm with nothing in its way."""

import mujoco
import numpy as np
from scipy.interpolate import CubicSpline

from skill2real_ros.config import Profile
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.sim.servo import Servos
from skill2real_ros.suites.simulator import SuiteSimulator

_CLOSEST = 0.008  # seconds between the samples of a command; closer ones magnify jitter


class Replayer:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._simulator = SuiteSimulator(profile, "bench:empty")
        scene = self._scene = self._simulator.scene
        scene.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
        joints = [scene.model.joint(name) for name in scene.arms[0].joints]
        self._positions = [joint.qposadr[0] for joint in joints]
        self._speeds = [joint.dofadr[0] for joint in joints]
        self._settled = scene.data.qpos.copy()

    def replay(
        self, times: Array, commanded: Array, measured: Array, conditions: Conditions
    ) -> Array:
        """The simulated joints at `times`, from the state in which `measured` begins."""
        model, data, times = self._scene.model, self._scene.data, times - times[0]
        self._simulator.conditions = conditions
        self._simulator.loaded.randomizer.apply(conditions)
        mujoco.mj_resetData(model, data)
        self._simulator.push(np.zeros(3))
        data.qpos[:] = self._settled
        data.qpos[self._positions] = commanded[0]
        mujoco.mj_forward(model, data)
        servos = Servos(self._scene, self._scene.arms[0], self._profile, conditions)
        data.qpos[self._positions] = measured[0]
        data.qvel[self._speeds] = (measured[1] - measured[0]) / times[1]

        knots = slice(None, None, max(1, int(_CLOSEST / np.median(np.diff(times)))))
        curve = CubicSpline(times[knots], commanded[knots])
        servos.follow(Trajectory(times, curve(times), curve(times, 1)))
        steps = np.arange(0, times[-1] + model.opt.timestep, model.opt.timestep)
        path = np.empty((len(steps), len(self._positions)))
        for row in path:
            row[:] = servos.joints
            servos.drive()
            mujoco.mj_step(model, data)
        return np.transpose([np.interp(times, steps, joint) for joint in path.T])
