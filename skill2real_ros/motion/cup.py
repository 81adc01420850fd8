"""A suction cup, worked by its valve and known only through its vacuum switch."""

from collections.abc import Callable

from skill2real_ros.config.suction import SWITCH, VALVE, Suction
from skill2real_ros.core.driver import Driver, Reading
from skill2real_ros.core.errors import ErrorCode, Skill2RealError


class Cup:
    """Only `switch` ever turns the vacuum off, so no stop, fault or restart drops a part."""

    def __init__(self, driver: Driver, suction: Suction, max_age: float) -> None:
        """`max_age` is how late the switch's signal may be."""
        self._driver, self.suction = driver, suction
        self._patience = suction.seal_time + max_age
        self.is_on = False  # as last commanded
        self.holds = False  # it sealed, and the switch has been on at every look since
        self._is_known = False  # a process before this one may have left a part hanging

    def feel(self) -> bool:
        """Whether it still holds. A seal that broke stays lost, whatever the cup meets next."""
        if not self._is_known:
            self.is_on = self.holds = self._driver.signal(SWITCH)
            self._is_known = True
        elif self.holds:
            self.holds = self._driver.signal(SWITCH)
        return self.holds

    def switch(self, on: bool, tick: Callable[[], Reading]) -> None:
        """Returns once the switch has followed, or cannot be expected to. `tick` lets time pass."""
        if on and not self.feel() and not self.is_on and self._driver.signal(SWITCH):
            why = (
                f"{SWITCH} is on with the vacuum off; is it stuck, or wired to be normally closed?"
            )
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, why)
        self._driver.set_signal(VALVE, on)
        self.is_on, self._is_known = on, True
        if self.await_switch(tick) and not on:
            why = f"{VALVE} was switched off, and {SWITCH} is still on; a part may hang"
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, why)

    def await_switch(self, tick: Callable[[], Reading]) -> bool:
        """Whether it holds, once the switch has had time to follow the valve."""
        deadline = self._driver.read().time + self._patience
        while (sealed := self._driver.signal(SWITCH)) != self.is_on and tick().time < deadline:
            pass
        self.holds = sealed
        return sealed
