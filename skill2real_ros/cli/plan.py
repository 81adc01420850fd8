"""`plan`: what the robot understands of an instruction and would do, with no motion."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.conversation import Conversation
from skill2real_ros.cli.output import FAILED, Output, exit_status, reporting
from skill2real_ros.cli.run import (
    Answers,
    Goals,
    Instruction,
    OwnScene,
    Verbose,
    check_request,
    given_task,
)
from skill2real_ros.core.outputs import require_file, require_folder, write_file
from skill2real_ros.core.verdicts import Plan
from skill2real_ros.executor.user import User
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings

_HEAD = b'{\n  "format_version": 1,\n  "status": '


@options.with_model
def plan(
    instruction: Instruction = None,
    scene: OwnScene = None,
    state: options.State = 0,
    memory: options.MemoryName = Settings.memory,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    robot: options.Robot = Settings.robot,
    via: options.AnyVia = "direct",
    out: Annotated[Path | None, Option(help="Folder for plan.json")] = None,
    namespace: options.Running = "/",
    goals: Goals = None,
    answer: Answers = None,
    verbose: Verbose = False,
    as_json: options.Json = False,
    **of_model: Any,
) -> None:
    """Look, and say what `run` would do. Nothing moves. Exits with 0 only if it is ready."""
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
        instruction = given_task(instruction, goals)
        check_request(instruction, answer or [], None if scene else settings)
        file = out and require_file(require_folder(out) / "plan.json", _is_plan)
        talk = Conversation(output, answer or [], asks=not as_json)
        if scene:
            instruction, made = _simulate(output, settings, via, instruction, out, talk.user)
        else:
            made = _send(output, instruction or "", namespace, talk.user)
        facts = {key: value for key, value in asdict(made).items() if key != "is_unread"}
        output.result = {"format_version": 1, **facts}
        output.result |= {"error": made.error.label, "instruction": instruction}
        output.status = 0 if made.status == "ready" else exit_status(made.error) or FAILED
        _say(made, output, verbose)
        if made.status == "question":
            talk.tell_how_to_answer(made.candidates)
        if file:
            write_file(file, json.dumps(output.result, indent=2).encode() + b"\n", _is_plan)


def _simulate(
    output: Output,
    settings: Settings,
    via: Literal["direct", "ros", "twin"],
    instruction: str | None,
    out: Path | None,
    user: User,
) -> tuple[str, Plan]:
    from skill2real_ros.evaluation.episode import Episode
    from skill2real_ros.evaluation.evaluate import Rig
    from skill2real_ros.evaluation.planning import plan_episode
    from skill2real_ros.suites.registry import load_task

    task = load_task(settings.scene)
    instruction = instruction or task.instruction_in(settings.state)
    output.say(f'Instruction: "{instruction}"')
    log = output.account = CallLog.of_run(out)
    rig = Rig(replace(settings, out=str(log.folder.parent)), via)
    episode = Episode(task.scene, settings.state, instruction=instruction)
    return instruction, plan_episode(rig, episode, user)


def _send(output: Output, instruction: str, namespace: str, user: User) -> Plan:
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.ros.interfaces.reload import file_trouble
    from skill2real_ros.ros.interfaces.skills import SkillsClient

    with client_node(namespace) as node:
        trouble, skills = file_trouble(node), SkillsClient(node)
        made = user.plan(lambda answers: skills.plan(instruction, answers))
    if trouble():
        output.say(f"warning: {trouble()}")
    return made


def _say(made: Plan, output: Output, verbose: bool) -> None:
    goals = [
        goal.text + f"  {goal.relation}{goal.thing, goal.place, goal.part}" * verbose
        for goal in made.goals
    ]
    for title, lines in (("Understood:", goals), ("It would:", made.steps)):
        if lines:
            output.say("\n".join([title, *(f"  {n}. {line}" for n, line in enumerate(lines, 1))]))
    output.say(f"Robot: {made.status}{made.message and ': '}{made.message}")


def _is_plan(head: bytes) -> bool:
    return head.startswith(_HEAD)
