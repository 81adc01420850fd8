"""robot_api: the robot API as services and actions, over whichever drivers are running."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from skill2real_ros.api.robot import DrivenRobot
from skill2real_ros.config import load_cell
from skill2real_ros.nodes.table import Settings
from skill2real_ros.ros.driver import RosDriver
from skill2real_ros.ros.robot import serve_robot, serve_views
from skill2real_ros.ros.servers import Servers


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    cell = load_cell(settings.cell).with_cameras(settings.camera_names)
    robot = DrivenRobot(RosDriver(node, cell, lockstep=not settings.real_time), cell)
    robot.vision.warm_up()
    # These two run on the executor's own thread, so that nothing can hold them up.
    node.create_service(Trigger, "robot/stop", partial(_trigger, robot.stop))
    node.create_service(Trigger, "robot/resume", partial(_trigger, robot.resume))
    with closing(Servers(node)) as servers:
        serve_views(servers, robot.views)
        serve_robot(servers, robot)
        yield


def _trigger(act: Callable[[], None], _request: Any, response: Any) -> Any:
    act()
    response.success = True
    return response
