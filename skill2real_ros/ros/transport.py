"""The Fast DDS profile that lets images through. A publisher needs it as much as a subscriber."""

import os

from skill2real_ros.core.share import share_dir


def transport_environment() -> dict[str, str]:
    """What to add to a process's environment. A profile of the user's own is left in force."""
    is_jazzy = os.environ.get("ROS_DISTRO") == "jazzy"
    variable = f"{'FASTRTPS' if is_jazzy else 'FASTDDS'}_DEFAULT_PROFILES_FILE"
    return {variable: os.environ.get(variable, str(share_dir() / "config" / "fastdds.xml"))}
