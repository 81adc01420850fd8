"""robot_api's watch on a live arm that a task owns, for the times when no motion guards it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import Robot
from skill2real_ros.motion.arm import RELIEF

_PERIOD = 0.05  # seconds
_LASTING, _LONGEST_GAP = 5.0, 0.5  # of any fault, and of a pause of this process that counts to it


class Sentry:
    """A blow or a protective stop may be over before the next motion, and must still end the task.

    A stream that is stale for a moment is left to that motion, as a look may cause such a pause.
    """

    def __init__(
        self,
        robot: Robot,
        faults: Callable[[], list[Skill2RealError]],
        owner: Callable[[], str],
        stop: Callable[[Skill2RealError], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`owner` is empty while there is nothing to watch."""
        self._robot, self._faults, self._owner, self._stop = robot, faults, owner, stop
        self._watched, self._clock = "", clock
        self._looked, self._faulty = clock(), 0.0  # when it last did, and for how long it has been
        self._first_loads: dict[str, float] = {}  # by arm; a task may lead back from an overload
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)

    def look(self) -> None:
        if (owner := self._owner()) != self._watched:
            self._watched, self._first_loads, self._faulty = owner, {}, 0.0
        if owner and (fault := self._fault() or self._overload()) and self._owner() == owner:
            self._stop(fault)

    def _watch(self) -> None:
        while not self._closing.wait(_PERIOD):
            self.look()

    def _fault(self) -> Skill2RealError | None:
        faults, before, self._looked = self._faults(), self._looked, self._clock()
        self._faulty = self._faulty + min(self._looked - before, _LONGEST_GAP) if faults else 0.0
        is_lasting = self._faulty > _LASTING
        return next((f for f in faults if is_lasting or f.code == ErrorCode.PROTECTIVE_STOP), None)

    def _overload(self) -> Skill2RealError | None:
        for arm in self._robot.arms():
            with suppress(Skill2RealError):
                load = self._robot.state(arm.name).force.norm()
                if load > max(arm.max_force, self._first_loads.setdefault(arm.name, load) + RELIEF):
                    why = f"the wrist felt {load:.0f} N, and max_force is {arm.max_force:g}"
                    return Skill2RealError(
                        ErrorCode.LIMIT_EXCEEDED, f"{arm.name}: {why}" if arm.name else why
                    )
        return None
