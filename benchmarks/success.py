"""The default memory's success, and the starter's on half of the same unseen episodes."""

from common import SCENES, measure, save
from scipy.stats import binomtest

from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.summary import interval_over_tasks
from skill2real_ros.nodes.table import Settings

STATES = range(30, 40)
PAIRED_STATES = range(30, 35)


def main() -> None:
    default, after = measure(Rig(Settings(memory="default"), workers=2), STATES)
    starter, before = measure(Rig(Settings(memory="starter"), workers=2), PAIRED_STATES)
    after = [record for record in after if record.state in PAIRED_STATES]
    gains = [(a.scene, a.success - b.success) for a, b in zip(after, before, strict=True)]
    won, lost = (sum(gain == sign for _, gain in gains) for sign in (1, -1))
    by_task = [[gain for scene, gain in gains if scene == task] for task in SCENES]
    result = {
        "episodes": default["episodes"],
        "successes": default["successes"],
        "paired_episodes": len(gains),
        "default_successes": sum(record.success for record in after),
        "starter_successes": starter["successes"],
        "only_default": won,
        "only_starter": lost,
        "sign_test_p": binomtest(won, max(1, won + lost), alternative="greater").pvalue,
        "gain_interval": interval_over_tasks(by_task),
        "default": default,
        "starter": starter,
    }
    save("success", result)


if __name__ == "__main__":
    main()
