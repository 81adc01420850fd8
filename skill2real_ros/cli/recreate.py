"""`recreate`: a recorded run, as a task to simulate and train on."""

import tempfile
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import find, invalid_file
from skill2real_ros.core.outputs import make_folder, require_file, write_file

if TYPE_CHECKING:
    from skill2real_ros.transfer.recorded_runs import Run


def recreate(
    bag: Annotated[Path, Argument(help="From `record`, begun before the task")],
    job: Annotated[str, Option(help="The job with the cell and its parts")],
    out: Annotated[Path, Option(help="A new job file")],
    task: Annotated[
        str, Option(help="The job's task whose goals apply; by default, the one worded alike")
    ] = "",
    goal: Annotated[
        list[str] | None, Option(help="KIND=PLACE, in place of a task's goals; may be repeated")
    ] = None,
    run: Annotated[
        int | None, Option(min=1, help="Which of the bag's runs; by default, the last")
    ] = None,
    instruction: Annotated[str, Option(help="In place of the recorded one")] = "",
    as_json: options.Json = False,
) -> None:
    """Make a recorded run a simulated task, with the things where they stood."""
    with reporting(as_json) as output:
        from skill2real_ros.suites.jobs.workcell import load_workcell
        from skill2real_ros.transfer import recreation
        from skill2real_ros.transfer.recorded_runs import TITLE, first_motion, scene_at

        out, bag = require_file(out), bag.expanduser()
        if out.suffix.lower() not in (".yaml", ".yml"):
            raise invalid("a job's file ends in .yaml")
        workcell = load_workcell(find(job, "job", "config/jobs", ".yaml"))
        cell, tasks = workcell.cell, workcell.job.tasks
        if task and task not in tasks:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "task", task, tasks)
        if task and goal:
            raise invalid("give --task or --goal, and not both")
        given, chosen = _given(goal or []), _chosen(bag, run)
        if not instruction and len(chosen.instruction) >= TITLE:
            raise invalid(f"a bag keeps {TITLE} characters of an instruction; give --instruction")
        instruction = instruction or chosen.instruction
        before = first_motion(bag, cell, chosen.began, chosen.ended)
        found = recreation.found_in(*scene_at(bag, cell, before), workcell)
        goals = given or recreation.goals_for(instruction, found.kinds, workcell, task)
        names = ("recorded" + f"_{n}" * (n > 1) for n in count(1))
        name = next(name for name in names if name not in tasks)
        said = {"instruction": instruction.replace("$", "$$")}
        text = recreation.job_text(workcell, name, said | goals, found, out)
        _require_usable(text, out)
        write_file(out, text.encode())

        output.result = {"job": str(out), "task": name, "instruction": instruction, "goals": goals}
        output.result |= {"placed": found.placed, "notes": found.notes}
        output.say(f'"{instruction}", with {goals}')
        for own in found.placed:
            output.say("    {} at ({:.3f}, {:.3f})".format(own["name"], *own["at"]))
        for note in found.notes:
            output.say(note)
        output.say(f"Wrote {out}. Try it with: attempt --suite {out} --tasks {name} --states 0")


def _given(goals: list[str]) -> dict[str, Any]:
    pairs = [[side.strip() for side in goal.split("=")] for goal in goals]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise invalid("a goal is KIND=PLACE, such as --goal 'nut=left bin'")
    return {"goals": {pair[0]: pair[1] for pair in pairs}} if pairs else {}


def _chosen(bag: Path, number: int | None) -> "Run":
    from skill2real_ros.transfer.recorded_runs import recorded_runs

    if not (runs := recorded_runs(bag)):
        raise invalid_file(bag, "it holds the start of no task; begin to record before `run`")
    if number and number > len(runs):
        listed = "; ".join(f"{n}: {own.instruction}" for n, own in enumerate(runs, 1))
        raise invalid(f"there is no run {number}; the bag has {listed}")
    return runs[(number or 0) - 1]


def _require_usable(text: str, out: Path) -> None:
    """Its paths are relative, so it is tried beside `out`."""
    from skill2real_ros.suites.jobs.workcell import load_workcell

    make_folder(out.parent)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=out.parent, suffix=".yaml") as file:
        file.write(text)
        file.flush()
        try:
            load_workcell(Path(file.name))
        except Skill2RealError as error:
            why = error.message.replace(file.name, "the recorded scene")
            raise Skill2RealError(error.code, why) from None
