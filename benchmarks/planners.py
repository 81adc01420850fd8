"""`planner:=moveit` beside the built-in planner, on the same LIBERO-90 episodes, through the nodes.

What MoveIt did with each free motion is counted from the lines that robot_api logs.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from common import FIRST_STATE, save
from episodes import figures, run
from rcl_interfaces.msg import Log

from skill2real_ros.evaluation.episode import Bench, Episode, Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.runners.over_ros import StackBench, private_stack
from skill2real_ros.executor.user import NOBODY, User
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.registry import load_task

NOTE = re.compile(r"MoveIt: (.+), in (\d+) attempts? and ([\d.]+) s")
heard: list[re.Match[str]] = []


class ListeningRig(Rig):
    @contextmanager
    def bench(self, user: User = NOBODY) -> Iterator[Bench]:
        with private_stack(self.settings, "info") as (_, node):

            def hear(log: Log) -> None:
                if node.get_namespace()[1:] in log.name and (note := NOTE.fullmatch(log.msg)):
                    heard.append(note)

            node.create_subscription(Log, "/rosout", hear, 1000)
            yield StackBench(node, user)


def tally(_: Rollout) -> Counter[str]:
    counts = Counter(note[1] for note in heard)
    for note in heard:
        if note[1] != "no motion":
            counts.update(motions=1, attempts=int(note[2]), ms=round(1000 * float(note[3])))
    heard.clear()
    return counts


def one_task_a_scene() -> list[int]:
    """The middle one of each."""

    def scene(task: int) -> str:
        return re.findall(r"\D+\d+", load_task(f"libero_90:{task}").path.stem)[0]

    groups = [list(tasks) for _, tasks in groupby(range(90), scene)]
    return [tasks[len(tasks) // 2] for tasks in groups]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=4, help="of the 20 scenes")
    tasks = one_task_a_scene()[:: parser.parse_args().every]
    episodes = [Episode(f"libero_90:{task}", FIRST_STATE) for task in tasks]
    result: dict[str, Any] = {"tasks": tasks}
    for planner in ("moveit", "builtin"):
        rig = ListeningRig(Settings(planner=planner), via="ros")
        setting, records = run(rig, episodes, tally=tally)
        failed = [record.scene for record in records if not record.success]
        result[planner] = setting | figures(records) | {"failed": failed}
    save("planners", result)


if __name__ == "__main__":
    main()
