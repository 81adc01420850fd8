"""`explore`: have a model find a way to do new tasks, and keep what worked."""

import os
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import FAILED, reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.outputs import foreign, owning
from skill2real_ros.learning.training_config import Budget, Plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings


def explore(
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    memory: options.MemoryName = Settings.memory,
    out: Annotated[
        Path | None, Option(help="Write a fork to OUT/memory, in place of changing --memory")
    ] = None,
    model: options.ModelName = Settings.model,
    attempts: Annotated[int, Option(min=1, max=20, help="Most attempts at a task")] = 3,
    proposals: Annotated[int, Option(min=1, max=20, help="Most candidates for a task")] = 3,
    max_pairs: Annotated[int, Option(min=1, help="Most validation pairs a candidate")] = 60,
    max_tokens: options.MaxTokens = Settings.max_tokens,
    prompts: options.Prompts = Settings.prompts,
    replay: options.Replay = Settings.replay,
    cell: options.CellName = Settings.cell,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Have a model attempt new tasks, and distil what worked into skills that need no model."""
    with reporting(as_json) as output, ExitStack() as held:
        from skill2real_ros.evaluation.evaluate import Rig
        from skill2real_ros.executor.executor import Executor
        from skill2real_ros.learning.exploration import Explorer
        from skill2real_ros.learning.roles import Context
        from skill2real_ros.memory.entry import LAYERS
        from skill2real_ros.memory.store import (
            editing,
            load_memory,
            save_memory,
            stored_ledger,
            update_memory,
        )

        if tasks is None and not bddl:
            raise invalid("name the tasks to explore, with --tasks or --bddl")
        settings = Settings(cell=cell, model=model, prompts=prompts, replay=replay)
        plan = Plan(
            scenes=options.choose_scenes(suite, tasks, bddl),
            rollouts=attempts,
            proposals=proposals,
            max_pairs=max_pairs,
            models=settings.models(),
            budget=Budget(tokens=max_tokens),
        )
        if out:
            out = held.enter_context(owning(out, "another command"))
            start, folder = load_memory(memory).fork("explorer"), out / "memory"
            if stored_ledger(folder).startswith(start.ledger):  # an earlier run's, to go on with
                start, folder = held.enter_context(editing(folder))
            elif os.path.lexists(folder):
                raise foreign(folder)
        else:
            start, folder = held.enter_context(editing(memory))
        if start.frozen == set(LAYERS):
            raise Skill2RealError(ErrorCode.MEMORY_FROZEN, f"{memory} is frozen; give --out")
        Executor(start).close()

        log = output.account = CallLog.of_run(out)
        log.require_own()
        rig = Rig(
            replace(settings, scene=plan.scenes[0]),
            workers=options.count_workers(workers, "direct", max_pairs),
        )
        context = Context(plan, log.folder.parent, rig.cell().max_force)
        explorer = Explorer(
            held.enter_context(rig.bench()),
            rig.cell(),
            context,
            start,
            lambda decided: update_memory(decided, folder, decided.records[-1].parent_sha256),
            output.say,
        )
        if not folder.exists():
            save_memory(start, folder)
            held.enter_context(owning(folder, "another command"))
        findings = []
        for scene in plan.scenes:
            findings.append(finding := explorer.explore(scene))
            output.say(f'{finding.ending}: "{finding.instruction}": {finding.reason}')
        output.say(f"Memory: {folder}")
        output.result = {
            "memory": str(folder),
            "memory_sha256": explorer.memory.sha256,
            "tasks": list(map(asdict, findings)),
        }
        output.status = FAILED * any(f.ending not in ("known", "learned") for f in findings)
