"""`eval`: many episodes."""

from itertools import count
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.meter import open_meter
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings


@options.with_model
def eval_(
    suite: options.Suite = None,
    tasks: options.Tasks = None,
    bddl: options.Bddl = None,
    states: Annotated[str, Option(help="Initial states or seeds, such as 30-39")] = "0-9",
    memory: options.MemoryName = Settings.memory,
    instruction: Annotated[str, Option(help="Say this in place of each task's own")] = "",
    via: options.AnyVia = "direct",
    robot: options.Robot = Settings.robot,
    cell: options.CellName = Settings.cell,
    randomize: options.Randomize = Settings.randomize,
    cameras: options.Cameras = Settings.cameras,
    workers: options.Workers = None,
    ray: options.Ray = "",
    out: Annotated[Path | None, Option(help="Folder for episodes.jsonl and summary.json")] = None,
    video: Annotated[bool, Option("--video", help="Also write videos to --out")] = False,
    as_json: options.Json = False,
    **of_model: Any,
) -> None:
    """Measure a memory's success rate. Exits with 0 whatever the score."""
    with reporting(as_json) as output:
        from skill2real_ros.evaluation.episode import Episode
        from skill2real_ros.evaluation.evaluate import Rig, evaluate
        from skill2real_ros.evaluation.statistics import in_words
        from skill2real_ros.suites.registry import load_task

        if video and not out:
            raise invalid("--video needs --out")
        indices = options.parse_numbers(states, "--states")
        episodes = [
            Episode(scene, state, 0, instruction, limit, video)
            for scene in options.choose_scenes(suite, tasks, bddl)
            for limit in [load_task(scene).time_limit]
            for state in indices
        ]
        log = output.account = CallLog.of_run(out)
        settings = Settings(
            scene=episodes[0].scene,
            memory=memory,
            cell=cell,
            randomize=randomize,
            robot=robot,
            cameras=cameras,
            out=str(log.folder.parent),
            **of_model,
        )
        rig = Rig(settings, via, options.count_workers(workers, via, len(episodes), ray), ray)
        numbers = count(1)

        def show(_record: object) -> None:
            done = next(numbers)
            meter.show(f"episode {done} of {len(episodes)}", done / len(episodes))

        with open_meter() as meter:
            summary = output.result = evaluate(rig, episodes, out, show)

        for task in summary["tasks"]:
            score = f"{task['successes']}/{task['episodes']}"
            output.say(f"{score:>7}  {task['scene']}  {task['instruction']}")
        output.say(
            f"{summary['successes']} of {summary['episodes']} succeeded "
            f"(95% interval over tasks: {in_words(summary['interval'])})"
        )
        verdicts = ", ".join(f"{n} {name}" for name, n in summary["verdicts"].items() if n)
        output.say(
            f"The robot said: {verdicts}. False claims: {summary['false_claims']}. Successes "
            f"reported as done: {summary['successes_reported_done']} of {summary['successes']}"
        )
