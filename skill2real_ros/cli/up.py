"""`up`: starting a stack."""

import signal
import time
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand, TyperOption

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import (
    ARGUMENTS,
    DESCRIPTIONS,
    ModeName,
    PlannerName,
    Settings,
    Target,
)


class UpCommand(TyperCommand):
    """The help of a stack lists only the options that it takes."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        taken = next((ARGUMENTS[word] for word in args if word in ARGUMENTS), DESCRIPTIONS)
        for option in self.params:
            if isinstance(option, TyperOption) and option.name in DESCRIPTIONS:
                option.hidden = option.name not in taken
        return super().parse_args(ctx, args)


@options.with_model
def up(
    target: Annotated[Target, Argument(help=DESCRIPTIONS["target"])],
    scene: options.Scene = Settings.scene,
    state: options.State = 0,
    randomize: options.Randomize = Settings.randomize,
    memory: options.MemoryName = Settings.memory,
    cell: Annotated[str | None, Option(help=DESCRIPTIONS["cell"])] = None,
    robot: options.Robot = Settings.robot,
    cameras: options.Cameras = Settings.cameras,
    planner: Annotated[PlannerName, Option(help=DESCRIPTIONS["planner"])] = Settings.planner,
    speed: Annotated[float | None, Option(help=DESCRIPTIONS["speed"])] = None,
    mode: Annotated[ModeName | None, Option(help=DESCRIPTIONS["mode"])] = None,
    use_mock_hardware: Annotated[
        bool, Option("--use-mock-hardware", help=DESCRIPTIONS["use_mock_hardware"])
    ] = False,
    allow_unvalidated: Annotated[
        bool, Option("--allow-unvalidated", help=DESCRIPTIONS["allow_unvalidated"])
    ] = False,
    real_time: Annotated[bool, Option("--real-time", help=DESCRIPTIONS["real_time"])] = False,
    trainer: Annotated[bool, Option("--trainer", help=DESCRIPTIONS["trainer"])] = False,
    namespace: options.Namespace = Settings.namespace,
    out: Annotated[str, Option(help=DESCRIPTIONS["out"])] = Settings.out,
    as_json: options.Json = False,
    **of_model: Any,
) -> None:
    """Start a launch file's nodes, until Ctrl-C. On hardware, it attaches to running drivers.

    `up sim --help`, `up twin --help` and `up hardware --help` list what each stack takes.
    """
    given = {n: value for n, value in locals().items() if n in DESCRIPTIONS and value is not None}
    given |= of_model
    with reporting(as_json) as output:
        from skill2real_ros.ros.bringup.stack import Stack, absolute_namespace, client_node
        from skill2real_ros.ros.interfaces.skills import SkillsClient

        for name in sorted(given.keys() - {"target", *ARGUMENTS[target]}):
            if given[name] != getattr(Settings, name):
                raise invalid(f"`up {target}` takes no --{name.replace('_', '-')}")
        log = output.account = CallLog.of_run(out)
        namespace = absolute_namespace(namespace)
        settings = replace(Settings.parse(given), namespace=namespace, out=str(log.folder.parent))
        note = _check(settings, log)
        with Stack(settings) as stack:
            with client_node(namespace) as node:
                stack.wait_until(SkillsClient(node).ready)
            try:
                output.say(f"ready: {', '.join(stack.processes)}. Ctrl-C stops them.\n{note}")
                while True:
                    stack.raise_if_ended()
                    time.sleep(0.2)
            except KeyboardInterrupt:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                output.result = {"nodes": list(stack.processes), "namespace": namespace}


def _check(settings: Settings, log: CallLog) -> str:
    """Refuse bad input before any node starts. Returns what the user should know."""
    from skill2real_ros.executor.executor import Executor
    from skill2real_ros.executor.staged import model_actor
    from skill2real_ros.ros.bringup.preflight import admitted_memory

    Executor(admitted_memory(settings)).close()
    model_actor(settings.executor, settings.recall, settings.models(), log, settings.max_tokens)
    cell = settings.load_cell()
    if settings.target == "hardware":
        return f"Mode {settings.mode}, at {settings.speed:.0%} speed. Stay by the emergency stop."
    from skill2real_ros.config.randomization import load_randomization
    from skill2real_ros.sim.robots.registry import simulated
    from skill2real_ros.suites.registry import load_task

    simulated(cell)
    load_randomization(settings.randomize)
    task = load_task(settings.scene)
    task.require_state(settings.state)
    return f'The scene\'s own task: "{task.instruction_in(settings.state)}"'
