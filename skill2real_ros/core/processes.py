"""Accounting for, and tying together, the processes of a run."""

import atexit
import contextlib
import ctypes
import gc
import os
import time

SUPERVISED = "SKILL2REAL_SUPERVISED"  # if set, a node ends when its standard input closes
# Episodes run one to a core. Thread pools on top of that only spin.
SINGLE_THREADED = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
WORKER_BYTES = 1.5e9


def cpu_seconds() -> float:
    """CPU time so far of this process and of everything that it started."""
    import psutil  # every command imports this module, and few need that

    ended = os.times()
    total = time.process_time() + ended.children_user + ended.children_system
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return total


def release_memory() -> None:
    """Hand freed memory back to the system. glibc keeps hundreds of megabytes otherwise."""
    ctypes.CDLL("libc.so.6").malloc_trim(0)


def shorten_pauses() -> None:
    """Keep the garbage collector off all that is loaded: going over it outlasts a watchdog."""
    gc.freeze()
    atexit.register(gc.unfreeze)  # or libraries report leaks
