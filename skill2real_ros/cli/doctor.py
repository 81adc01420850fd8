"""`doctor`: what is missing, and how to fix it."""

import importlib.util
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib import metadata
from itertools import chain
from typing import Annotated

from rich.console import Console
from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.config import Cell, VisionModels, load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.ros.bringup.settings import Settings

_EXTRA = 'in the checkout, run `pip install ".[{}]"`'
_MODEL_PACKAGES = ("pydantic-ai-slim", "openai", "anthropic")
_Check = tuple[Callable[[], str], str]  # and its remedy


def doctor(
    memory: options.MemoryName = Settings.memory,
    cell: Annotated[str, Option(help="Name or file of the cell")] = "libero",
    fix: Annotated[
        bool, Option("--fix", help="Download and prepare the models that every task needs")
    ] = False,
    all_models: Annotated[
        bool, Option("--all-models", help="As --fix, and the model for untaught names (813 MB)")
    ] = False,
    live: Annotated[
        bool, Option("--live", help="Check the cell's running drivers. Nothing moves")
    ] = False,
    robot: options.Robot = Settings.robot,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Check the install or a live cell, and say how to fix each fault."""
    fix = fix or all_models
    checks: dict[str, _Check] = {
        "ros": (_ros, f"source a ROS 2 install or, {_EXTRA.format('ros')}"),
        "simulator": (_simulator, _EXTRA.format("sim")),
        "rendering": (_rendering, "install the simulator, libegl1, libgl1 and libgl1-mesa-dri"),
        "cell": (partial(_cell, cell, robot), "correct the file that is named"),
        "memory": (partial(_memory, memory), "restore or correct the file that is named"),
        "recognition": (partial(_recognition, cell, fix), "run `skill2real doctor --fix` online"),
        "vision": (
            partial(_vision, cell, all_models),
            "install any extra that is named, check the cell, and run `doctor --all-models` online",
        ),
        "language": (partial(_language, fix), "run `skill2real doctor --fix` online"),
        "models": (_models, _EXTRA.format("llm")),
    }
    with reporting(as_json) as output, ExitStack() as resources:
        of_cell: Iterable[tuple[str, _Check]] = ()
        if live:
            del checks["simulator"], checks["rendering"], checks["models"]  # a robot needs none
            of_cell = _live(load_cell(cell, robot), namespace, resources)
        results = []
        for name, (check, remedy) in chain(checks.items(), of_cell):
            try:
                with Console(stderr=True).status(f"Checking {name}"):
                    ok, detail = True, check()
            except Exception as error:  # whatever is broken, the other checks still run
                is_explained = getattr(error, "code", None) == ErrorCode.DRIVER_FAULT
                advice = "" if is_explained else f"\n     To mend it, {remedy}."
                ok, detail = False, f"{error}{advice}"
            output.say(f"{'ok  ' if ok else 'FAIL'} {name}: {detail}")
            results.append({"name": name, "ok": ok, "detail": detail})
        healthy = all(result["ok"] for result in results)
        output.result, output.status = {"ok": healthy, "checks": results}, 0 if healthy else FAILED


def _live(cell: Cell, namespace: str, resources: ExitStack) -> Iterator[tuple[str, _Check]]:
    """It starts to listen only when asked: streams at 500 Hz starve whatever else is checked."""
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.ros.drivers.checkup import Checkup

    node = resources.enter_context(client_node(namespace))
    for arm in cell.arms:
        yield from Checkup(node, arm).checks().items()


def _ros() -> str:
    for module in ("ros.drivers.simulated", "ros.interfaces.robot"):
        importlib.import_module(f"skill2real_ros.{module}")
    for module in ("skill2real_ros.action", "control_msgs.action"):  # loads the native libraries
        for kind in vars(importlib.import_module(module)).values():
            getattr(type(kind), "__import_type_support__", lambda: None)()
    return "rclpy and the interfaces load"


def _simulator() -> str:
    from skill2real_ros.sim.simulator import mujoco_version
    from skill2real_ros.suites.registry import find_suite

    with warnings.catch_warnings(action="error"):
        version = mujoco_version()
    return f"MuJoCo {version}, {find_suite('libero_90').size()} LIBERO-90 tasks"


def _rendering() -> str:
    from skill2real_ros.sim.rendering import describe_renderer

    return describe_renderer()


def _models() -> str:
    if not importlib.util.find_spec("pydantic_ai"):
        return f"none, which only --model needs; for that, {_EXTRA.format('llm')}"
    versions = (f"{name} {metadata.version(name)}" for name in _MODEL_PACKAGES)
    return f"{', '.join(versions)}; no server was asked"


def _vision(cell: str, fetch: bool) -> str:
    from skill2real_ros.perception.detection import siglip, zero_shot
    from skill2real_ros.perception.detection.open_vocabulary import OpenVocabulary

    OpenVocabulary(models := load_cell(cell).vision or VisionModels())
    if models.pointer:
        return f"untaught names go to {models.pointer.name} (not asked)"
    if fetch:
        zero_shot.prepare()
    later = "" if zero_shot.is_prepared() else ", which --all-models or the first such name fetches"
    return f"untaught names go to {siglip.MODEL}{later}"


def _cell(name: str, robot: str) -> str:
    cell = load_cell(name, robot)
    return f"{len(cell.profile.joints)} joints, cameras {', '.join(cell.cameras)}"


def _memory(name: str) -> str:
    from skill2real_ros.executor.executor import Executor
    from skill2real_ros.memory.store import load_memory

    with Executor(load_memory(name)) as executor:
        memory = executor.memory
    note = memory.unvalidated and f"; it {memory.unvalidated}, so hardware needs allow_unvalidated"
    return f"{len(memory.entries)} entries type-check{note}"


def _language(fix: bool) -> str:
    from skill2real_ros.brain.language import encoder

    try:
        encoder.fetch(may_download=fix)
    except OSError:
        if fix:
            raise
        return f"without {encoder.MODEL}, which --fix fetches, its questions suggest fewer things"
    return encoder.MODEL


def _recognition(cell: str, fix: bool) -> str:
    from skill2real_ros.perception.recognition import dinov2, recognizer
    from skill2real_ros.perception.recognition.catalogue import load_catalogue

    catalogue = load_catalogue(load_cell(cell).catalogue)
    if not fix and not (dinov2.graph_path().exists() and recognizer.is_prepared(catalogue)):
        raise FileNotFoundError(f"{dinov2.MODEL} is not prepared for this catalogue")
    recognizer.Recognizer(catalogue)
    return f"{dinov2.MODEL}, {len(catalogue.items)} taught objects"
