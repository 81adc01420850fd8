"""`train`: the whole schedule."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.meter import open_meter
from skill2real_ros.cli.output import Output, reporting
from skill2real_ros.config.models import MAX_TOKENS, Execution, Models, Recall, load_model
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.names import counted
from skill2real_ros.core.outputs import require_folder
from skill2real_ros.learning.training_config import Plan, load_plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import DESCRIPTIONS, Settings

if TYPE_CHECKING:
    from skill2real_ros.learning.loop import OnProgress

_PLUG_IN = ", or MODULE:CLASS"


def train(
    out: Annotated[Path, Option(help="Folder of the run; the frozen result is OUT/memory")],
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    keep: Annotated[
        str | None, Option(help="Other tasks of the suite that must go on working, or none")
    ] = None,
    config: Annotated[
        str, Option(help="Name or file of a configuration; options override it")
    ] = "",
    memory: Annotated[str | None, Option(help="The memory to start from [starter]")] = None,
    proposer: Annotated[str | None, Option(help=f"[search], model{_PLUG_IN}")] = None,
    demonstration: Annotated[
        Path | None, Option(help="A bag in which the arm works a fixture, for search to start from")
    ] = None,
    verifier: Annotated[str | None, Option(help=f"[rules], model, none{_PLUG_IN}")] = None,
    governor: Annotated[str | None, Option(help=f"[paired], model, none{_PLUG_IN}")] = None,
    model: Annotated[str, Option(help=f"For every role: {DESCRIPTIONS['model']}")] = "",
    evaluator_model: Annotated[str, Option(help="Another model, to measure checkpoints")] = "",
    executor: Annotated[Execution | None, Option(help=f"{DESCRIPTIONS['executor']} [auto]")] = None,
    recall: Annotated[Recall | None, Option(help=f"{DESCRIPTIONS['recall']} [all]")] = None,
    prompts: options.Prompts = "",
    replay: options.Replay = "",
    cerebellum_rounds: Annotated[int | None, Option(help="0 leaves that layer alone [3]")] = None,
    brain_rounds: Annotated[int | None, Option(help="0 leaves that layer alone [4]")] = None,
    rollouts: Annotated[int | None, Option(help="Episodes of each task in a round [5]")] = None,
    proposals: Annotated[int | None, Option(help="Most candidates judged in a round [3]")] = None,
    max_pairs: Annotated[int | None, Option(help="Most validation pairs a candidate [60]")] = None,
    regression_pairs: Annotated[
        int | None, Option(help="Most fresh pairs for the other tasks that it touches [400]")
    ] = None,
    curve_states: Annotated[
        str | None, Option(help="States on which each checkpoint is measured, or none [20-21]")
    ] = None,
    videos: Annotated[int | None, Option(help="Most videos of the result's failures [3]")] = None,
    max_episodes: Annotated[int | None, Option(help="Budget of episodes")] = None,
    max_minutes: Annotated[float | None, Option(help="Budget of wall time")] = None,
    max_tokens: Annotated[int | None, Option(help=f"Budget of tokens [{MAX_TOKENS}]")] = None,
    seed: Annotated[int | None, Option(help="Seed of the placements [0]")] = None,
    randomize: options.Randomize = Settings.randomize,
    resume: Annotated[
        bool, Option("--resume", help="Go on with the run in --out; budgets and models may change")
    ] = False,
    via: options.Via = "direct",
    cell: options.CellName = Settings.cell,
    workers: options.Workers = None,
    ray: options.Ray = "",
    as_json: options.Json = False,
) -> None:
    """Improve a memory's Cerebellum and then its Brain in simulation, and freeze the result."""
    with reporting(as_json) as output:
        from skill2real_ros.evaluation.evaluate import Rig
        from skill2real_ros.learning import loop

        out = require_folder(out)
        if resume and not config and (out / "plan.yaml").exists():
            config = str((out / "plan.yaml").resolve())
        overrides = {
            "memory": memory,
            "keep": _kept(suite, keep),
            "proposer": proposer,
            "verifier": verifier,
            "governor": governor,
            "executor": executor,
            "recall": recall,
            "models": {"prompts": prompts or None, "replay": replay or None},
            "cerebellum_rounds": cerebellum_rounds,
            "brain_rounds": brain_rounds,
            "rollouts": rollouts,
            "proposals": proposals,
            "max_pairs": max_pairs,
            "regression_pairs": regression_pairs,
            "curve_states": _states(curve_states),
            "videos": videos,
            "budget": {"episodes": max_episodes, "minutes": max_minutes, "tokens": max_tokens},
            "seed": seed,
        }
        plan = _with_models(load_plan(config, overrides), model, evaluator_model)
        if randomize:
            plan = plan.model_copy(update={"randomization": load_randomization(randomize)})
        output.account = CallLog.of_run(out)
        if suite or tasks is not None or bddl or not plan.scenes:
            scenes = options.choose_scenes(suite, tasks, bddl)
            plan = plan.model_copy(update={"scenes": scenes})
        if demonstration:
            plan = _with_demonstration(plan, demonstration.expanduser(), output)
        settings = Settings(scene=plan.scenes[0], memory=plan.memory, cell=cell, trainer=True)
        rig = Rig(settings, via, options.count_workers(workers, via, plan.max_pairs, ray), ray)
        with _progress_bars(plan, output) as on_progress:
            if via == "ros":
                from skill2real_ros.learning.over_ros import train_on_stack

                if len({settings.for_scene(scene).cell for scene in plan.scenes}) > 1:
                    raise invalid("these tasks are set in different cells, so use --via direct")
                result = train_on_stack(settings, plan, out, resume, on_progress)
            else:
                with rig.bench() as bench:
                    result = loop.train(bench, rig.cell(), plan, out, resume, on_progress, rig.cell)
        output.result = asdict(result)
        output.say(f"{result.admitted} admitted, {result.rejected} rejected: {result.memory}")


