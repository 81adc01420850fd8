"""`attempt`: training episodes, with the causes of their failures."""

import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.agents import (
    SHOWN_TASKS,
    PlantedFault,
    draft_edits,
    open_workshop,
    say_episodes_left,
)
from skill2real_ros.cli.output import Output, reporting
from skill2real_ros.core.outputs import make_folder, require_folder
from skill2real_ros.learning.agents.drafts import Draft, Edits
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings

_SHOWN_CAUSES = 8
_SHOWN_COUNTS = 4


def attempt(
    memory: options.MemoryName = Settings.memory,
    draft: Annotated[
        str | None, Option(help="An edited copy of the memory, to lay over it")
    ] = None,
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    states: Annotated[
        str, Option(help="Initial states, within 0-19; seeds of robosuite and jobs, within 0-499")
    ] = "0-4",
    placements: Annotated[
        int, Option(min=0, help="New placements for each state, in place of the stored one")
    ] = 0,
    seed: Annotated[int, Option(min=0, help="Seed of the new placements")] = 0,
    fault: PlantedFault = None,
    out: Annotated[Path | None, Option(help="A new folder; by default, one in runs/")] = None,
    cell: options.CellName = Settings.cell,
    robot: options.Robot = Settings.robot,
    randomize: options.Randomize = Settings.randomize,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Explain a memory's failures on training episodes. Exits with 0 whatever the score."""
    with reporting(as_json) as output:
        from skill2real_ros.learning.agents.allowance import Allowance
        from skill2real_ros.learning.agents.attempt_folder import open_attempt
        from skill2real_ros.learning.agents.workbench import overlaid, training_episodes

        loaded = load_memory(memory)
        edits = Edits({}, []) if draft is None else draft_edits(Draft(draft), loaded, output)
        tried = overlaid(loaded, edits.files)
        scenes = options.choose_scenes(suite, tasks, bddl)
        indices = options.parse_numbers(states, "--states")
        episodes = training_episodes(scenes, indices, placements, seed, fault or "")
        count = options.count_workers(workers, "direct", len(episodes))
        settings = Settings(scene=scenes[0], cell=cell, robot=robot, randomize=randomize)
        with (
            open_attempt(out or _new_folder(), tried.sha256) as folder,
            open_workshop(settings, count) as workshop,
        ):
            workshop.attempt(tried, episodes, folder.add)
            output.result = folder.finish() | Allowance(tried).facts
        _say_findings(output.result, output)
        say_episodes_left(output)


def _new_folder() -> Path:
    make_folder(runs := require_folder(Path("runs")))
    return Path(tempfile.mkdtemp("", time.strftime("attempt-%Y%m%d-%H%M%S-"), runs))


def _say_findings(findings: Mapping[str, Any], output: Output) -> None:
    output.say(f"{findings['successes']} of {findings['episodes']} succeeded")
    verdicts = _counts(findings["verdicts"], len(findings["verdicts"]))
    output.say(f"the robot said: {verdicts}; false claims: {findings['false_claims']}")
    causes = findings["causes"]
    for group in causes[:_SHOWN_CAUSES]:
        example = next(f for f in findings["failures"] if f["cause"] == group["cause"])
        output.say(f"\n{group['count']:5}  {group['cause']}: {group['hint']}")
        if group["calls"]:
            output.say(f"       during {_counts(group['calls'])}")
        output.say(f"       in {_counts(group['scenes'])}\n       see {example['folder']}")
    if rest := {group["cause"]: group["count"] for group in causes[_SHOWN_CAUSES:]}:
        output.say(f"\nalso {_counts(rest, len(rest))}")
    failing = [task for task in findings["tasks"] if task["causes"]]
    failing.sort(key=lambda task: task["successes"] / task["episodes"])
    if failing:
        output.say("")
    for task in failing[:SHOWN_TASKS]:
        score = f"{task['successes']}/{task['episodes']}"
        output.say(f"{score:>7}  {task['scene']}  {task['instruction']}: {_counts(task['causes'])}")
    if failing[SHOWN_TASKS:]:
        output.say(f"         and {len(failing) - SHOWN_TASKS} more tasks with failures")
    output.say(f"details: {findings['out']}/attempt.json")


def _counts(counts: Mapping[str, int], most: int = _SHOWN_COUNTS) -> str:
    shown = [f"{name} ({count})" for name, count in counts.items()][:most]
    return ", ".join(shown) + f" and {len(counts) - most} more" * (len(counts) > most)
