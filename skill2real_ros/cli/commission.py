"""`commission`: five stages from a first motion to endurance."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.live_target import running_target
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.config.randomization import PLAIN, load_randomization
from skill2real_ros.core.outputs import owning

if TYPE_CHECKING:
    pass
from skill2real_ros.cli.trials import Instruction, Scene, Yes, trial_operator


def commission(
    out: Annotated[Path, Option(help="Folder of the records; a later run goes on from them")],
    instruction: Instruction = "",
    until: Annotated[
        Literal["poses", "trajectories", "task", "disturbances", "endurance"],
        Option(help="The last stage to run"),
    ] = "endurance",
    trials: Annotated[
        int, Option(min=1, max=1000, help="Trials of the task and each disturbance")
    ] = 5,
    endurance: Annotated[int, Option(min=1, max=10_000, help="Trials of the last stage")] = 30,
    least_success: Annotated[float, Option(min=0, max=1, help="Share that must succeed")] = 0.8,
    fit: Annotated[str, Option(help="The randomisation that `identify` wrote")] = "",
    scene: Scene = "",
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Take a cell through five gated stages. Exits with 1 at the first that fails."""
    with reporting(as_json) as output:
        from skill2real_ros.transfer.commissioning import Commissioning, Terms
        from skill2real_ros.transfer.records import require_own

        ranges = load_randomization(fit)
        terms = Terms(trials, endurance, least_success, ranges.middle if ranges else PLAIN)
        with owning(out, "another command") as folder:
            require_own(folder)
            with running_target(namespace) as target:
                attendant = trial_operator(target, instruction, scene, yes)
                stages = Commissioning(target, attendant, folder, terms, output.say).run(until)
        passed = all(stage.passed for stage in stages)
        output.result = {"passed": passed, "stages": [stage.model_dump() for stage in stages]}
        output.status = 0 if passed else FAILED
