"""Reading, setting, pulsing and awaiting a cell's digital signals, over any driver."""

from collections.abc import Callable

from skill2real_ros.config.signals import in_words
from skill2real_ros.config.suction import VALVE
from skill2real_ros.core.cancellation import shielded
from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.protocol import LONGEST_WAIT
from skill2real_ros.core.types import SignalState
from skill2real_ros.motion.arm import TICK, Arm

_ECHO = 1.0  # seconds beyond its `max_age` for an output's controller to show a new value


class Signals:
    def __init__(self, arm: Arm) -> None:
        self._cell, self._driver, self._interlock = arm.cell, arm.driver, arm.interlock

    def read(self, name: str) -> bool:
        self._require(name, "signal", list(self._cell.signals))
        if name in self._cell.outputs and self._cell.outputs[name].topic:
            raise invalid(f"{name} is an output on a topic, which cannot be read back")
        return self._driver.signal(name)

    def set(self, name: str, value: bool) -> SignalState:
        self._require_output(name)
        self._interlock.approve(f"switch {name} {in_words(value)}")
        return self._switch(name, value)

    def pulse(self, name: str, seconds: float, value: bool, until: str) -> SignalState:
        self._require_output(name)
        check_range("seconds", seconds, 0, LONGEST_WAIT)
        before = self.read(until) if until else None
        self._interlock.approve(f"switch {name} {in_words(value)} for {seconds:g} s")
        try:
            self._switch(name, value)
            answer = self._await(until, not before, seconds, self.read if until else lambda _: None)
        except BaseException:
            with shielded():  # a start that stays on may start the machine again
                self._driver.set_signal(name, not value, despite_faults=True)
            raise
        with shielded():
            state = self._switch(name, not value, despite_faults=True)
        if until and not answer:
            why = f"{until} has not changed in the {seconds:g} s for which {name} was switched"
            raise Skill2RealError(ErrorCode.SIGNAL_TIMEOUT, why)
        return state

    def wait(self, name: str, value: bool, timeout: float) -> SignalState:
        check_range("timeout", timeout, 0, LONGEST_WAIT)
        if state := self._await(name, value, timeout, self.read):
            return state
        why = f"{name} is still {in_words(not value)} after {timeout:g} s"
        raise Skill2RealError(ErrorCode.SIGNAL_TIMEOUT, why)

    def _switch(self, name: str, value: bool, despite_faults: bool = False) -> SignalState:
        wire = self._cell.outputs[name]
        self._driver.set_signal(name, value, despite_faults)
        if wire.topic:
            return SignalState(name, value, self._driver.wait(TICK).time)
        if state := self._await(name, value, wire.max_age + _ECHO, self._echo):
            return state
        why = f"{name} was switched {in_words(value)}, and {wire.address} has not followed"
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, why)

    def _echo(self, name: str) -> bool | None:
        """An output may have no value until its first command has arrived."""
        try:
            return self._driver.signal(name)
        except Skill2RealError as error:
            if error.code != ErrorCode.STALE_SENSOR:
                raise
            return None

    def _await(
        self, name: str, value: bool, seconds: float, read: Callable[[str], bool | None]
    ) -> SignalState | None:
        time = self._driver.read().time
        deadline = round(time + seconds, 6)
        while read(name) != value:
            self._interlock.raise_if_interrupted()
            if time >= deadline:
                return None
            time = self._driver.wait(TICK).time
        return SignalState(name, value, time)

    def _require_output(self, name: str) -> None:
        if name in self._cell.inputs:
            raise invalid(f"{name} is an input, and only an output can be set")
        if name == VALVE and self._cell.profile.suction:
            raise invalid(f"{name} works the suction cup; switch it with `grip`")
        self._require(name, "output", list(self._cell.outputs))

    def _require(self, name: str, kind: str, known: list[str]) -> None:
        if not known:
            raise Skill2RealError(ErrorCode.NOT_FITTED, f"the cell has no {kind}s")
        if name not in known:
            raise unknown_name(ErrorCode.UNKNOWN_SIGNAL, kind, name, known)
