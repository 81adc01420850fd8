"""What an arm's own controller says of itself: its program, its safety system and its speed."""

from functools import partial
from typing import Any

from std_msgs.msg import Bool

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.config import Profile
from skill2real_ros.ros.drivers.sensors import LATCHED, NEWEST, Sensors

# Of ur_dashboard_msgs' SafetyMode and RobotMode.
NORMAL, REDUCED, PROTECTIVE_STOP, RUNNING = 1, 2, 3, 7
_STOPS = {
    PROTECTIVE_STOP: "a protective stop",
    4: "recovery mode",
    **dict.fromkeys((5, 12), "a safeguard stop"),
    **dict.fromkeys((6, 7), "an emergency stop"),
    13: "a stop by its enabling device",
}


class Pendant:
    def __init__(self, profile: Profile, sensors: Sensors, mock: bool = False) -> None:
        self.pace = 1.0  # the trajectory controller's speed scaling
        self.has_state = False  # that controller has spoken, which it does only while active
        self._scales = profile.is_ur  # others may leave the field at 0
        # A UR says nothing of its program until that first starts. A mock never starts one.
        self._running = mock or not profile.running_topic
        self._modes = {"safety_mode": NORMAL, "robot_mode": RUNNING}
        topic = profile.controller_state_topic
        sensors.stream(JointTrajectoryControllerState, topic, NEWEST, self._on_state)
        if self._running:
            return
        # As streams, so that they are no older than a reading, however busy the node is.
        sensors.stream(Bool, profile.running_topic, LATCHED, self._on_running)
        if profile.is_ur:
            from ur_dashboard_msgs.msg import RobotMode, SafetyMode  # only where its driver is

            for name, kind in {"safety_mode": SafetyMode, "robot_mode": RobotMode}.items():
                topic = profile.status_topic(name)
                sensors.stream(kind, topic, LATCHED, partial(self._on_mode, name))

    def stop(self) -> str:
        """Why the arm would not move, if so. A UR's stop only pauses its program and its goal."""
        if (safety := self._modes["safety_mode"]) not in (NORMAL, REDUCED):
            state = _STOPS.get(safety, f"safety mode {safety}")
            return f"the arm is in {state}; clear it on the pendant, and start the program again"
        if self._modes["robot_mode"] != RUNNING:
            return "the arm is off, braked or being moved by hand; start it on the pendant"
        if not self._running:
            return "the robot's program is not running; clear any stop on its pendant, and start it"
        if not self.pace:
            return "the robot's program is paused, or its speed is 0; continue it on the pendant"
        return ""

    def _on_state(self, message: Any) -> None:
        self.has_state = True
        factor = getattr(message, "speed_scaling_factor", 1.0)  # which early Jazzy lacks
        self._scales |= factor > 0
        if self._scales and factor >= 0:
            self.pace = factor

    def _on_running(self, message: Any) -> None:
        self._running = message.data

    def _on_mode(self, name: str, message: Any) -> None:
        self._modes[name] = message.mode
