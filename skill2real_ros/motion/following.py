"""Running trajectories under guard, and judging the outcome from the sensors."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np

from skill2real_ros.core.driver import MAX_LAG, Array, Playback, Reading, Trajectory
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import separation
from skill2real_ros.core.types import Motion
from skill2real_ros.motion.arm import RELIEF, SETTLE_TIME, TICK, Arm, Outcome, at_rest
from skill2real_ros.motion.drift import Onset

_TOUCH_TICK = 0.01
_LIVE_TICK = 0.004
_MAX_START_GAP = 0.02  # radians between the arm and the start of its trajectory


@dataclass
class Course:
    """What changes along one arm's trajectory."""

    guards: Array  # for each sample
    width: float | None  # to which the jaws go meanwhile
    due: float  # seconds of the trajectory by which they must be there, or else the arm halts
    was_late: bool = False


def follow(
    trajectories: Mapping[Arm, Trajectory],
    max_force: float,
    touch: float | None = None,
    course: Course | None = None,
) -> list[Motion]:
    """Run them together, until all end or one's force passes `max_force` or changes by `touch`.

    A `max_force` of 0 is the arms' usual guard.
    """
    arms = list(trajectories)
    arms[0].interlock.approve("; ".join(_in_words(*pair) for pair in trajectories.items()))
    watches = [_Watch(*pair, max_force, touch, course) for pair in trajectories.items()]
    tick = _LIVE_TICK if arms[0].live else _TOUCH_TICK if max_force else TICK
    with halting_on_error(arms):
        if course and course.width is not None:
            arms[0].driver.grip(course.width)
        for arm, trajectory in trajectories.items():
            arm.driver.follow(trajectory)
        while not all(watch.outcome for watch in watches):
            arms[0].interlock.raise_if_interrupted()
            for watch in watches:  # the arms share a clock, so each waits its share of a tick
                watch.judge(watch.arm.driver.wait(tick / len(arms)))
            if any(watch.outcome in ("contact", "blocked") for watch in watches):
                break
    if any(watch.outcome != "arrived" for watch in watches):
        halt(arms)
    for watch in watches:
        if watch.outcome == "contact":
            watch.onset.require_real()
    return [ended(watch.arm, watch.start, watch.outcome or "blocked") for watch in watches]


def start_of(arm: Arm, joints: Array) -> Reading:
    """The reading with which a motion from `joints` begins."""
    start = arm.driver.read()
    if arm.live and np.abs(start.joints - joints).max() > _MAX_START_GAP:
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, "the arm moved after its path was planned")
    return start


def ended(arm: Arm, start: Reading, outcome: Outcome) -> Motion:
    reading = arm.driver.read()
    arm.enforce_limits(start, reading)
    if arm.cup:
        arm.cup.feel()
    arm.met_at = None if outcome == "arrived" else reading.joints
    motion = Motion(outcome, arm.state(reading))
    arm.slip.note_motion(motion)
    return motion


def halt(arms: Sequence[Arm]) -> None:
    """Every arm is told, even if one does not answer."""
    try:
        arms[0].driver.cancel()
    finally:
        if arms[1:]:
            halt(arms[1:])
    arms[0].await_rest()


@contextmanager
def halting_on_error(arms: Sequence[Arm]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A failure to stop matters more than a request to, and less than the fault behind it.
        is_fault = isinstance(error, Skill2RealError) and error.code in FAULTS
        with suppress(*[Skill2RealError] if is_fault else []):
            halt(arms)
        if is_fault and (cause := arms[0].interlock.cause):  # the stop's own cancel came first
            raise Skill2RealError(cause.code, cause.message) from error
        raise


class _Watch:
    def __init__(
        self,
        arm: Arm,
        trajectory: Trajectory,
        max_force: float,
        touch: float | None,
        course: Course | None,
    ) -> None:
        self.arm, self.start = arm, start_of(arm, trajectory.positions[0])
        self.outcome: Outcome | None = None
        self._trajectory, self._touch = trajectory, touch
        self._resting = arm.force(self.start)
        self.onset = Onset(arm, self._resting)
        self._guard = max_force or arm.usual_guard
        self._least = float(np.linalg.norm(self._resting)) + RELIEF
        self._course, self._sample = course, 0
        self._goal = arm.kinematics.pose(trajectory.positions[-1])
        self._ended = trajectory.duration

    def judge(self, reading: Reading) -> None:
        self.arm.enforce_limits(self.start, reading)
        force = self.arm.force(reading)
        self.onset.note(reading.time, force)
        changed = self._touch is not None and np.linalg.norm(force - self._resting) > self._touch
        if course := self._course:
            self._keep_up(course, reading)
        if changed or np.linalg.norm(force) > max(self._guard, self._least):
            self.outcome = "contact"
            if changed:
                self.arm.sensor.check_sign(self._resting, force, self._direction())
        elif course and self._outruns_the_jaws(course, reading):
            self.outcome, course.was_late = "blocked", True
        else:
            self.outcome = self.outcome or self._progress(reading)

    def _keep_up(self, course: Course, reading: Reading) -> None:
        """By the joints, since a controller may be behind the clock, though never ahead of it."""
        path, first = self._trajectory, self._sample
        last = int(np.searchsorted(path.times, reading.time - self.start.time))
        gaps = np.abs(path.positions[first : max(first, last) + 1] - reading.joints).max(axis=1)
        self._sample += int(gaps.argmin())
        self._guard = float(course.guards[self._sample : self._sample + 2].min())

    def _outruns_the_jaws(self, course: Course, reading: Reading) -> bool:
        if course.width is None or self._trajectory.times[self._sample] < course.due:
            return False
        return not self.arm.has_width(course.width, reading)

    def _direction(self) -> Array:
        way = self._goal[:3, 3] - self.arm.kinematics.pose(self.start.joints)[:3, 3]
        return way / (np.linalg.norm(way) or 1.0)

    def _progress(self, reading: Reading) -> Outcome | None:
        elapsed = round(reading.time - self.start.time, 6)
        playback = reading.playback or _by_the_clock(self._trajectory, elapsed, reading.joints)
        if playback == "lagging":
            return "contact" if self._trajectory.max_lag < MAX_LAG else "blocked"
        if playback == "running":
            self._ended = max(self._ended, elapsed)
            return None
        errors = separation(self.arm.kinematics.pose(reading.joints), self._goal)
        there = np.less(errors, self.arm.profile.arrival).all()
        if (there and at_rest(reading)) or elapsed > self._ended + SETTLE_TIME:
            return "arrived" if there else "blocked"
        return None


def _in_words(arm: Arm, trajectory: Trajectory) -> str:
    end = arm.kinematics.pose(trajectory.positions[-1])[:3, 3]
    words = "move to ({:.3f}, {:.3f}, {:.3f}) in {:.1f} s".format(*end, trajectory.duration)
    return arm.doing(words)


def _by_the_clock(trajectory: Trajectory, elapsed: float, joints: Array) -> Playback:
    due = [np.interp(elapsed, trajectory.times, joint) for joint in trajectory.positions.T]
    if np.abs(due - joints).max() > trajectory.max_lag:
        return "lagging"
    return "done" if elapsed >= trajectory.duration else "running"
