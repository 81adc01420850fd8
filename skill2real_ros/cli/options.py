"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Literal

import psutil
from typer import Option

from skill2real_ros.cli.basics import Json as Json
from skill2real_ros.cli.basics import Running as Running
from skill2real_ros.cli.basics import Suite as Suite
from skill2real_ros.config.models import Execution, Recall
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.processes import WORKER_BYTES
from skill2real_ros.ros.bringup.settings import DESCRIPTIONS, Settings

_MAX_NUMBERS = 10_000

MemoryName = Annotated[str, Option("--memory", help=DESCRIPTIONS["memory"])]
CellName = Annotated[str, Option("--cell", help=DESCRIPTIONS["cell"])]
Randomize = Annotated[str, Option(help=DESCRIPTIONS["randomize"])]
Robot = Annotated[str, Option(help=DESCRIPTIONS["robot"])]
Cameras = Annotated[str, Option(help=DESCRIPTIONS["cameras"])]
Scene = Annotated[str, Option(help=DESCRIPTIONS["scene"])]
State = Annotated[int, Option(min=0, help=DESCRIPTIONS["state"])]
Namespace = Annotated[str, Option(help=DESCRIPTIONS["namespace"])]
Tasks = Annotated[
    str | None,
    Option(help="Tasks, such as 46-54,60 or 46,robosuite:all,practice:0-9; all if left out"),
]
Bddl = Annotated[list[Path] | None, Option(help="A task file, or a folder of them; repeatable")]
Via = Annotated[Literal["direct", "ros"], Option(help="In process, or through separate ROS nodes")]
AnyVia = Annotated[
    Literal["direct", "ros", "twin"],
    Option(help="In process, through separate ROS nodes, or through the hardware's in real time"),
]
Workers = Annotated[
    int | None, Option(min=1, max=256, help="Processes for --via direct; by default, what fits")
]
Ray = Annotated[str, Option(help="HOST:PORT of a Ray cluster, to use in place of local workers")]
ModelName = Annotated[str, Option("--model", help=DESCRIPTIONS["model"])]
Executing = Annotated[Execution, Option("--executor", help=DESCRIPTIONS["executor"])]
Recalling = Annotated[Recall, Option("--recall", help=DESCRIPTIONS["recall"])]
MaxTokens = Annotated[int, Option(min=1, max=10**12, help=DESCRIPTIONS["max_tokens"])]
Prompts = Annotated[str, Option(help=DESCRIPTIONS["prompts"])]
Replay = Annotated[str, Option(help=DESCRIPTIONS["replay"])]


def with_model(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of a model that acts. Its `**kwargs` receives them as settings."""
    shared = {
        "executor": Executing,
        "model": ModelName,
        "recall": Recalling,
        "max_tokens": MaxTokens,
        "prompts": Prompts,
        "replay": Replay,
    }
    *own, _ = signature(command).parameters.values()
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=getattr(Settings, name), annotation=kind)
        for name, kind in shared.items()
    ]
    vars(command)["__signature__"] = Signature([*own, *added])
    return command


def parse_numbers(text: str, option: str) -> list[int]:
    """Read "46-54,60", with any spaces and any kind of dash."""
    numbers: list[int] = []
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-\u2010-\u2015\u2212]\s*", "-", text)):
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise invalid(f"{option}: {part!r} is no number or rising range, such as 46-54,60")
        if len(numbers) + len(span) > _MAX_NUMBERS:
            raise invalid(f"{option} names more than {_MAX_NUMBERS:,} numbers")
        numbers += span
    if not numbers:
        raise invalid(f"{option} is empty")
    return list(dict.fromkeys(numbers))


def choose_scenes(suite: str | None, tasks: str | None, bddl: list[Path] | None) -> list[str]:
    """In `tasks`, SUITE: changes the suite for those after it, as in "46,practice:0-9,12"."""
    from skill2real_ros.suites.registry import load_task

    if not bddl:
        suite = suite or "libero_90"
        first, *rest = re.split(r"(?:^|[,;\s])([^,;:\s]+)\s*:", "all" if tasks is None else tasks)
        groups = [(suite, first)] if first.strip(",; ") or not rest else []
        groups += zip(rest[::2], rest[1::2], strict=True)
        return list(dict.fromkeys(scene for group in groups for scene in _of_suite(*group)))
    if suite or tasks:
        raise invalid("give either --bddl, or --suite and --tasks")
    files = [f for path in bddl for f in (sorted(path.glob("*.bddl")) if path.is_dir() else [path])]
    if not files:
        raise invalid(f"no .bddl file in {bddl[0]}")
    return list(dict.fromkeys(load_task(str(file)).scene for file in files))


def _of_suite(name: str, tasks: str) -> list[str]:
    from skill2real_ros.suites.registry import find_suite, load_task

    suite = find_suite(name)
    names = [task.lower() for task in suite.task_names()]
    if tasks.strip(",; ").lower() == "all" and "all" not in names:
        indices = list(range(suite.size()))
    else:
        if names:
            tasks = re.sub(r"[A-Za-z]\w*", lambda task: _number(name, task[0], names), tasks)
        indices = parse_numbers(tasks, "--tasks")
    return [load_task(f"{name}:{index}").scene for index in indices]


def _number(suite: str, name: str, names: list[str]) -> str:
    if name.lower() not in names:
        raise unknown_name(ErrorCode.INVALID_ARGUMENT, f"{suite} task", name, names)
    return str(names.index(name.lower()))


def count_workers(asked: int | None, via: str, episodes: int, ray: str = "") -> int:
    if ray and (asked or via != "direct"):
        raise invalid("--ray uses all of the cluster's workers; leave out --workers and --via")
    if via != "direct" and (asked or 1) > 1:
        raise invalid(f"--via {via} runs one simulator; leave out --workers")
    fit = min(len(os.sched_getaffinity(0)), int(psutil.virtual_memory().available / WORKER_BYTES))
    return max(1, min(asked or fit, episodes))
