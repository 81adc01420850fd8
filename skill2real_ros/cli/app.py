"""The entry point."""

import ast
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer, TyperException

from skill2real_ros import __version__
from skill2real_ros.cli.basics import MEMORY_HELP
from skill2real_ros.cli.output import reporting
from skill2real_ros.cli.robot import robot
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import SINGLE_THREADED

# Each is the function NAME in cli/NAME.py. The help lists them in this order.
_COMMANDS = (
    "demo init up run plan robot view record recreate see teach eval practice train attempt "
    "propose mcp explore identify calibrate residual commission transfer report doctor"
).split()
_YOUNG_OBJECTS = 20_000  # between collections; at Python's 700 they are a tenth of start-up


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


def _app() -> Typer:
    return Typer(callback=_root, no_args_is_help=True, add_completion=False, rich_markup_mode=None)


def _function(name: str) -> str:
    return "eval_" if name == "eval" else name


def commands(names: Sequence[str] = (*_COMMANDS, "memory")) -> Typer:
    app = _app()
    for name in names:
        module = importlib.import_module(f"skill2real_ros.cli.{name}")
        if name == "memory":
            app.add_typer(module.app, name=name)
        else:
            kind = module.UpCommand if name == "up" else None
            app.command(name, cls=kind)(getattr(module, _function(name)))
    return app


def summaries() -> Typer:
    """The commands' names and help alone, from their source."""
    app = _app()
    for name in _COMMANDS:
        module = ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes())
        functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
        app.command(name, help=ast.get_docstring(functions[_function(name)]))(lambda: None)
    app.command("memory", help=MEMORY_HELP)(lambda: None)
    return app


def _needed(arguments: Sequence[str]) -> Typer:
    """Importing every command takes seconds, which a stop should not wait for."""
    first = arguments[0] if arguments else "--help"
    if first in (*_COMMANDS, "memory"):
        return commands([first])
    return summaries() if first in ("--help", "--version") else commands()


def main() -> None:
    for variable, value in SINGLE_THREADED.items():
        os.environ.setdefault(variable, value)  # before NumPy loads
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    gc.set_threshold(_YOUNG_OBJECTS)
    match sys.argv[1:]:  # Typer's parser would load Pydantic first
        case ["robot", "stop"]:
            return robot("stop")
        case ["robot", "stop", "--namespace", namespace]:
            return robot("stop", namespace)
    as_json = "--json" in sys.argv
    try:
        _needed(sys.argv[1:])(prog_name="skill2real", standalone_mode=not as_json)
    except TyperException as error:  # a usage error, which must honour --json like any other
        with reporting(as_json):
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, str(error)) from None
