"""Our clients, where rclpy's own would lose an answer."""

import time
from contextlib import closing

import rclpy.action.client
from rclpy.task import Future

from skill2real_ros.action import RunTask
from skill2real_ros.ros.clients import Action, discover, wait_for
from skill2real_ros.ros.servers import Servers
from skill2real_ros.ros.session import open_node


class SlowFuture(Future):
    """Holds up the sender, as a busy computer does now and then."""

    def __init__(self):
        time.sleep(0.2)
        super().__init__()


def test_a_goal_that_is_answered_before_it_has_been_sent_in_full_keeps_its_answer(monkeypatch):
    with open_node("hasty", "/hasty") as node, closing(Servers(node)) as servers:
        servers.action(RunTask, "run", lambda *_: {})
        action = Action(node, RunTask, "run")
        discover(action)
        action.run(RunTask.Goal(), 30)
        monkeypatch.setattr(rclpy.action.client, "Future", SlowFuture)
        for _ in range(3):
            assert wait_for(action.request_goal(RunTask.Goal()), 10, "run").accepted
        assert len(action._client._futures) <= 1  # the last may not have been put away yet
