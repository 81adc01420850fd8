"""`demo`: one task over ROS, with a page that shows it."""

import time
from pathlib import Path

from skill2real_ros.cli import options
from skill2real_ros.cli.conversation import Conversation
from skill2real_ros.cli.output import reporting
from skill2real_ros.cli.run import Out, Verbose, simulate
from skill2real_ros.ros.bringup.settings import Settings

SCENE = "libero_90:21"  # two goals: a knob to turn, and a pan to carry by its handle


def demo(
    scene: options.Scene = SCENE,
    state: options.State = 0,
    memory: options.MemoryName = Settings.memory,
    out: Out = None,
    verbose: Verbose = False,
    as_json: options.Json = False,
) -> None:
    """Run the shipped memory on a LIBERO task over ROS 2, and write a page with its video."""
    with reporting(as_json) as output:
        output.say("Starting sim_driver, robot_api and skill_executor ...")
        out = out or Path("runs", time.strftime("demo-%Y%m%d-%H%M%S"))
        talk = Conversation(output, verbose=verbose, asks=not as_json)
        simulate(output, Settings(scene=scene, state=state, memory=memory), "ros", None, out, talk)
