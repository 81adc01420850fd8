"""`residual`, `commission` and `transfer`: trials on a twin or a real robot, and their report."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from skill2real_ros.api.checks import check_range, invalid
from skill2real_ros.cli import asking, options
from skill2real_ros.cli.measuring import running_target
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.config import load_cell
from skill2real_ros.config.residual import MAX_BOUND, Residual
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.files import dump_yaml, parse_yaml
from skill2real_ros.outputs import owning, require_file, write_file
from skill2real_ros.randomization import PLAIN, load_randomization

if TYPE_CHECKING:
    from skill2real_ros.transfer.attending import Attendant
    from skill2real_ros.transfer.target import Target

Instruction = Annotated[str, Argument(help="The task; with --scene, its own if left out")]
Scene = Annotated[str, Option(help="On the twin: lay out this scene and judge by it, unattended")]
Yes = Annotated[bool, Option("--yes", help="With --scene: ask nothing")]


def residual(
    out: Annotated[Path, Option(help="The file to write")],
    instruction: Instruction = "",
    episodes: Annotated[int, Option(min=2, max=200, help="How many to watch")] = 20,
    bound: Annotated[float, Option(help="Metres that the correction never exceeds")] = 0.02,
    scene: Scene = "",
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Fit a small correction of commanded poses, from where the cameras see the arm at work."""
    with reporting(as_json) as output:
        from skill2real_ros.transfer import records
        from skill2real_ros.transfer.sighting import fit_residual

        check_range("--bound, in metres,", bound, 0.001, MAX_BOUND)
        out, watched = require_file(out, _is_residual), []
        with running_target(namespace) as target:
            if target.cell.second_arm:
                raise invalid("a residual is for a cell with one arm")
            attendant = _attendant(target, instruction, scene, yes)
            attendant.confirm(f"The robot will try the task {episodes} times.")
            for number in range(episodes):
                words = attendant.prepare(number, records.PLAIN)
                with target.watching() as sightings:
                    outcome = target.skills.run_task(words)
                watched.append(sightings)
                output.say(
                    f"episode {number + 1}: {outcome.error.label}, {len(sightings)} sightings"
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


def commission(
    out: Annotated[Path, Option(help="Folder of the records; a later run goes on from them")],
    instruction: Instruction = "",
    until: Annotated[
        Literal["poses", "trajectories", "task", "disturbances", "endurance"],
        Option(help="The last stage to run"),
    ] = "endurance",
    trials: Annotated[
        int, Option(min=1, max=1000, help="Of the task, and of each disturbance")
    ] = 5,
    endurance: Annotated[int, Option(min=1, max=10_000, help="Trials of the last stage")] = 30,
    least_success: Annotated[float, Option(min=0, max=1, help="That a stage needs")] = 0.8,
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
                attendant = _attendant(target, instruction, scene, yes)
                stages = Commissioning(target, attendant, folder, terms, output.say).run(until)
        passed = all(stage.passed for stage in stages)
        output.result = {"passed": passed, "stages": [stage.model_dump() for stage in stages]}
        output.status = 0 if passed else FAILED


def transfer(
    simulation: Annotated[Path, Argument(help="A folder from `eval --out`")],
    target: Annotated[Path, Argument(help="One from `commission`, or from `eval --via twin`")],
    out: Annotated[Path, Option(help="The page to write")] = Path("transfer.html"),
    cell: Annotated[str, Option(help="Whose catalogue names the objects")] = "libero",
    as_json: options.Json = False,
) -> None:
    """Report how results on a target stand to those in simulation."""
    with reporting(as_json) as output:
        from skill2real_ros.perception.catalogue import load_catalogue
        from skill2real_ros.transfer.report import compare, is_report, read_trials, render

        out = require_file(out, is_report)
        catalogue = load_catalogue(load_cell(cell).catalogue)
        comparison = compare(read_trials(simulation), read_trials(target), catalogue)
        write_file(out, render(comparison).encode(errors="replace"), is_report)
        output.result = comparison | {"report": str(out.resolve())}
        whole = comparison["all"]
        for where in ("simulation", "target"):
            output.say("{}: {successes} of {trials}".format(where, **whole[where]))
        output.say(f"{whole['verdict']}\n{out.resolve()}")


def _is_residual(head: bytes) -> bool:
    """As it was written: one that a person has made or annotated is theirs."""
    return dump_yaml(parse_yaml(Residual, head.decode(), "")).encode() == head


class _Person:
    def __init__(self, target: "Target", instruction: str) -> None:
        self._target, self._instruction = target, instruction

    def confirm(self, text: str) -> None:
        asking.confirm(text)

    def prepare(self, number: int, condition: str) -> str:
        from skill2real_ros.transfer.attending import DISTURBANCES, RECOVERY

        extra = DISTURBANCES[condition][0] if condition in DISTURBANCES else "Change nothing else."
        self.confirm(f"Trial {number + 1}: lay the things out anew. {extra} Then stand clear.")
        self._target.operator.resume(RECOVERY)
        return self._instruction

    def judge(self, outcome: Outcome) -> tuple[bool, int]:
        said = f"{outcome.error.label}: {outcome.message}" if outcome.error else "done"
        success = asking.agrees(f"The robot says {said}. Was the task really done?")
        return success, asking.count("How many times did you step in?")


def _attendant(target: "Target", instruction: str, scene: str, yes: bool) -> "Attendant":
    from skill2real_ros.transfer.attending import Simulated

    if scene and target.operator.setting("target") == "twin":
        return Simulated(target, scene, instruction, partial(asking.confirm, yes=yes))
    if scene or yes or not instruction.strip():
        raise invalid("give an instruction; only the twin, with --scene, runs without an operator")
    return _Person(target, instruction)
