"""The twin's latched topics of the arm's program and, for a UR, of its modes."""

from rclpy.node import Node
from std_msgs.msg import Bool

from skill2real_ros.config import Profile
from skill2real_ros.ros.drivers import pendant
from skill2real_ros.ros.drivers.sensors import LATCHED


class TwinPendant:
    def __init__(self, node: Node, profile: Profile) -> None:
        topic = profile.running_topic
        self._running = topic and node.create_publisher(Bool, topic, LATCHED)
        self._safety = None
        if profile.is_ur:
            from ur_dashboard_msgs.msg import RobotMode, SafetyMode  # only where its driver is

            self._safety, robot = (
                node.create_publisher(kind, profile.status_topic(name), LATCHED)
                for name, kind in {"safety_mode": SafetyMode, "robot_mode": RobotMode}.items()
            )
            robot.publish(RobotMode(mode=pendant.RUNNING))
        self.show("")

    def show(self, fault: str) -> None:
        """A UR's program counts as running all through a protective stop."""
        is_stopped = fault == "protective_stop"
        if self._safety:
            mode = pendant.PROTECTIVE_STOP if is_stopped else pendant.NORMAL
            self._safety.publish(self._safety.msg_type(mode=mode))
        if self._running:
            has_ended = fault == "program_stop" or (is_stopped and not self._safety)
            self._running.publish(Bool(data=not has_ended))
