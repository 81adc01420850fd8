"""One worker's memory over 1,000 episodes. The first 900 also give the LIBERO-90 figure."""

import resource
from statistics import median

import psutil
from common import save
from success import SEEN, by_family, run

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.nodes.table import Settings

# The first ten tasks again, in other states, so that the end can be set beside the start.
AGAIN = [Episode(f"libero_90:{task}", state) for task in range(10) for state in range(20, 30)]


def main() -> None:
    process, own, helpers = psutil.Process(), [], []

    def weigh() -> None:
        own.append(process.memory_info().rss)
        helpers.append(sum(child.memory_info().rss for child in process.children()))

    setting, records = run(Rig(Settings()), [*SEEN, *AGAIN], weigh)
    save("libero_90", by_family(setting, records[: len(SEEN)]))
    sizes = [sum(pair) / 1e9 for pair in zip(own, helpers, strict=True)]
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + max(helpers)
    hundreds = [sizes[start : start + 100] for start in range(0, len(sizes), 100)]
    result = {
        "episodes": len(sizes),  # fewer than 1,000 if the run was resumed
        "peak_gigabytes": round(peak / 1e9, 2),
        "median_gigabytes_of_each_hundred": [round(median(part), 2) for part in hundreds],
    }
    save("endurance", result)


if __name__ == "__main__":
    main()
