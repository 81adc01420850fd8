"""An episode's CPU time in stock steps, where it goes, and a worker's memory.

Every task of every Nth scene of LIBERO-90 runs once, so that scenes are loaded as often as in the
whole suite. Start-up and loading are counted. The stock step is timed afterwards, on those scenes.
"""

import argparse
import resource
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

import numpy as np
import psutil
from common import FIRST_STATE, SMOKE, measure, save

from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.sim.scene import Task
from skill2real_ros.suites.registry import load_task

SCENES = [f"libero_90:{task}" for task in range(90)]
STOCK_STEPS = 10
SAMPLING = 0.005  # CPU seconds
# A sample goes to the first of these that has a module or a function on its stack.
STAGES = {
    "rendering": ("sim.scene_cache.render",),
    "scene loading": ("sim.scene_cache.get",),
    "physics": ("sim.simulator._step",),
    "image features": ("perception.recognition.dinov2.",),
    "other perception": ("perception.",),
    "planning": ("motion.planner.", "motion.space.", "motion.timing.", "motion.kinematics.solve"),
}


@contextmanager
def sampling() -> Iterator[Counter[str]]:
    """This process's CPU seconds by stage. A signal waits for native code, so each is weighed."""
    seconds, last = Counter[str](), time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal last
        stack = [f"{f.f_globals.get('__name__')}.{f.f_code.co_name}" for f, _ in walk_stack(frame)]
        own = [name.removeprefix("skill2real_ros.") for name in stack]
        found = (s for s, marks in STAGES.items() if any(name.startswith(marks) for name in own))
        last, before = time.process_time(), last
        seconds[next(found, "")] += last - before

    signal.signal(signal.SIGVTALRM, sample)
    signal.setitimer(signal.ITIMER_VIRTUAL, SAMPLING, SAMPLING)
    try:
        yield seconds
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def stock_step_seconds(task: Task) -> float:
    """One `env.step` of LIBERO's own loop, with two 256 px RGB-D cameras."""
    from libero.libero.envs import OffScreenRenderEnv

    env = OffScreenRenderEnv(
        bddl_file_name=str(task.path), camera_heights=256, camera_widths=256, camera_depths=True
    )
    env.reset()
    idle = [0.0] * 6 + [-1.0]
    for _ in range(3):
        env.step(idle)
    start = time.process_time()
    for _ in range(STOCK_STEPS):
        env.step(idle)
    seconds = (time.process_time() - start) / STOCK_STEPS
    env.close()
    return seconds


def ending(record: EpisodeRecord) -> tuple[object, ...]:
    return record.scene, record.success, record.sim_seconds, record.peak_force


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=2, choices=range(1, 21), metavar="1-20")
    parser.add_argument("--two-workers", action="store_true", help="again, on two idle cores")
    options = parser.parse_args()
    tasks = list(map(load_task, SCENES[: 1 if SMOKE else None]))
    layouts = dict(list({task.layout: task for task in tasks}.items())[:: options.every])
    episodes = [Episode(task.scene, FIRST_STATE) for task in tasks if task.layout in layouts]
    helpers = []

    def weigh() -> None:
        helpers.append(sum(child.memory_info().rss for child in psutil.Process().children()))

    with sampling() as seconds:
        one, alone = measure(Rig(Settings()), episodes, weigh)
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + max(helpers)
    shared = {}
    if options.two_workers:
        two, records = measure(Rig(Settings(), workers=2), episodes)
        shared = {
            "speed_of_two_workers": round(one["wall_seconds"] / two["wall_seconds"], 2),
            "same_endings": sum(
                ending(a) == ending(b) for a, b in zip(alone, records, strict=True)
            ),
        }
    stock = float(np.mean([stock_step_seconds(task) for task in layouts.values()]))
    episode = one["cpu_seconds"] / len(episodes)
    split = {stage: seconds[stage] / len(episodes) for stage in STAGES}
    split["the rest"] = episode - sum(split.values())
    result = {
        "episode_cpu_seconds": round(episode, 2),
        "stock_step_cpu_seconds": round(stock, 3),
        "episode_in_stock_steps": round(episode / stock, 1),
        "stock_steps_by_stage": {stage: round(own / stock, 1) for stage, own in split.items()},
        "peak_gigabytes": round(peak / 1e9, 2),
        **shared,
        "run": one,
    }
    save("cost", result)


if __name__ == "__main__":
    main()
