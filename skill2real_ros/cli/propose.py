"""`propose`: a draft, for the Governor to judge."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.agents import (
    SHOWN_TASKS,
    PlantedFault,
    draft_edits,
    open_workshop,
    say_episodes_left,
)
from skill2real_ros.cli.output import FAILED, Output, reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.learning.agents.drafts import Draft
from skill2real_ros.memory.entry import Layer
from skill2real_ros.ros.bringup.settings import Settings


def propose(
    memory: Annotated[str, Argument(help="A memory's folder, from `memory fork`")],
    draft: Annotated[str, Argument(help="An edited copy of the memory")],
    summary: Annotated[str, Option(help="What the change does, for the ledger")],
    suite: options.Suite = None,
    tasks: Annotated[
        str | None, Option(help="Tasks that it affects, such as 46-54,robosuite:all")
    ] = None,
    bddl: options.Bddl = None,
    diagnosis: Annotated[str, Option(help="The failure that it answers")] = "",
    author: Annotated[str, Option(help="Who wrote it")] = "outside",
    kind: Annotated[
        Literal["improve", "refactor", "faster"],
        Option(help="A refactoring need only do no harm; a faster one must also save time"),
    ] = "improve",
    layer: Annotated[Layer | None, Option(help="Reject a change to the other layer")] = None,
    fault: PlantedFault = None,
    max_pairs: Annotated[int, Option(min=1, max=5000, help="Most validation pairs")] = 60,
    keep: Annotated[str | None, Option(help="Tasks that must go on working, such as 46-50")] = None,
    keep_bddl: Annotated[list[Path] | None, Option(help="As --keep, but task files")] = None,
    keep_episodes: Annotated[
        int, Option(min=1, max=100, help="New episodes of each kept task")
    ] = 1,
    regression_pairs: Annotated[
        int, Option(min=0, help="Most fresh pairs for the other tasks that it touches")
    ] = 400,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Send a draft to the Governor. Exits with 0 if it is admitted and 1 if it is rejected."""
    with reporting(as_json) as output:
        from skill2real_ros.learning.agents.workbench import Terms, last_decision, open_for_changes
        from skill2real_ros.learning.roles import Proposal

        with open_for_changes(memory) as (parent, folder):
            copy = Draft(draft)
            edits = draft_edits(copy, parent, output)
            if not edits.files:
                raise invalid(f"{copy.folder} has no edit that {folder} lacks")
            if tasks is None and not bddl:
                raise invalid("name the tasks that the change affects, with --tasks or --bddl")
            scenes = options.choose_scenes(suite, tasks, bddl)
            kept = [] if keep is None else options.choose_scenes(suite, keep, None)
            kept += options.choose_scenes(None, None, keep_bddl) if keep_bddl else []
            proposal = Proposal(author, summary, diagnosis, edits.files, scenes, kind, fault or "")
            terms = Terms(layer, max_pairs, kept, keep_episodes, regression_pairs=regression_pairs)
            settings = Settings(scene=scenes[0], cell=cell, randomize=randomize)
            with open_workshop(
                settings, options.count_workers(workers, "direct", max_pairs)
            ) as workshop:
                decided = workshop.propose(parent, folder, proposal, terms)
            decision = output.result = last_decision(decided) | {"outdated": edits.outdated}
            if decision["admitted"]:
                copy.note_admission(decided)
        output.status = 0 if decision["admitted"] else FAILED
        _say_decision(decision, output)
        say_episodes_left(output)


def _say_decision(decision: Mapping[str, Any], output: Output) -> None:
    for purpose in ("validation", "regression"):
        if rows := decision[purpose]:
            pairs, parent, candidate = (
                sum(row[key] for row in rows) for key in ("pairs", "parent", "candidate")
            )
            output.say(f"{purpose}: {parent} -> {candidate} successes in {pairs} pairs")
        changed = [row for row in rows if row["parent"] != row["candidate"]]
        for row in sorted(changed, key=lambda row: row["candidate"] - row["parent"])[:SHOWN_TASKS]:
            output.say("    {scene}: {parent} -> {candidate} of {pairs}".format(**row))
    output.say(f"{'admitted' if decision['admitted'] else 'rejected'}, {decision['reason']}")
