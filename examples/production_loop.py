"""Pack things one by one, with a second try after a failure: production_loop.py PLACE THING..."""

import os
import sys
import time

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Selector, Sequence

from skill2real_ros.behaviours import RunTask
from skill2real_ros.client import Client, ErrorCode


class IsWorthAnotherTry(Behaviour):
    """A slip or a doubt is. A question, a refusal, a stop or a fault needs a person."""

    def __init__(self, leaf: RunTask) -> None:
        super().__init__("worth another try?")
        self.leaf = leaf

    def update(self) -> Status:
        is_worth = self.leaf.error and self.leaf.error.code == ErrorCode.SKILL_FAILED
        return Status.SUCCESS if is_worth else Status.FAILURE


def pack(robot: Client, instruction: str) -> Behaviour:
    first, second = RunTask(robot, instruction), RunTask(robot, instruction)
    recovery = Sequence("recover", memory=True, children=[IsWorthAnotherTry(first), second])
    return Selector("pack", memory=True, children=[first, recovery])


place, *things = sys.argv[1:]
with Client(os.environ.get("ROS_NAMESPACE", "/")) as robot:
    orders = [pack(robot, f"put the {thing} in the {place}") for thing in things]
    root, shown = Sequence("orders", memory=True, children=orders), {}
    while root.status in (Status.INVALID, Status.RUNNING):
        for leaf in root.tick():
            if isinstance(leaf, RunTask) and leaf.feedback_message not in ("", shown.get(leaf)):
                shown[leaf] = leaf.feedback_message
                print(f"{leaf.name}: {leaf.feedback_message}")
        time.sleep(0.1)
sys.exit(0 if root.status == Status.SUCCESS else 1)
