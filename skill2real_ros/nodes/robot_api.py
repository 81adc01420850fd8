"""robot_api: the robot API as services and actions, over whichever drivers are running."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from rclpy.node import Node
from std_srvs.srv import Trigger

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Driver
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.motion.moveit import MoveItPlanner
from skill2real_ros.motion.planner import Planner, plan_path
from skill2real_ros.nodes.supervisor import Supervisor
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.reloading import Reloader
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.drivers.live import LiveDriver
from skill2real_ros.ros.drivers.simulated import RosDriver
from skill2real_ros.ros.interfaces.operator import RELOAD
from skill2real_ros.ros.interfaces.robot import serve_phases, serve_robot, serve_views
from skill2real_ros.ros.servers import Servers
from skill2real_ros.ros.session import open_node
from skill2real_ros.ros.visualization.display import RosDisplay

_SWITCH_INTERVAL = 0.0005  # seconds that perception may keep a stop or a reading waiting, each time
_DISCOVERY = 10.0
_DRIVER_NODE = "robot_api_driver"


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    reloader = Reloader(settings.load_cell)
    cell, live = reloader.cell, None
    if settings.target == "hardware" and cell.knows_only_renders:
        node.get_logger().warning(
            f"the catalogue {cell.catalogue} names real things after simulated ones; "
            "give the cell `catalogue: empty`, or teach your own"
        )
    with ExitStack() as resources:
        # On this node, each of the drivers' messages would cost a pass over all of its servers.
        # The first rule for a name wins, and the others remap topics for both nodes.
        arguments = ["--ros-args", "-r", f"__node:={_DRIVER_NODE}", "--", *sys.argv[1:]]
        own = resources.enter_context(
            open_node(_DRIVER_NODE, node.get_namespace(), arguments, parameters=False)
        )
        driver: Driver
        if settings.target == "sim":
            driver = RosDriver(own, cell, lockstep=not settings.real_time)
        else:
            sys.setswitchinterval(_SWITCH_INTERVAL)
            driver = live = LiveDriver(own, cell, settings.use_mock_hardware)
        planner: Planner = plan_path
        if settings.planner == "moveit":
            if cell.second_arm:
                raise invalid("MoveIt is not set up for two arms; use the builtin planner")
            moveit = MoveItPlanner(driver.description(), cell, node.get_logger().info)
            planner = resources.enter_context(closing(moveit))
        display = RosDisplay(node, cell, time.time if live else lambda: driver.read().time)
        caution = Caution(live is not None, settings.speed, settings.mode)
        robot = DrivenRobot(driver, cell, caution, display, planner)
        robot.vision.warm_up()
        if live:
            with suppress(Skill2RealError):  # the supervisor names what is amiss
                live.require_health(_DISCOVERY)
        supervisor = Supervisor(node, cell, robot, live, display, reloader)
        resources.enter_context(closing(supervisor))
        servers = resources.enter_context(closing(Servers(node)))
        servers.service(Trigger, RELOAD, supervisor.reload)
        serve_views(servers, robot.views)
        serve_phases(servers, robot.phases)
        serve_robot(servers, robot, robot.interlock.until_stopped, supervisor.ownership.admit)
        yield
