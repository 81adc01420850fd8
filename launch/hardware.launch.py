"""A real cell. With robot_ip it starts the vendors' drivers; without, it attaches to them."""

from launch import LaunchDescription
from skill2real_ros.ros.bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("hardware")
