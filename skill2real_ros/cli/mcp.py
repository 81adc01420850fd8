"""`mcp`: the loop as a server on standard input and output."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from typing import Annotated

from typer import Argument

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.memory.store import load_memory, memory_path
from skill2real_ros.ros.bringup.settings import Settings


def mcp(
    memory: Annotated[str, Argument(help="A folder from `memory fork`; a frozen one is only read")],
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    workers: options.Workers = None,
) -> None:
    """Serve attempt and propose to an MCP client on stdio, for one memory and the given tasks."""
    # An exception would wait for the thread that reads standard input. Ending at once is safe:
    # workers follow their parent, and a memory is updated whole or not at all.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    wire = os.dup(1)
    os.dup2(2, 1)  # LIBERO prints, also from C
    with reporting(as_json=False):
        from skill2real_ros.evaluation.evaluate import Rig
        from skill2real_ros.learning.agents.mcp_server import build_server
        from skill2real_ros.learning.agents.workers import WarmWorkers

        folder = memory_path(memory)
        load_memory(folder)
        scenes = options.choose_scenes(suite, tasks, bddl)
        count = options.count_workers(workers, "direct", sys.maxsize)
        rig = Rig(Settings(scene=scenes[0], cell=cell, randomize=randomize), workers=count)
        with closing(WarmWorkers(rig)) as warm:
            server = build_server(folder, scenes, warm)
            with _lending(wire):
                server.run("stdio")


@contextmanager
def _lending(wire: int) -> Iterator[None]:
    """The transport takes descriptor 1 for itself while it serves, and then puts it back."""
    assert sys.__stdout__ is not None
    sys.__stdout__.flush()
    os.dup2(wire, 1)
    try:
        with redirect_stdout(sys.__stdout__):
            yield
    finally:
        os.dup2(2, 1)
