"""`identify` and `calibrate`: measuring a cell."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Console
from typer import Argument, Option

from skill2real_ros.api.checks import check_range, invalid
from skill2real_ros.board import SQUARE
from skill2real_ros.cli import options
from skill2real_ros.cli.asking import confirm
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.config import load_cell
from skill2real_ros.files import dump_yaml
from skill2real_ros.outputs import owning, require_file, set_aside, write_file
from skill2real_ros.randomization import load_randomization

if TYPE_CHECKING:
    from skill2real_ros.transfer.target import Target

Yes = Annotated[bool, Option("--yes", help="Do not ask before the arm moves")]


def identify(
    out: Annotated[Path, Option(help="Folder for the recording, the plot and the randomisation")],
    recording: Annotated[
        Path | None, Option(help="CSV, MCAP or rosbag2 to fit, in place of moving the arm")
    ] = None,
    cell: Annotated[str, Option(help="Of the recording")] = "libero",
    robot: options.Robot = "",
    randomize: Annotated[
        str, Option(help="The randomisation whose other ranges are kept")
    ] = "randomization",
    generations: Annotated[int, Option(min=1, max=1000, help="Of CMA-ES")] = 15,
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Fit the simulated arm's gain, damping, friction, payload and delay to a robot's."""
    with reporting(as_json) as output, ExitStack() as held:
        from skill2real_ros.sim.machines import machine_of
        from skill2real_ros.sim.replay import Replayer
        from skill2real_ros.transfer import identification, tracking

        base = load_randomization(randomize or "randomization")
        assert base
        out = held.enter_context(owning(out, "another command"))
        _clear_for_a_fit(out, records=not recording)
        if recording:
            profile = load_cell(cell, robot).profile
            recorded = tracking.read_recording(recording.expanduser(), profile)
        else:
            with running_target(namespace) as target:
                machine_of(profile := target.cell.profile)
                confirm("The arm will go home, and move up to 20 cm around there.", yes)
                recorded = target.excite()
            tracking.write_csv(out / "recording.csv", recorded, profile)
        with Console(stderr=True).status("Fitting"):
            fit = identification.identify(Replayer(profile), recorded, generations)
        fit.plot(plot := io.BytesIO(), profile.joints)
        write_file(out / "fit.png", plot.getvalue(), _is_plot)
        write_file(out / "randomization.yaml", dump_yaml(fit.randomization(base)).encode())
        output.result = {
            "values": fit.values,
            "standard_errors": fit.spreads,
            "errors": fit.errors,
            "improvement": round(fit.improvement, 2),
            "out": str(out.resolve()),
        }
        for name, value in fit.values.items():
            output.say(f"{name}: {value:.4g} +- {fit.spreads[name]:.2g}")
        before, after = (1000 * error for error in fit.errors["unfitted"])
        output.say(f"on motions that were not fitted: {before:.2f} mrad before, {after:.2f} after")
        if after > 1.1 * before:
            output.status = FAILED
            output.say("the fit does not carry over to other motions; do not use it")
        output.say(out.resolve())


def _clear_for_a_fit(out: Path, records: bool) -> None:
    """randomization.yaml is written last. A recording without it is an interrupted fit's."""
    if (out / "randomization.yaml").exists() and (out / "fit.png").exists():
        raise invalid(f"{out} holds an earlier fit; choose another folder")
    require_file(out / "randomization.yaml")
    require_file(out / "fit.png", _is_plot)
    if records and require_file(out / "recording.csv", _is_recording).exists():
        set_aside(out, ["recording.csv"])


def _is_recording(head: bytes) -> bool:
    from skill2real_ros.transfer.spreadsheet import TITLE

    return head.startswith(TITLE.encode())


def _is_plot(head: bytes) -> bool:
    return b"Software\0skill2real identify" in head


def calibrate(
    camera: Annotated[str | None, Argument(help="Its name in the running stack's cell")] = None,
    out: Annotated[Path | None, Option(help="The cell's file to write")] = None,
    board: Annotated[Path | None, Option(help="Only write the board, as a PDF to print")] = None,
    square: Annotated[float, Option(help="Metres of a printed square, as measured")] = SQUARE,
    poses: Annotated[int, Option(min=8, max=100, help="How many to look from")] = 20,
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Find a fixed or wrist camera's pose from a ChArUco board, and write it into a cell's file."""
    with reporting(as_json) as output:
        from skill2real_ros.board import is_board, pdf
        from skill2real_ros.config.cell import Mount
        from skill2real_ros.geometry import to_offset
        from skill2real_ros.transfer import calibration
        from skill2real_ros.transfer.cell_copy import CellCopy

        if board:
            board = write_file(board, pdf(), is_board)
            output.result = {"board": str(board.resolve()), "square": SQUARE}
            output.say(f"Print {board} at 100%, glue it flat, and measure a square.")
            return
        if not camera or not out:
            raise invalid("name a camera and --out, or else --board")
        check_range("--square, in metres,", square, 0.005, 0.2)
        with running_target(namespace) as target:
            target.cell.with_cameras([camera])
            copy = CellCopy(target.operator.setting("cell"), out)
            confirm("The hand will move 7 cm and turn 0.3 rad around where it is.", yes)
            found = calibration.calibrate(target.board_views(camera, poses, square))
            profile = target.cell.profile
        xyz, rpy = to_offset(found.pose)
        errors = (round(found.position_error, 5), round(found.angle_error, 5))
        link = profile.tool_frame if found.on_wrist else profile.base_frame
        mount = Mount(link=link, xyz=xyz, rpy=rpy, uncertainty=errors)
        copy.write(camera, mount)
        output.result = mount.model_dump() | {
            "views": found.views,
            "misfit": found.misfit,
            "out": str(copy.path),
        }
        output.say(
            f"{camera} is on {link} at {xyz}, give or take {1000 * errors[0]:.1f} mm and "
            f"{1000 * errors[1]:.1f} mrad; {found.views} views fit to {found.misfit:.2f} px"
        )
        output.say(f"Start the stack again with {out}")


@contextmanager
def running_target(namespace: str) -> Iterator["Target"]:
    from skill2real_ros.nodes.stack import client_node
    from skill2real_ros.transfer.target import Target

    with client_node(namespace) as node:
        yield Target(node)
