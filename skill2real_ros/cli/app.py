"""The entry point."""

import os
import signal
import sys
from typing import Annotated

from typer import Exit, Option, Typer, TyperException

from skill2real_ros import __version__
from skill2real_ros.cli.output import reporting
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.processes import SINGLE_THREADED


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
    from skill2real_ros.cli import (
        commissioning,
        doctor,
        evaluating,
        exploring,
        measuring,
        memory,
        outside,
        practice,
        reports,
        running,
        serving,
        stacks,
        teaching,
        training,
        watching,
    )

    app = Typer(callback=_root, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    for command in (
        running.demo,
        stacks.up,
        running.run,
        stacks.robot,
        watching.view,
        watching.record,
        teaching.teach,
        evaluating.eval_,
        practice.practice,
        training.train,
        outside.attempt,
        outside.propose,
        serving.mcp,
        exploring.explore,
        measuring.identify,
        measuring.calibrate,
        commissioning.residual,
        commissioning.commission,
        commissioning.transfer,
        reports.report,
        doctor.doctor,
    ):
        kind = stacks.UpCommand if command is stacks.up else None
        app.command(command.__name__.rstrip("_"), cls=kind)(command)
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
