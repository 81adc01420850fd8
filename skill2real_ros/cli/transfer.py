"""`transfer`: results on a target beside those in simulation."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.config import load_cell
from skill2real_ros.core.outputs import require_file, write_file

if TYPE_CHECKING:
    pass


def transfer(
    simulation: Annotated[Path, Argument(help="A folder from `eval --out`")],
    target: Annotated[Path, Argument(help="One from `commission`, or from `eval --via twin`")],
    out: Annotated[Path, Option(help="The page to write")] = Path("transfer.html"),
    cell: Annotated[str, Option(help="The cell whose catalogue names the objects")] = "libero",
    as_json: options.Json = False,
) -> None:
    """Compare results on a robot or the twin with those in simulation."""
    with reporting(as_json) as output:
        from skill2real_ros.perception.recognition.catalogue import load_catalogue
        from skill2real_ros.reporting.transfer_page import compare, is_report, read_trials, render

        out = require_file(out, is_report)
        catalogue = load_catalogue(load_cell(cell).catalogue)
        comparison = compare(read_trials(simulation), read_trials(target), catalogue)
        write_file(out, render(comparison).encode(errors="replace"), is_report)
        output.result = comparison | {"report": str(out.resolve())}
        whole = comparison["all"]
        for where in ("simulation", "target"):
            output.say("{}: {successes} of {trials}".format(where, **whole[where]))
        output.say(f"{whole['verdict']}\n{out.resolve()}")
