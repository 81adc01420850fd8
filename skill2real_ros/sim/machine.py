"""The signals of a simulated cell, and the scripted machine that answers its outputs."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from skill2real_ros.config.machine import Conditions, Rule


@dataclass
class _Run:
    rule: Rule
    held: bool | None = None  # its `when`, at the last step
    sets_at: float = math.inf
    ends_at: float = math.inf


class Machine:
    """Rules run in order, so each sees what those before it have just set."""

    def __init__(
        self,
        rules: Iterable[Rule] = (),
        joint: Callable[[str], float] = lambda _: math.nan,
        is_loaded: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._runs, self._joint, self._is_loaded = list(map(_Run, rules)), joint, is_loaded
        self._on: set[str] = set()
        self.rises = Counter[str]()  # how often each has come on since the start

    def start(self) -> None:
        self._runs, self._on = [_Run(run.rule) for run in self._runs], set()
        self.step(0.0)
        self.rises.clear()

    def value(self, name: str) -> bool:
        return name in self._on

    def switch(self, name: str, value: bool, now: float) -> None:
        """From outside. The rules see it at once, so that they miss no pulse."""
        self._set(name, value)
        self.step(now)

    def step(self, now: float) -> None:
        for run in self._runs:
            rule, holds = run.rule, self._hold(run.rule.when)
            is_idle = run.sets_at == run.ends_at == math.inf
            fires = holds and not run.held and is_idle and self._hold(rule.provided)
            if fires and all(map(self._is_loaded, rule.seated)):
                run.sets_at = now + rule.after
            if rule.momentary and not holds and run.held is not False:
                run.sets_at, run.ends_at = math.inf, now
            run.held = holds
            if now >= run.sets_at:
                run.sets_at, run.ends_at = math.inf, now + (rule.lasts or math.inf)
                for name, value in rule.set.items():
                    self._set(name, value)
            elif now >= run.ends_at:
                run.ends_at = math.inf
                for name, value in rule.set.items():
                    self._set(name, not value)

    def _set(self, name: str, value: bool) -> None:
        self.rises[name] += value and name not in self._on
        self._on = self._on | {name} if value else self._on - {name}

    def _hold(self, conditions: Conditions) -> bool:
        return all(
            wanted[0] <= self._joint(name) <= wanted[1]
            if isinstance(wanted, tuple)
            else self.value(name) == wanted
            for name, wanted in conditions.items()
        )
