"""For each change that brought new skills, one episode that it won: before, and after."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import cast

from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Actor, Bench, Episode, Job
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.learning.run_folder import Comparison, RunFolder, Take
from skill2real_ros.memory.ledger import Record
from skill2real_ros.memory.memory import Memory
from skill2real_ros.suites.registry import load_task


def film_new_skills(memory: Memory, bench: Bench, actor: Actor, folder: RunFolder) -> None:
    """Those of the run that made `memory`, and that are not filmed yet."""
    done = {comparison.memory_sha256 for comparison in folder.comparisons.read()}
    for record, parent, candidate in _admissions(memory):
        won = next((p for p in record.validation if p.candidate and not p.parent), None)
        if not (won and record.new_entries) or candidate.sha256 in done:
            continue
        limit = load_task(won.scene).time_limit
        episode = Episode(won.scene, won.state, won.placement, fault=cast(Fault, won.fault))
        episode = replace(episode, time_limit=limit, video=True)
        episode = episode.under(record.randomization, "training")
        rollouts = list(bench.run([Job(parent, episode), Job(candidate, episode)], actor))
        takes = {}
        for when, rollout in zip(("before", "after"), rollouts, strict=True):
            file, own = f"videos/{candidate.sha256[:8]}-{when}.mp4", rollout.record
            write_whole(folder.path / file, rollout.video)
            takes[when] = Take(
                file=file, success=own.success, verdict=own.verdict, message=own.message
            )
        folder.comparisons.append(
            Comparison(
                memory_sha256=candidate.sha256,
                instruction=rollouts[0].record.instruction,
                before=takes["before"],
                after=takes["after"],
            )
        )


def _admissions(memory: Memory) -> Iterator[tuple[Record, Memory, Memory]]:
    """Since the last fork, the latest first, each with its parent and its candidate."""
    candidate = Memory(memory.files)
    for record in takewhile(lambda record: record.event != "fork", reversed(memory.records)):
        if record.event == "admit":
            parent = candidate.with_files({p: own.before for p, own in record.changes.items()})
            yield record, parent, candidate
            candidate = parent
