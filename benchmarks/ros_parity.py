"""The same episodes through separate ROS nodes and in one process, and what ROS adds to them.

The first of each run warms the processes up, and is left out of the times.
"""

import argparse

from common import FIRST_STATE, SMOKE, measure, save

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

TASKS = range(46, 63)  # baskets and trays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=6, choices=range(2, 35), metavar="2-34")
    count = parser.parse_args().episodes
    episodes = [Episode(f"libero_90:{task}", FIRST_STATE + n) for n in (0, 1) for task in TASKS]
    episodes = episodes[: 2 if SMOKE else count]
    ros, remote = measure(Rig(Settings(), via="ros"), episodes)
    direct, local = measure(Rig(Settings()), episodes)
    pairs = list(zip(remote, local, strict=True))
    simulated = sum(a.sim_seconds for a, _ in pairs[1:])
    cpu = sum(a.cpu_seconds - b.cpu_seconds for a, b in pairs[1:])
    wall = sum(a.wall_seconds - b.wall_seconds for a, b in pairs[1:])
    result = {
        "episodes": len(pairs),
        "ros_successes": ros["successes"],
        "direct_successes": direct["successes"],
        "same_verdict": sum(a.success == b.success for a, b in pairs),
        "same_duration": sum(a.sim_seconds == b.sim_seconds for a, b in pairs),
        "extra_cpu_seconds_per_simulated_second": round(cpu / simulated, 2),
        "extra_wall_seconds_per_simulated_second": round(wall / simulated, 2),
        "ros": ros,
        "direct": direct,
    }
    save("ros_parity", result)


if __name__ == "__main__":
    main()
