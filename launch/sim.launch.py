"""The simulator, the robot API and the skill executor: the same nodes as `skill2real up sim`."""

from launch import LaunchDescription
from skill2real_ros.ros.bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("sim")
