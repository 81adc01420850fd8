"""`teach`: adding objects to a catalogue."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.live_target import running_driver
from skill2real_ros.cli.output import Output, reporting
from skill2real_ros.cli.prompts import ask
from skill2real_ros.config import Cell, load_cell
from skill2real_ros.config.job import Fixture, PartModel
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.names import counted

if TYPE_CHECKING:
    from skill2real_ros.core.driver import Driver
    from skill2real_ros.perception.teaching.lesson import Clash, Lesson, View


def teach(
    catalogue: Annotated[Path, Option(help="Its folder, which is made if need be")],
    name: Annotated[
        str | None, Argument(help="What to call it; with --job, all its parts if left out")
    ] = None,
    synonym: Annotated[
        list[str] | None, Option(help="Another name, which several objects may share; repeatable")
    ] = None,
    images: Annotated[Path | None, Option(help="A folder of saved RGB-D images")] = None,
    job: Annotated[str | None, Option(help="Show its parts and fixtures in a job's cell")] = None,
    views: Annotated[int, Option(min=1, max=24, help="Views to take by the live cameras")] = 3,
    at: Annotated[str | None, Option(help="X,Y in metres, if it is not alone on the table")] = None,
    replace: Annotated[bool, Option("--replace", help="Forget what had this name")] = False,
    add: Annotated[bool, Option("--add", help="Add views to what has this name")] = False,
    cell: Annotated[str, Option(help="With --images, the cell whose gripper must take it")] = "",
    yes: Annotated[bool, Option("--yes", help="Do not wait for Enter before a view")] = False,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Add an object to a catalogue, by the running stack's cameras or from images."""
    with reporting(as_json) as output:
        from skill2real_ros.perception.teaching.lesson import Lesson, require_teachable
        from skill2real_ros.perception.teaching.saved_views import saved_views

        if (replace and add) or (images and job):
            raise invalid("give only one of --replace and --add, and of --images and --job")
        folder, synonyms = catalogue.expanduser(), synonym or []
        clash: Clash = "replace" if replace else "add" if add else "refuse"
        output.result = {"catalogue": str(folder.resolve()), "taught": [], "warnings": []}
        if job:
            if synonyms:
                raise invalid("a job's parts have their synonyms in its file")
            _teach_job(job, name, folder, clash, output)
            return
        if name is None:
            raise invalid("name the object, or a --job")
        require_teachable(folder, name, synonyms, clash)
        if images:
            own, seen = load_cell(cell) if cell else None, saved_views(images.expanduser())
        else:
            spot = _spot(at) if at else None
            with running_driver(namespace) as (driver, own):
                seen = [_live_view(driver, own, name, n, spot, yes) for n in range(views)]
        _store(Lesson(name, seen, synonyms), folder, clash, own, output)
        if not own or Path(own.catalogue).resolve() != folder.resolve():
            output.say(f"Name {folder} as the cell's `catalogue`.")
        output.say("A running stack takes it up before its next task.")


def _teach_job(job: str, name: str | None, folder: Path, clash: "Clash", output: Output) -> None:
    from skill2real_ros.core.files import find
    from skill2real_ros.perception.teaching.lesson import require_teachable
    from skill2real_ros.suites.jobs.teaching import lessons
    from skill2real_ros.suites.jobs.workcell import load_workcell

    workcell = load_workcell(find(job, "job", "config/jobs", ".yaml"))
    parts: dict[str, PartModel | Fixture] = {**workcell.job.parts, **workcell.job.fixtures}
    if name and name not in parts:
        raise unknown_name(ErrorCode.INVALID_ARGUMENT, "part", name, parts)
    names = [name] if name else [own for own, part in parts.items() if part.taught]
    for own in names:
        require_teachable(folder, own, parts[own].synonyms, clash)
    for lesson in lessons(workcell, names):
        is_fixed = lesson.name in workcell.job.fixtures  # so it need not fit the gripper
        _store(lesson, folder, clash, None if is_fixed else workcell.cell, output)


def _store(
    lesson: "Lesson", folder: Path, clash: "Clash", cell: Cell | None, output: Output
) -> None:
    from skill2real_ros.perception.teaching import lesson as teaching

    warnings = teaching.teach(folder, lesson, clash, cell)
    size = " x ".join(f"{1000 * side:.0f}" for side in lesson.views[0].size)
    output.say(f"taught {lesson.name}: {size} mm, from {counted(len(lesson.views), 'view')}")
    for warning in warnings:
        output.say(f"warning: {warning}")
    output.result["taught"].append(lesson.name)
    output.result["warnings"] += warnings


def _live_view(
    driver: "Driver", cell: Cell, name: str, number: int, at: tuple[float, float] | None, yes: bool
) -> "View":
    from skill2real_ros.robot.teaching import show

    how = "Turn it, or lay it on another side" if number else f"Lay the {name} down, upright"
    if not yes:
        ask(f"{how}, take your hand away and press Enter.")
    return show(driver, cell, at)


def _spot(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, re.split(r"[,;\s]+", text.strip(" ()[]")))
    except ValueError:
        x = y = math.nan
    if not math.hypot(x, y) < 10:
        raise invalid(f"--at takes metres in the base frame, such as 0.5,-0.1, not {text[:80]!r}")
    return x, y
