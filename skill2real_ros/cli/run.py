"""`run`: one task, in a simulated scene or on the running stack."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from skill2real_ros.brain.forms import as_instruction, in_words, is_data, read_orders
from skill2real_ros.cli import options
from skill2real_ros.cli.conversation import Conversation
from skill2real_ros.cli.output import FAILED, Output, exit_status, reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.files import read_text
from skill2real_ros.executor.executor import MAX_ANSWERS, check_instruction
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings

_LARGEST_RESULT = 20_000_000  # bytes
Instruction = Annotated[str | None, Argument(help="With --scene, the task's own if left out")]
OwnScene = Annotated[str | None, Option(help="Simulate this SUITE:TASK or BDDL file")]
Answers = Annotated[list[str] | None, Option(help="The answer to the robot's question; repeatable")]
Verbose = Annotated[bool, Option("--verbose", help="Show details, such as each call to the robot")]
Goals = Annotated[
    Path | None, Option(help="JSON file of goals, of a plan, or of a result to take up again")
]
Repeat = Annotated[int, Option(help="How many times; -1 until there is nothing left to take")]
Out = Annotated[
    Path | None, Option(help="Folder for the video, the results and a page that shows them")
]


@options.with_model
def run(
    instruction: Instruction = None,
    scene: OwnScene = None,
    state: options.State = 0,
    memory: options.MemoryName = Settings.memory,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    robot: options.Robot = Settings.robot,
    via: options.AnyVia = "direct",
    out: Out = None,
    namespace: options.Running = "/",
    goals: Goals = None,
    repeat: Repeat = 1,
    answer: Answers = None,
    verbose: Verbose = False,
    as_json: options.Json = False,
    **of_model: Any,
) -> None:
    """Carry out one instruction, on a running stack or in a scene. Exits with 0 only if done."""
    with reporting(as_json) as output:
        settings = Settings(
            scene=scene or Settings.scene,
            state=state,
            memory=memory,
            cell=cell,
            randomize=randomize,
            robot=robot,
            **of_model,
        )
        instruction = given_task(instruction, goals, repeat)
        check_request(
            instruction, answer or [], None if scene else replace(settings, out=str(out or ""))
        )
        talk = Conversation(output, answer or [], verbose, asks=not as_json)
        if scene:
            simulate(output, settings, via, instruction, out, talk)
        else:
            _send(output, instruction or "", namespace, talk)


def given_task(instruction: str | None, goals: Path | None, repeat: int = 1) -> str | None:
    """Its words, or its goals as JSON."""
    if goals and instruction is not None:
        raise invalid("give an instruction or --goals, and not both")
    if goals:
        return as_instruction(read_orders(read_text(goals, _LARGEST_RESULT), None), repeat)
    if not instruction and repeat != 1:
        raise invalid("--repeat needs an instruction or --goals")
    return instruction and as_instruction(instruction, repeat)


def check_request(instruction: str | None, answers: Sequence[str], sent: Settings | None) -> None:
    """`sent` are the settings that were given with an instruction for a running stack."""
    if not (instruction or "").strip() and (instruction is not None or sent):
        raise invalid("give an instruction")
    if sent and sent != Settings():
        raise invalid(
            "a running stack has its own memory, cell and model; those options need --scene"
        )
    if len(answers) > MAX_ANSWERS or not all(map(str.strip, answers)):
        raise invalid(f"give at most {MAX_ANSWERS} answers, and no empty one")
    for text in filter(None, (instruction, *answers)):
        check_instruction(text)


def simulate(
    output: Output,
    settings: Settings,
    via: Literal["direct", "ros", "twin"],
    instruction: str | None,
    out: Path | None,
    talk: Conversation,
) -> None:
    from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
    from skill2real_ros.evaluation.evaluate import Rig, evaluate
    from skill2real_ros.reporting.episode_page import EpisodePage
    from skill2real_ros.suites.registry import load_task

    task = load_task(settings.scene)
    own = task.instruction_in(settings.state)
    log = output.account = CallLog.of_run(out)
    settings = replace(settings, out=str(log.folder.parent))
    said = instruction or own
    words = "; ".join(map(in_words, read_orders(said))) if is_data(said) else said
    output.say(f'Instruction: "{words}"')
    episode = Episode(task.scene, settings.state, 0, instruction or "", task.time_limit, bool(out))
    records: list[EpisodeRecord] = []
    page = EpisodePage(out) if out else None
    filming = partial(output.say, "Drawing the video ...")
    user = replace(talk.user, on_sight=page.note_sight, on_end=filming) if page else talk.user
    summary = evaluate(Rig(settings, via), [episode], out, records.append, user)
    [record] = records
    error = ErrorCode[record.error.upper()]
    talk.tell_result(record.verdict, error, record.message, record.goals, record.fates)
    talk.tell_what_is_held(record.in_hand)
    talk.tell_time(record.phases)
    if record.verdict == "question":
        talk.tell_how_to_answer(record.candidates)
    own_task = record.instruction.casefold().strip(" .") == own.casefold().strip(" .")
    verdict = f"{'success' if record.success else 'failure'}, {record.sim_seconds:.1f} simulated s"
    output.say(f"Benchmark: {verdict}" + ("" if own_task else f' (it judges "{own}")'))
    output.result = summary | record.model_dump(mode="json")
    output.status = exit_status(error) or (FAILED if own_task and not record.success else 0)
    if page:
        written = page.write(record, talk.told, summary, own_task)
        output.result |= {"video": summary["videos"][0], "page": str(written)}
        output.say(f"The video, what the robot saw and its plan: {written}")


def _send(output: Output, instruction: str, namespace: str, talk: Conversation) -> None:
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.ros.interfaces.operator import announce_waiting
    from skill2real_ros.ros.interfaces.reload import file_trouble
    from skill2real_ros.ros.interfaces.skills import SkillsClient

    with client_node(namespace) as node:
        announce_waiting(node, output.say)
        trouble = file_trouble(node)
        outcome = talk.user.run(partial(SkillsClient(node).run_task, instruction))
    if trouble():
        output.say(f"warning: {trouble()}")
    talk.tell_result(outcome.verdict, outcome.error, outcome.message, outcome.goals, outcome.fates)
    talk.tell_what_is_held(outcome.in_hand)
    talk.tell_time(outcome.phases)
    if outcome.verdict == "question":
        talk.tell_how_to_answer(outcome.candidates)
    output.status = exit_status(outcome.error)
    output.result = {
        "instruction": instruction,
        "claimed": outcome.verdict == "done",
        "verdict": outcome.verdict,
        "error": outcome.error.label,
        "message": outcome.message,
        "steps": list(map(asdict, outcome.steps)),
        "fates": list(map(asdict, outcome.fates)),
        "goals": list(map(asdict, outcome.goals)),
        "remaining": list(map(asdict, outcome.remaining)),
        "in_hand": outcome.in_hand,
        "phases": list(map(asdict, outcome.phases)),
        "candidates": outcome.candidates,
        "answers": outcome.answers,
    }
