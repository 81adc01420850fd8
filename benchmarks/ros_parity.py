"""The same 34 episodes through separate ROS nodes and in one process."""

from common import episodes, measure, save

from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

STATES = range(30, 32)


def main() -> None:
    ros, remote = measure(Rig(Settings(), via="ros"), episodes(STATES))
    direct, local = measure(Rig(Settings()), episodes(STATES))
    pairs = list(zip(remote, local, strict=True))
    extra = sum(a.wall_seconds - b.wall_seconds for a, b in pairs)
    result = {
        "episodes": len(pairs),
        "ros_successes": ros["successes"],
        "direct_successes": direct["successes"],
        "same_verdict": sum(a.success == b.success for a, b in pairs),
        "same_duration": sum(a.sim_seconds == b.sim_seconds for a, b in pairs),
        "extra_wall_seconds_per_simulated_second": round(extra / ros["sim_seconds"], 2),
        "ros": ros,
        "direct": direct,
    }
    save("ros_parity", result)


if __name__ == "__main__":
    main()
