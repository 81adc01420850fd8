"""Force following, by replacing short trajectories. It needs only a position controller."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.linalg import null_space
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import MAX_LAG, Array, Reading, Trajectory
from skill2real_ros.core.geometry import rigid
from skill2real_ros.core.types import Motion
from skill2real_ros.motion.arm import Arm, Outcome
from skill2real_ros.motion.following import ended, halt, halting_on_error, start_of
from skill2real_ros.motion.space import Space

GIVE = 0.03  # metres by which pressing may leave its path
_PERIOD = 0.03  # seconds between trajectories
_HORIZON = 0.06  # at which each aims. If no other follows, it stops within as long again.
_LEAST_PACE = 0.01  # the driver reports a standstill as a fault
_APPROACH = 0.01  # m/s, while nothing is felt
_FREE = 0.4  # seconds of that, after a touch
_LEAST_GAIN = 0.1
_FELT = 0.3  # share of the wanted force that counts as being in contact
_OVERLOAD = 30.0  # newtons above three times the wanted force, friction included, that end it
_LEVER = 0.1  # metres at which a torque yields as a force would
_MAX_TILT = 0.05  # radians
_SEARCH_SPEED = 0.012  # m/s
_DROP = 0.12  # seconds for which a search must stay over the way in
_GENTLE = 0.3  # seconds to advance by a pitch, since a fine search is for a fit that can be marred
_ENTERED = 0.004  # metres without a touch, after which it goes twice as fast
_STUCK = 0.3  # seconds under load, with less than `_HEADWAY`, before a search begins
_HEADWAY = 0.002
_SLIP = 0.0005  # m/s, at which a barred part may creep up the jaws, which is no headway
_LONGEST = 60.0  # seconds, apart from the path's own

# From the force and the torque on the tool, and the time since the last call: where the tool
# should be one horizon from now, or how the motion has ended.
Law = Callable[[Array, float], Array | Outcome]


def press_along(arm: Arm, space: Space, path: Trajectory, direction: Array, force: float) -> Motion:
    arm.interlock.approve(
        arm.doing(f"press with {force:g} N along a path of {path.duration:.1f} s")
    )
    law = _Pressing(arm, path, direction, force)
    return steer(arm, space, path.positions[0], law, direction, force, _LONGEST + path.duration)


def insert(
    arm: Arm, space: Space, joints: Array, travel: Array, force: float, radius: float, pitch: float
) -> Motion:
    words = "insert by ({:.3f}, {:.3f}, {:.3f}) with {:g} N".format(*travel, force)
    arm.interlock.approve(arm.doing(words))
    law = _Inserting(arm, joints, travel, force, radius, pitch)
    return steer(arm, space, joints, law, travel / np.linalg.norm(travel), force, _LONGEST)


class _Bearing:
    """How deep to go for a force. Nobody knows how stiff the contact is, so it finds out."""

    def __init__(self, arm: Arm, force: float, speed: float = _APPROACH) -> None:
        limits = arm.profile.limits
        self.depth = 0.0
        self.gain = 1.0  # share of the profile's compliance
        self._force, self._compliance = force, limits.compliance
        self._fastest = min(_APPROACH, arm.interlock.caution.speed * limits.tool_speed)
        self._approach = min(speed, self._fastest)
        self._unfelt = np.inf  # seconds
        self._touched = 0.0  # the depth at which something was last felt
        self._side = -1.0  # of the force, on which it last erred by half

    def advance(self, felt: float, seconds: float) -> None:
        self._unfelt = self._unfelt + seconds if felt < _FELT * self._force else 0.0
        excess = felt / self._force - 1
        if abs(excess) > 0.5 and excess * self._side < 0:  # it has swung across
            self._side = np.sign(excess)
            self.gain = max(self.gain / (2 + max(excess, 0)), _LEAST_GAIN)
        speed = self._compliance * self.gain * (self._force - felt)
        self._touched = self._touched if self._unfelt else self.depth
        most = min(self._fastest, self._approach * (1 + (self.depth > self._touched + _ENTERED)))
        self.depth += float(np.clip(most if self._unfelt > _FREE else speed, -most, most)) * seconds


class _Pressing:
    def __init__(self, arm: Arm, path: Trajectory, direction: Array, force: float) -> None:
        self._arm, self._direction, self._force = arm, direction, force
        self._path = CubicHermiteSpline(path.times, path.positions, path.velocities)
        self._duration = path.duration
        self._clock: float | None = None  # along the path, which begins once the force is there
        self._bearing, self._tilt = _Bearing(arm, force), np.zeros(3)

    def __call__(self, load: Array, seconds: float) -> Array | Outcome:
        force, torque = load
        felt = -float(force @ self._direction)
        self._bearing.advance(felt, seconds)
        if self._clock is not None:
            self._clock += seconds
        elif abs(felt - self._force) < 0.3 * self._force:
            self._clock = 0.0
        if abs(self._bearing.depth) > GIVE:
            return "blocked"
        if (self._clock or 0.0) > self._duration + _HORIZON:
            return "arrived"
        pose = self._arm.kinematics.pose(self._path(min(self._clock or 0.0, self._duration)))
        # A flat tool that bears on one edge turns until it lies flat.
        tipping = torque - self._direction * (torque @ self._direction)
        self._tilt += (
            self._arm.profile.limits.compliance * self._bearing.gain / _LEVER**2 * tipping * seconds
        )
        self._tilt /= max(1.0, float(np.linalg.norm(self._tilt)) / _MAX_TILT)
        turned = Rotation.from_rotvec(self._tilt).as_matrix() @ pose[:3, :3]
        return rigid(turned, pose[:3, 3] + self._direction * self._bearing.depth)


class _Inserting:
    def __init__(
        self, arm: Arm, joints: Array, travel: Array, force: float, radius: float, pitch: float
    ) -> None:
        self._arm, self._force, self._radius, self._pitch = arm, force, radius, pitch
        self._speed = min(_SEARCH_SPEED, pitch / _DROP)
        self._origin = arm.kinematics.pose(joints)
        self._distance = float(np.linalg.norm(travel))
        self._direction = travel / self._distance
        self._across = null_space(self._direction[None])  # (3, 2)
        self._bearing = _Bearing(arm, force, pitch / _GENTLE)
        self._barred_at = self._barred_for = 0.0
        self._angle = 0.0  # of the spiral
        self._center, self._aside = np.zeros(2), np.zeros(2)

    def __call__(self, load: Array, seconds: float) -> Array | Outcome:
        felt, sideways = -float(load[0] @ self._direction), load[0] @ self._across
        self._bearing.advance(felt, seconds)
        if self._bearing.depth > self._distance + _HORIZON * _APPROACH:
            return "arrived"
        if self._bearing.depth > self._barred_at + _HEADWAY:
            self._barred_at, self._barred_for, self._angle = self._bearing.depth, 0.0, 0.0
        elif felt >= _FELT * self._force:
            self._barred_for += seconds
            self._barred_at = min(self._barred_at + _SLIP * seconds, self._bearing.depth)
        searching = self._barred_for > _STUCK
        if searching and felt >= _FELT * self._force:  # a lighter touch may be the way in
            self._angle += self._speed * seconds / np.hypot(self._reach, self._pitch / 2)
        if self._reach > self._radius or self._bearing.depth < -GIVE:
            return "blocked"
        if not searching:
            self._center = self._aside
        # A search drags against friction, so it yields only to a wall.
        excess = np.maximum(np.abs(sideways) - (2.0 if searching else 0.3) * self._force, 0)
        speed = np.minimum(self._arm.profile.limits.compliance * excess, _APPROACH)
        self._center = self._center + np.sign(sideways) * speed * seconds
        self._aside = self._center + self._reach * np.array(
            [np.cos(self._angle), np.sin(self._angle)]
        )
        if np.linalg.norm(self._center) > 2 * self._radius + self._pitch:
            return "blocked"
        shift = (
            self._direction * min(self._bearing.depth, self._distance) + self._across @ self._aside
        )
        return rigid(np.eye(3), shift) @ self._origin

    @property
    def _reach(self) -> float:
        return self._pitch * self._angle / (2 * np.pi)


def steer(
    arm: Arm, space: Space, joints: Array, law: Law, direction: Array, force: float, longest: float
) -> Motion:
    """Forces are counted from what the hand feels at the start, such as the weight of a load.

    Times are the trajectories' own, which a speed slider slows: each begins where the last has got.
    """
    start = reading = start_of(arm, joints)
    resting = arm.load(start)
    ceiling = min(arm.cell.max_force, 3 * force + _OVERLOAD)
    aim, here, rate, seconds = joints, joints, np.zeros_like(joints), _PERIOD * _pace(start)
    played, has_borne = 0.0, False
    outcome: Outcome = "blocked"
    with halting_on_error([arm]):
        while played < longest:
            arm.interlock.raise_if_interrupted()
            arm.enforce_limits(start, reading)
            felt = arm.load(reading) - resting
            has_borne = has_borne or felt[0] @ direction < -_FELT * force
            if not has_borne:
                arm.sensor.check_sign(resting[0], resting[0] + felt[0], direction)
            answer = "contact" if np.linalg.norm(felt[0]) > ceiling else law(felt, seconds)
            if isinstance(answer, str):
                outcome = answer
                break
            solved = arm.kinematics.solve(answer, aim)
            if solved is None or not _is_safe(space, joints, solved, reading.joints):
                break
            speed, aim = (solved - aim) / seconds, solved
            short = Trajectory(
                np.array([0, 1, 2]) * _HORIZON,
                np.array([here, aim, aim + speed * _HORIZON / 2]),
                np.array([rate, speed, np.zeros_like(speed)]),
            )
            arm.driver.follow(short)
            before, reading = reading, arm.driver.wait(_PERIOD)
            seconds = (reading.time - before.time) * _pace(reading)
            played, seconds = played + seconds, min(seconds, short.duration)
            curve = CubicHermiteSpline(short.times, short.positions, short.velocities)
            here, rate = curve(seconds), curve(seconds, 1)
    halt([arm])
    return ended(arm, start, outcome)


def _pace(reading: Reading) -> float:
    return max(reading.pace, _LEAST_PACE)


def _is_safe(space: Space, start: Array, aim: Array, now: Array) -> bool:
    strays = [space.stray(joints) for joints in (start, aim)]
    return (
        np.abs(aim - now).max() < 2 * MAX_LAG
        and strays[1] <= strays[0]
        and not space.forbidden([start, aim])
        and not space.touches_itself(aim)
    )
