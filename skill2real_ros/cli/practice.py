"""`practice`: new tasks as BDDL files."""

from functools import cache, partial
from pathlib import Path
from typing import Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.outputs import Recognizer, owning, require_file, write_file

_MAX_GOALS = 5


def practice(
    out: Annotated[Path, Option(help="Folder for the task files")],
    seeds: Annotated[str, Option(help="One task for each, such as 0-199")] = "0-19",
    goals: Annotated[str, Option(help="Goals in a task, such as 1 or 2-3")] = "2-3",
    bddl: Annotated[
        list[Path] | None, Option(help="Your own scenes, in place of LIBERO-90's; repeatable")
    ] = None,
    mix: Annotated[
        bool, Option("--mix", help="Make new scenes from the things of all, as `chains` does")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write practice tasks: a scene's things in new places, with new goals and wording."""
    with reporting(as_json) as output:
        from skill2real_ros.suites.libero.practice.generate import draw, libero_scenes
        from skill2real_ros.suites.libero.suite import read_task

        counts = options.parse_numbers(goals, "--goals")
        if not 1 <= min(counts) <= max(counts) <= _MAX_GOALS:
            raise invalid(f"--goals: a task has 1 to {_MAX_GOALS}")
        numbers = options.parse_numbers(seeds, "--seeds")
        own = options.choose_scenes(None, None, bddl) if bddl else []
        scenes = list(map(read_task, own)) or libero_scenes()
        drawn = cache(partial(draw, scenes, (min(counts), max(counts)), mix=mix))

        def is_drawn(seed: int) -> Recognizer:
            """A seed always gives the same task, so a run goes on where one was cut short."""
            return lambda head: head == drawn(seed).bddl.encode()

        with owning(out, "another command") as out:
            files = {s: require_file(out / f"practice-{s}.bddl", is_drawn(s)) for s in numbers}
            for seed, file in files.items():
                write_file(file, drawn(seed).bddl.encode(), is_drawn(seed))
        dropped = sum(drawn(seed).dropped for seed in numbers)
        output.result = {"folder": str(out.resolve()), "tasks": len(files), "dropped": dropped}
        output.say(f"{len(files)} tasks in {out}; {dropped} draws were dropped as held out")
