"""A local process that runs calls one at a time, and may be killed at any moment.

A ProcessPoolExecutor waits for ever if its process dies while it sends a large result, since the
parent holds the pipe's other end too. Here only the worker does, so its death ends the wait.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

_T = TypeVar("_T")
_EXIT = 30.0  # wall seconds


class Worker:
    """Its process starts at the first call. Once that is dead, calls raise `BrokenExecutor`."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._far_end,), daemon=True)
        self._calls = ThreadPoolExecutor(1)

    def submit(self, function: Callable[..., _T], *arguments: object) -> Future[_T]:
        if not self._far_end.closed:
            with self._far_end:
                self._process.start()
        return self._calls.submit(self._call, function, arguments)

    def kill(self) -> None:
        if self._process.is_alive():
            self._process.kill()

    def close(self) -> None:
        """Waits for a call in progress."""
        self._calls.shutdown(cancel_futures=True)
        self._pipe.close()
        if self._process.is_alive():
            self._process.join(_EXIT)
            self.kill()

    def _call(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        try:
            self._pipe.send((function, arguments))
            result, error = self._pipe.recv()
        except (EOFError, OSError) as lost:
            raise BrokenExecutor("a worker died") from lost
        if error:
            raise error
        return result


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # LIBERO prints
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(
    function: Callable[..., Any], arguments: tuple[object, ...]
) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
