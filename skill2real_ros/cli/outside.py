"""`attempt` and `propose`: the loop, for outside agents and people."""

import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from typer import Argument, Option

from skill2real_ros.api.checks import invalid
from skill2real_ros.cli import options
from skill2real_ros.cli.output import FAILED, Output, reporting
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory
from skill2real_ros.nodes.table import Settings
from skill2real_ros.outputs import make_folder, require_folder
from skill2real_ros.pvg.drafts import Draft, Edits
from skill2real_ros.randomization import load_randomization

if TYPE_CHECKING:
    from skill2real_ros.pvg.outside import Workshop

PlantedFault = Annotated[
    Literal["drop", "miss"] | None, Option(help="Plant a fault, so that recovery code runs")
]
_SHOWN_CAUSES, _SHOWN_TASKS, _SHOWN_COUNTS = 8, 12, 4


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
    randomize: options.Randomize = Settings.randomize,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Explain a memory's failures on training episodes. Exits with 0 whatever the score."""
    with reporting(as_json) as output:
        from skill2real_ros.pvg.attempt_folder import open_attempt
        from skill2real_ros.pvg.outside import overlaid, training_episodes

        loaded = load_memory(memory)
        edits = Edits({}, []) if draft is None else _edits(Draft(draft), loaded, output)
        tried = overlaid(loaded, edits.files)
        scenes = options.choose_scenes(suite, tasks, bddl)
        indices = options.parse_numbers(states, "--states")
        episodes = training_episodes(scenes, indices, placements, seed, fault or "")
        count = options.count_workers(workers, "direct", len(episodes))
        settings = Settings(scene=scenes[0], cell=cell, randomize=randomize)
        with (
            open_attempt(out or _new_folder(), tried.sha256) as folder,
            _workshop(settings, count, len(episodes)) as workshop,
        ):
            workshop.attempt(tried, episodes, folder.add)
            output.result = folder.finish()
        _say_findings(output.result, output)


def propose(
    memory: Annotated[str, Argument(help="A memory's folder, from `memory fork`")],
    draft: Annotated[str, Argument(help="An edited copy of the memory")],
    summary: Annotated[str, Option(help="What the change does, for the ledger")],
    suite: options.Suite = None,
    tasks: Annotated[str | None, Option(help="Tasks that it affects, such as 46-54,60")] = None,
    bddl: options.Bddl = None,
    diagnosis: Annotated[str, Option(help="The failure that it answers")] = "",
    author: Annotated[str, Option(help="Who wrote it")] = "outside",
    kind: Annotated[
        Literal["improve", "refactor"], Option(help="A refactoring need only do no harm")
    ] = "improve",
    layer: Annotated[Layer | None, Option(help="Reject a change to the other layer")] = None,
    fault: PlantedFault = None,
    max_pairs: Annotated[int, Option(min=1, max=5000, help="Most validation pairs")] = 60,
    keep: Annotated[
        str | None, Option(help="Tasks of the suite that must go on working, such as 46-50")
    ] = None,
    keep_bddl: Annotated[list[Path] | None, Option(help="The same, as task files")] = None,
    keep_episodes: Annotated[int, Option(min=1, max=100, help="New episodes of each")] = 1,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Send a draft to the Governor. Exits with 0 if it is admitted and 1 if it is rejected."""
    with reporting(as_json) as output:
        from skill2real_ros.pvg.outside import Terms, last_decision, open_for_changes
        from skill2real_ros.pvg.roles import Proposal

        with open_for_changes(memory) as (parent, folder):
            copy = Draft(draft)
            edits = _edits(copy, parent, output)
            if not edits.files:
                raise invalid(f"{copy.folder} has no edit that {folder} lacks")
            if tasks is None and not bddl:
                raise invalid("name the tasks that the change affects, with --tasks or --bddl")
            scenes = options.choose_scenes(suite, tasks, bddl)
            kept = [] if keep is None else options.choose_scenes(suite, keep, None)
            kept += options.choose_scenes(None, None, keep_bddl) if keep_bddl else []
            proposal = Proposal(author, summary, diagnosis, edits.files, scenes, kind, fault or "")
            terms = Terms(layer, max_pairs, kept, keep_episodes)
            settings = Settings(scene=scenes[0], cell=cell, randomize=randomize)
            with _workshop(
                settings, options.count_workers(workers, "direct", max_pairs)
            ) as workshop:
                decided = workshop.propose(parent, folder, proposal, terms)
            decision = output.result = last_decision(decided) | {"outdated": edits.outdated}
            if decision["admitted"]:
                copy.note_admission(decided)
        output.status = 0 if decision["admitted"] else FAILED
        _say_decision(decision, output)


def _edits(draft: Draft, memory: Memory, output: Output) -> Edits:
    edits = draft.edits_to(memory)
    for path, text in edits.files.items():
        verb = "deletes" if text is None else "changes" if path in memory.files else "adds"
        output.say(f"the draft {verb} {path}")
    for path in edits.outdated:
        output.say(f"{path} has changed in the memory since the draft was copied, and stays so")
    return edits


def _new_folder() -> Path:
    make_folder(runs := require_folder(Path("runs")))
    return Path(tempfile.mkdtemp("", time.strftime("attempt-%Y%m%d-%H%M%S-"), runs))


@contextmanager
def _workshop(
    settings: Settings, workers: int, episodes: int | None = None
) -> Iterator["Workshop"]:
    from skill2real_ros.evaluation.evaluate import Rig
    from skill2real_ros.pvg.outside import Workshop

    rig, randomization = Rig(settings, workers=workers), load_randomization(settings.randomize)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    bars = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bars, rig.bench() as bench:
        bar = bars.add_task("Episodes", total=episodes)
        yield Workshop(bench, rig.cell(), lambda: bars.advance(bar), randomization)


def _say_findings(findings: Mapping[str, Any], output: Output) -> None:
    output.say(f"{findings['successes']} of {findings['episodes']} succeeded")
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
    for task in failing[:_SHOWN_TASKS]:
        score = f"{task['successes']}/{task['episodes']}"
        output.say(f"{score:>7}  {task['scene']}  {task['instruction']}: {_counts(task['causes'])}")
    if failing[_SHOWN_TASKS:]:
        output.say(f"         and {len(failing) - _SHOWN_TASKS} more tasks with failures")
    output.say(f"details: {findings['out']}/attempt.json")


def _counts(counts: Mapping[str, int], most: int = _SHOWN_COUNTS) -> str:
    shown = [f"{name} ({count})" for name, count in counts.items()][:most]
    return ", ".join(shown) + f" and {len(counts) - most} more" * (len(counts) > most)


def _say_decision(decision: Mapping[str, Any], output: Output) -> None:
    for purpose in ("validation", "regression"):
        if rows := decision[purpose]:
            pairs, parent, candidate = (
                sum(row[key] for row in rows) for key in ("pairs", "parent", "candidate")
            )
            output.say(f"{purpose}: {parent} -> {candidate} successes in {pairs} pairs")
        changed = [row for row in rows if row["parent"] != row["candidate"]]
        for row in sorted(changed, key=lambda row: row["candidate"] - row["parent"])[:_SHOWN_TASKS]:
            output.say("    {scene}: {parent} -> {candidate} of {pairs}".format(**row))
    output.say(f"{'admitted' if decision['admitted'] else 'rejected'}, {decision['reason']}")
