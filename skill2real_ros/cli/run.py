"""`run`: one task, in a simulated scene or on the running stack."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import FAILED, Output, exit_status, reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings

Out = Annotated[Path | None, Option(help="Folder for the video and the report")]


@options.with_model
def run(
    instruction: Annotated[
        str | None, Argument(help="With --scene, the task's own if left out")
    ] = None,
    scene: Annotated[str | None, Option(help="Simulate this SUITE:TASK or BDDL file")] = None,
    state: options.State = 0,
    memory: options.MemoryName = Settings.memory,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    robot: options.Robot = Settings.robot,
    via: options.AnyVia = "direct",
    out: Out = None,
    namespace: options.Running = "/",
    as_json: options.Json = False,
    **of_model: Any,
) -> None:
    """Carry out one instruction, on a running stack or in a scene of its own."""
    with reporting(as_json) as output:
        if not (instruction or "").strip() and (instruction is not None or scene is None):
            raise invalid("give an instruction")
        settings = Settings(
            scene=scene or Settings.scene,
            state=state,
            memory=memory,
            cell=cell,
            randomize=randomize,
            robot=robot,
            **of_model,
        )
        if scene:
            simulate(output, settings, via, instruction, out)
        elif out or settings != Settings():
            raise invalid(
                "a running stack has its own memory, cell and model; those options need --scene"
            )
        else:
            _send(output, instruction or "", namespace)


def simulate(
    output: Output,
    settings: Settings,
    via: Literal["direct", "ros", "twin"],
    instruction: str | None,
    out: Path | None,
) -> None:
    from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
    from skill2real_ros.evaluation.evaluate import Rig, evaluate
    from skill2real_ros.suites.registry import load_task

    task = load_task(settings.scene)
    own = task.instruction_in(settings.state)
    log = output.account = CallLog.of_run(out)
    settings = replace(settings, out=str(log.folder.parent))
    output.say(f'Instruction: "{instruction or own}"')
    episode = Episode(task.scene, settings.state, instruction=instruction or "", video=bool(out))
    records: list[EpisodeRecord] = []
    summary = evaluate(
        Rig(settings, via), [episode], out, records.append, lambda step: output.say(f"  {step}")
    )
    [record] = records
    error = ErrorCode[record.error.upper()]
    _tell(output, error, record.message, record.fates)
    own_task = record.instruction.casefold().strip(" .") == own.casefold().strip(" .")
    verdict = f"{'success' if record.success else 'failure'}, {record.sim_seconds:.1f} simulated s"
    output.say(f"Benchmark: {verdict}" + ("" if own_task else f' (it judges "{own}")'))
    output.result = summary | record.model_dump(mode="json")
    output.status = exit_status(error) or (FAILED if own_task and not record.success else 0)
    if out:
        output.result["video"] = summary["videos"][0]
        output.say(f"Video: {summary['videos'][0]}\nReport: {summary['report']}")


def _send(output: Output, instruction: str, namespace: str) -> None:
    from skill2real_ros.executor.executor import check_instruction
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.ros.interfaces.operator import announce_waiting
    from skill2real_ros.ros.interfaces.skills import SkillsClient

    check_instruction(instruction)
    with client_node(namespace) as node:
        announce_waiting(node, output.say)
        outcome = SkillsClient(node).run_task(instruction, lambda step: output.say(f"  {step}"))
    _tell(output, outcome.error, outcome.message, outcome.fates)
    output.status = exit_status(outcome.error)
    output.result = {
        "instruction": instruction,
        "claimed": outcome.error == ErrorCode.NONE,
        "error": outcome.error.label,
        "message": outcome.message,
        "steps": list(map(asdict, outcome.steps)),
        "fates": list(map(asdict, outcome.fates)),
    }


def _tell(output: Output, error: ErrorCode, message: str, fates: Sequence[object]) -> None:
    for fate in fates:
        output.say(fate)
    output.say(f"Robot: {error.label}: {message}" if error else "Robot: done")
