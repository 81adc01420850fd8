"""How far a long command has got and how long it has left, on standard error."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

_LOG_PERIOD = 30.0  # wall seconds between lines, where there is no terminal


class Meter:
    """A bar on a terminal, and otherwise a line now and then."""

    def __init__(self, bars: Progress) -> None:
        self._bars, self._bar = bars, bars.add_task("", total=None, times="")
        self._began = self._logged = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def show(self, words: str, share: float, bound: str = "about") -> None:
        """`share` is of the whole work, and 0 while that is unknown."""
        times = f"{duration(self.elapsed)} gone"
        if 0 < share < 1:
            times += f", {bound} {duration(self.elapsed * (1 - share) / share)} left"
        self._bars.update(self._bar, description=words, total=1, completed=share, times=times)
        if self._bars.disable and time.monotonic() >= self._logged + _LOG_PERIOD:
            self._logged = time.monotonic()
            self._bars.console.out(f"{words}; {times}", highlight=False)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For printing a line, which the bar would be drawn over."""
        if not self._bars.disable:
            self._bars.stop()
        yield
        self._bars.start()


@contextmanager
def open_meter() -> Iterator[Meter]:
    console = Console(stderr=True)
    words, times = (
        TextColumn(f"{{task.{x}}}", markup=False) for x in ("description", "fields[times]")
    )
    with Progress(
        words,
        BarColumn(20),
        times,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bars:
        yield Meter(bars)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
