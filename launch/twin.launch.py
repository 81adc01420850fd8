"""The hardware stack, with MuJoCo in real time in place of the vendors' drivers."""

from launch import LaunchDescription
from skill2real_ros.ros.bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("twin")
