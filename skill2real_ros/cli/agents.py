"""What `attempt` and `propose` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from skill2real_ros.cli.meter import open_meter
from skill2real_ros.cli.output import Output
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.learning.agents.drafts import Draft, Edits
from skill2real_ros.memory.memory import Memory
from skill2real_ros.ros.bringup.settings import Settings

if TYPE_CHECKING:
    from skill2real_ros.learning.agents.workbench import Workshop


PlantedFault = Annotated[
    Literal["drop", "miss"] | None, Option(help="Plant a fault, so that recovery code runs")
]
SHOWN_TASKS = 12


def draft_edits(draft: Draft, memory: Memory, output: Output) -> Edits:
    edits = draft.edits_to(memory)
    for path, text in edits.files.items():
        verb = "deletes" if text is None else "changes" if path in memory.files else "adds"
        output.say(f"the draft {verb} {path}")
    for path in edits.outdated:
        output.say(f"{path} has changed in the memory since the draft was copied, and stays so")
    return edits


def say_episodes_left(output: Output) -> None:
    if "episodes_left" in output.result:
        output.say(f"the experiment has {output.result['episodes_left']} episodes left")


@contextmanager
def open_workshop(settings: Settings, workers: int) -> Iterator["Workshop"]:
    from skill2real_ros.evaluation.evaluate import Rig
    from skill2real_ros.learning.agents.workbench import Workshop

    rig, randomization = Rig(settings, workers=workers), load_randomization(settings.randomize)
    stage, done, most = "", 0, 0

    def on_stage(words: str, episodes_left: int) -> None:
        nonlocal stage, most
        stage, most = words, done + episodes_left

    def on_episode() -> None:
        nonlocal done
        done += 1
        meter.show(
            f"{stage}; episode {done} of up to {max(most, done)}", done / max(most, done), "up to"
        )

    with open_meter() as meter, rig.bench() as bench:
        yield Workshop(bench, rig.cell, on_episode, randomization, on_stage)
