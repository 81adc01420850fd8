"""Ending whatever the current thread is doing, without a flag in every signature."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from skill2real_ros.core.errors import ErrorCode, Skill2RealError

Cause = Callable[[], Skill2RealError | None]  # any thread may ask

_causes: ContextVar[tuple[Cause, ...]] = ContextVar("causes", default=())


@contextmanager
def interruptible(cause: Cause) -> Iterator[None]:
    """Inside the block, motions and skills end with the error that `cause()` gives.

    Blocks nest, and the innermost cause comes first.
    """
    token = _causes.set((cause, *_causes.get()))
    try:
        yield
    finally:
        _causes.reset(token)


def cancellable(requested: Callable[[], bool]) -> AbstractContextManager[None]:
    """Inside the block, motions and skills end with CANCELLED once `requested()` is true."""
    error = ErrorCode.CANCELLED, "cancelled on request"
    return interruptible(lambda: Skill2RealError(*error) if requested() else None)


@contextmanager
def shielded() -> Iterator[None]:
    """For the last questions to the robot, once a task has been ended."""
    token = _causes.set(())
    try:
        yield
    finally:
        _causes.reset(token)


def interruption() -> Skill2RealError | None:
    for cause in _causes.get():
        if error := cause():
            return Skill2RealError(error.code, error.message)  # a copy, for its own traceback
    return None


def cancel_requested() -> bool:
    return interruption() is not None


def raise_if_cancelled() -> None:
    if error := interruption():
        raise error
