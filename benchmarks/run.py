"""Run the benchmarks whose stored results are not of this code and these memories.

Run it again after a kill, and it goes on from the episode at which it stopped.
"""

import argparse
import os
import resource
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches

import stored
from registry import BENCHMARKS, Benchmark

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.outputs import owning
from skill2real_ros.core.processes import SINGLE_THREADED

SCRIPTS = stored.ROOT / "benchmarks"
_PATIENCE = 10  # times the estimate, and at least an hour


def is_current(benchmark: Benchmark, full: bool) -> bool:
    """A result of the full size also serves for the default one."""
    result = stored.load(benchmark.name)
    commands = {shlex.join(benchmark.command(size)) for size in (full, True)}
    return bool(result and stored.is_current(result) and result["measured"]["command"] in commands)


def reason_to_skip(benchmark: Benchmark, given: argparse.Namespace) -> str:
    if benchmark.named and not given.names:
        return f"runs only when named: {benchmark.named}"
    if benchmark.long and not (given.names or given.full):
        return "has no small size: name it, or give --full"
    if is_current(benchmark, given.full) and not (given.again or given.smoke):
        return "is current"
    return benchmark.missing()


def run(benchmark: Benchmark, given: argparse.Namespace) -> bool:
    folder, began = stored.workplace(given.smoke) / benchmark.name, time.monotonic()
    script, *arguments = benchmark.command(given.full)
    line = [stored.ROOT / "scripts/loopback-only", sys.executable, SCRIPTS / script, *arguments]
    own = {stored.NAME_VARIABLE: benchmark.name, stored.SMOKE_VARIABLE: str(int(given.smoke))}
    deadline = 60 * max(60, _PATIENCE * benchmark.cost(given.full))
    log = folder.with_suffix(".log")
    print(f"{benchmark.name}: running, with its output in {log}", flush=True)
    try:
        with owning(folder, "another run"), log.open("w") as file:
            for path in list(folder.iterdir()) if given.again else []:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            subprocess.run(
                line,
                stdout=file,
                stderr=file,
                cwd=stored.ROOT,
                env=os.environ | SINGLE_THREADED | own,
                timeout=deadline,
                check=True,
            )
    except subprocess.CalledProcessError:
        trouble = "\n    ".join(log.read_text().splitlines()[-8:])
    except subprocess.TimeoutExpired:
        trouble = f"it took over {deadline / 60:.0f} minutes"
    except Skill2RealError as error:
        trouble = error.message
    else:
        print(f"{benchmark.name}: done in {time.monotonic() - began:.0f} s", flush=True)
        return True
    print(f"{benchmark.name}: FAILED\n    {trouble}", flush=True)
    return False


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Only these")
    parser.add_argument("--list", action="store_true", help="Show what would run, and its cost")
    parser.add_argument("--full", action="store_true", help="At the protocol's full size")
    parser.add_argument("--jobs", type=int, default=1, help="Benchmarks at once, a core each")
    parser.add_argument("--again", action="store_true", help="Measure the named ones afresh")
    parser.add_argument(
        "--smoke", action="store_true", help="Only try each script, on training data; store nothing"
    )
    given, known = parser.parse_args(arguments), [own.name for own in BENCHMARKS]
    for name in given.names:
        if name not in known:
            near = ", ".join(get_close_matches(name, known)) or "--list"
            parser.error(f"no benchmark {name!r}; try {near}")
    if given.again and not given.names:
        parser.error("--again needs names")
    if given.jobs < 1:
        parser.error("--jobs must be at least 1")
    return given


def main(arguments: Sequence[str] | None = None) -> int:
    given, waiting = parse(arguments), []
    for benchmark in (own for own in BENCHMARKS if not given.names or own.name in given.names):
        if not (reason := reason_to_skip(benchmark, given)):
            waiting.append(benchmark)
        if reason or given.list:
            note = f"skipped: {reason}" if reason else shlex.join(benchmark.command(given.full))
            print(f"{benchmark.name:25}{benchmark.cost(given.full):6.1f} min  {note}")
    minutes = sum(own.cost(given.full) for own in waiting)
    print(f"{len(waiting)} to run" + f", in about {minutes:.0f} core-minutes" * (not given.smoke))
    if given.list:
        return 0
    pool, shared = ThreadPoolExecutor(given.jobs), [own for own in waiting if not own.alone]
    try:
        passed = dict(zip(shared, pool.map(lambda own: run(own, given), shared), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)  # or Ctrl-C would only start the next
    passed |= {own: run(own, given) for own in waiting if own.alone}
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) / 60
    failed = [own.name for own, good in passed.items() if not good]
    print(f"{spent:.1f} core-minutes spent.", f"Failed: {' '.join(failed)}" if failed else "")
    if waiting and not given.smoke:
        print("Now redraw the pages: python benchmarks/redraw.py")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
