"""`identify`: fitting the simulated arm to a real one."""

import io
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.console import Console
from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.cli.prompts import confirm
from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import dump_yaml
from skill2real_ros.core.outputs import owning, require_file, set_aside, write_file

if TYPE_CHECKING:
    pass
from skill2real_ros.cli.live_target import Yes, running_target


def identify(
    out: Annotated[Path, Option(help="Folder for the recording, the plot and the randomisation")],
    recording: Annotated[
        Path | None, Option(help="CSV, MCAP or rosbag2 to fit, in place of moving the arm")
    ] = None,
    cell: Annotated[str, Option(help="The cell in which it was recorded")] = "libero",
    robot: options.Robot = "",
    randomize: Annotated[
        str, Option(help="The randomisation whose other ranges are kept")
    ] = "randomization",
    generations: Annotated[int, Option(min=1, max=1000, help="Generations of CMA-ES")] = 15,
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Fit the simulated arm's gain, damping, friction, payload and delay to a robot's."""
    with reporting(as_json) as output, ExitStack() as held:
        from skill2real_ros.sim.robots.registry import robot_model
        from skill2real_ros.transfer import identification, recordings
        from skill2real_ros.transfer.replay import Replayer

        base = load_randomization(randomize or "randomization")
        assert base
        out = held.enter_context(owning(out, "another command"))
        _clear_for_a_fit(out, records=not recording)
        if recording:
            profile = load_cell(cell, robot).profile
            recorded = recordings.read_recording(recording.expanduser(), profile)
        else:
            with running_target(namespace) as target:
                robot_model(profile := target.cell.profile)
                confirm("The arm will go home, and move up to 20 cm around there.", yes)
                recorded = target.excite()
            recordings.write_csv(out / "recording.csv", recorded, profile)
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
