"""`residual`: a correction of commanded poses, from trials."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.live_target import running_target
from skill2real_ros.cli.output import reporting
from skill2real_ros.config.residual import MAX_BOUND, Residual
from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.files import dump_yaml, parse_yaml
from skill2real_ros.core.outputs import require_file, write_file

if TYPE_CHECKING:
    pass
from skill2real_ros.cli.trials import Instruction, Scene, Yes, trial_operator


def residual(
    out: Annotated[Path, Option(help="The file to write")],
    instruction: Instruction = "",
    episodes: Annotated[int, Option(min=2, max=200, help="Episodes to watch")] = 20,
    bound: Annotated[float, Option(help="Metres that the correction never exceeds")] = 0.02,
    scene: Scene = "",
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Fit a small correction of commanded poses, from where the cameras see the arm at work."""
    with reporting(as_json) as output:
        from skill2real_ros.transfer import records
        from skill2real_ros.transfer.arm_registration import fit_residual

        check_range("--bound, in metres,", bound, 0.001, MAX_BOUND)
        out, watched = require_file(out, _is_residual), []
        with running_target(namespace) as target:
            if target.cell.second_arm:
                raise invalid("a residual is for a cell with one arm")
            attendant = trial_operator(target, instruction, scene, yes)
            attendant.confirm(f"The robot will try the task {episodes} times.")
            for number in range(episodes):
                words = attendant.prepare(number, records.PLAIN)
                with target.watching() as observations:
                    outcome = target.skills.run_task(words)
                watched.append(observations)
                output.say(
                    f"episode {number + 1}: {outcome.verdict}, {len(observations)} views of the arm"
                )
        found, whole = fit_residual(watched, bound)
        write_file(out, dump_yaml(found).encode(), _is_residual)
        output.result = found.model_dump() | {"whole_offset": whole, "out": str(out.resolve())}
        output.say(f"The cameras see the arm {1000 * whole:.1f} mm from where its joints put it.")
        if whole > bound:
            output.say(
                f"Only {1000 * bound:g} mm of that are corrected; run `skill2real calibrate`."
            )
        output.say(f"To use it, add to the cell's file: residual: {out.resolve()}")


def _is_residual(head: bytes) -> bool:
    """As it was written: one that a person has made or annotated is theirs."""
    return dump_yaml(parse_yaml(Residual, head.decode(), "")).encode() == head
