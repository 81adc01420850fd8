"""One worker's memory over 1,000 episodes. The first 900 also give the LIBERO-90 figure."""

import argparse
import resource
from statistics import median

import psutil
from common import save
from success import SEEN, by_family, run

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

# Memory depends on which scenes are loaded, so only whole passes over the tasks can be compared.
TASKS = 90
EPISODES = [
    Episode(f"libero_90:{task}", state) for state in (*range(30, 40), 0, 1) for task in range(TASKS)
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    episodes = EPISODES[: parser.parse_args().episodes]
    process, own, helpers = psutil.Process(), [], []

    def weigh() -> None:
        own.append(process.memory_info().rss)
        helpers.append(sum(child.memory_info().rss for child in process.children()))

    setting, records = run(Rig(Settings()), episodes, weigh)
    if len(records) >= len(SEEN):
        save("libero_90", by_family(setting, records[: len(SEEN)]))
    sizes = [sum(pair) / 1e9 for pair in zip(own, helpers, strict=True)]
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + max(helpers)
    passes = [sizes[end - TASKS : end] for end in range(TASKS, len(sizes) + 1, TASKS)]
    result = {
        "episodes": len(sizes),  # fewer than were asked for if the run was resumed
        "peak_gigabytes": round(peak / 1e9, 2),
        "median_gigabytes_of_each_pass": [round(median(part), 2) for part in passes],
    }
    save("endurance", result)


if __name__ == "__main__":
    main()
