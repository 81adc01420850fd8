"""`eval` and `train`: many episodes."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from typer import Option

from skill2real_ros.api.checks import invalid
from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.nodes.table import Settings


def eval_(
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    states: Annotated[str, Option(help="Initial states, such as 30-39")] = "0-9",
    memory: options.MemoryName = Settings.memory,
    instruction: Annotated[str, Option(help="Say this in place of each task's own")] = "",
    executor: Annotated[Literal["direct"], Option(help="The memory runs by itself")] = "direct",
    via: options.Via = "direct",
    robot: Annotated[Literal["panda"], Option(help="The simulated arm")] = "panda",
    cell: options.CellName = Settings.cell,
    cameras: options.Cameras = Settings.cameras,
    workers: options.Workers = None,
    out: Annotated[Path | None, Option(help="Folder for episodes.jsonl and summary.json")] = None,
    video: Annotated[bool, Option("--video", help="Also write videos to --out")] = False,
    as_json: options.Json = False,
) -> None:
    """Measure a memory's success rate. Exits with 0 whatever the score."""
    with reporting(as_json) as output:
        from skill2real_ros.evaluation.episode import Episode
        from skill2real_ros.evaluation.evaluate import Rig, evaluate

        if video and not out:
            raise invalid("--video needs --out")
        indices = options.parse_numbers(states, "--states")
        episodes = [
            Episode(scene, state, instruction=instruction, video=video)
            for scene in options.choose_scenes(suite, tasks, bddl)
            for state in indices
        ]
        settings = Settings(scene=episodes[0].scene, memory=memory, cell=cell, cameras=cameras)
        rig = Rig(settings, via, options.count_workers(workers, via, len(episodes)))
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            bar = progress.add_task("Episodes", total=len(episodes))
            summary = output.result = evaluate(rig, episodes, out, lambda _: progress.advance(bar))

        for task in summary["tasks"]:
            score = f"{task['successes']}/{task['episodes']}"
            output.say(f"{score:>7}  {task['scene']}  {task['instruction']}")
        low, high = summary["interval"]
        output.say(
            f"{summary['successes']} of {summary['episodes']} succeeded "
            f"(95% interval over tasks: {low:.0%} to {high:.0%})"
        )


def train(
    out: Annotated[Path, Option(help="Folder of the run; the frozen result is OUT/memory")],
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    memory: Annotated[str, Option(help="Name or folder of the memory to start from")] = "starter",
    proposer: Annotated[Literal["search"], Option(help="What proposes changes")] = "search",
    rounds: Annotated[int, Option(min=1, max=1000, help="Cerebellum rounds")] = 3,
    rollouts: Annotated[int, Option(min=1, max=1000, help="Episodes a task a round")] = 5,
    proposals: Annotated[int, Option(min=1, help="Most candidates judged in a round")] = 3,
    max_pairs: Annotated[int, Option(min=1, help="Most validation pairs for a candidate")] = 60,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Seed of the placements")] = 0,
    resume: Annotated[bool, Option("--resume", help="Go on from the last finished round")] = False,
    via: options.Via = "direct",
    cell: options.CellName = Settings.cell,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Improve a memory's Cerebellum in simulation, and freeze the result."""
    with reporting(as_json) as output:
        from skill2real_ros.evaluation.evaluate import Rig
        from skill2real_ros.pvg import loop
        from skill2real_ros.pvg.run_folder import make_plan

        scenes = options.choose_scenes(suite, tasks, bddl)
        plan = make_plan(
            scenes=scenes,
            rounds=rounds,
            rollouts=rollouts,
            proposals=proposals,
            max_pairs=max_pairs,
            seed=seed,
        )
        settings = Settings(scene=scenes[0], memory=memory, cell=cell, trainer=True)
        rig = Rig(settings, via, options.count_workers(workers, via, max_pairs))
        if via == "ros":
            from skill2real_ros.pvg.remote import train_on_stack

            result = train_on_stack(settings, plan, out, resume, output.say)
        else:
            with rig.bench() as bench:
                result = loop.train(bench, rig.cell(), plan, memory, out, resume, output.say)
        output.result = asdict(result)
        output.say(f"{result.admitted} admitted, {result.rejected} rejected: {result.memory}")