def _with_models(plan: Plan, model: str, evaluator: str) -> Plan:
    """--model replaces all of a configuration's, so that no role is left with a hosted one."""
    models = plan.models
    if chosen := load_model(model):
        models = Models(default=chosen, prompts=models.prompts, replay=models.replay)
    if chosen := load_model(evaluator):
        models = models.model_copy(update={"evaluator": chosen})
    return plan.model_copy(update={"models": models})


def _with_demonstration(plan: Plan, bag: Path, output: Output) -> Plan:
    from skill2real_ros.learning.invention.progress import works_only_fixtures
    from skill2real_ros.learning.invention.writing import in_words
    from skill2real_ros.suites.registry import load_task
    from skill2real_ros.transfer.demonstration import demonstrated

    task = next(filter(works_only_fixtures, map(load_task, plan.scenes)), None)
    if plan.proposer != "search" or task is None:
        raise invalid("--demonstration is for search, and a task whose goals are fixtures' joints")
    program = demonstrated(bag, task.workcell.cell)
    output.say(f"the demonstration: {', then '.join(map(in_words, program))}")
    return plan.model_copy(update={"demonstration": list(map(repr, program))})


def _kept(suite: str | None, text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [] if text.strip().lower() == "none" else options.choose_scenes(suite, text, None)


def _states(text: str | None) -> list[int] | None:
    if text is None:
        return None
    return [] if text.strip().lower() == "none" else options.parse_numbers(text, "--curve-states")


@contextmanager
def _progress_bars(plan: Plan, output: Output) -> Iterator["OnProgress"]:
    from skill2real_ros.learning import loop

    first: loop.Progress | None = None  # a resumed run did the rest earlier

    def show(now: loop.Progress) -> None:
        nonlocal first
        first = first or now
        if now.event:
            with meter.paused():
                output.say(now.event)
        words = f"round {now.round} of {now.rounds}; {counted(now.episodes, 'episode')}"
        meter.show(words, loop.share_done(plan, first, now, meter.elapsed))

    with open_meter() as meter:
        yield show
