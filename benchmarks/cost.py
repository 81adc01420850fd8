"""An episode's CPU time in stock steps, and a worker's peak memory.

One worker runs every task, with start-up and scene loading counted. The stock step is timed in the
same run, on the same scenes, afterwards, so that its memory is not counted.
"""

import resource
import time

import numpy as np
import psutil
from common import measure, save

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.nodes.table import Settings
from skill2real_ros.sim.tasks import Task, load_task

SCENES = [f"libero_90:{task}" for task in range(90)]
STATE = 30
STOCK_STEPS = 10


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


def main() -> None:
    helpers: list[int] = []  # memory of the sandbox's processes
    summary, _ = measure(
        Rig(Settings()),
        [Episode(scene, STATE) for scene in SCENES],
        lambda: helpers.append(sum(p.memory_info().rss for p in psutil.Process().children())),
    )
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + max(helpers)
    layouts = {task.layout: task for task in map(load_task, SCENES)}
    stock = float(np.mean([stock_step_seconds(task) for task in layouts.values()]))
    episode = summary["cpu_seconds"] / summary["episodes"]
    result = {
        "episode_cpu_seconds": round(episode, 2),
        "stock_step_cpu_seconds": round(stock, 3),
        "episode_in_stock_steps": round(episode / stock, 1),
        "worker_peak_gigabytes": round(peak / 1e9, 2),
        "run": summary,
    }
    save("cost", result)


if __name__ == "__main__":
    main()
