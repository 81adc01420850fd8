"""Cancelling whatever the current thread is doing, without a flag in every signature."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from skill2real_ros.errors import ErrorCode, Skill2RealError

_requested: ContextVar[Callable[[], bool]] = ContextVar("requested", default=lambda: False)


@contextmanager
def cancellable(requested: Callable[[], bool]) -> Iterator[None]:
    """Inside the block, motions and skills end with CANCELLED once `requested()` is true."""
    token = _requested.set(requested)
    try:
        yield
    finally:
        _requested.reset(token)


def cancel_requested() -> bool:
    return _requested.get()()


def raise_if_cancelled() -> None:
    if cancel_requested():
        raise Skill2RealError(ErrorCode.CANCELLED, "cancelled on request")
