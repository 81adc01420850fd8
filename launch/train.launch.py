"""The simulated stack with pvg_trainer, which starts on `config` or else waits for a goal."""

from launch import LaunchDescription
from skill2real_ros.ros.bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe("sim", trainer=True)
