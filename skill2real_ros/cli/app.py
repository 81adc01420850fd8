"""The entry point."""

import importlib
import os
import signal
import sys
from typing import Annotated

from typer import Exit, Option, Typer, TyperException

from skill2real_ros import __version__
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import SINGLE_THREADED

# Each is the function NAME in cli/NAME.py. The help lists them in this order.
_COMMANDS = (
    "demo init up run plan robot view record see teach eval practice train attempt propose mcp "
    "explore identify calibrate residual commission transfer report doctor"
).split()


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise Exit


def _root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Learn robot skills in simulation and run them, frozen, over ROS 2."""


def commands() -> Typer:
    from skill2real_ros.cli import memory, up

    app = Typer(callback=_root, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    for name in _COMMANDS:
        module = importlib.import_module(f"skill2real_ros.cli.{name}")
        function = getattr(module, "eval_" if name == "eval" else name)
        app.command(name, cls=up.UpCommand if module is up else None)(function)
    app.add_typer(memory.app, name="memory")
    return app


def main() -> None:
    for variable, value in SINGLE_THREADED.items():
        os.environ.setdefault(variable, value)  # before NumPy loads
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    as_json = "--json" in sys.argv
    try:
        commands()(prog_name="skill2real", standalone_mode=not as_json)
    except TyperException as error:  # a usage error, which must honour --json like any other
        with reporting(as_json):
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, str(error)) from None
