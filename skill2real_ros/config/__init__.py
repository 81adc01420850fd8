"""Profiles (what an arm or a camera is) and cells (how they are set up). Units are SI."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skill2real_ros.config.cell import Bounds, Camera, Cell, camera_names, load_cell
    from skill2real_ros.config.places import Place
    from skill2real_ros.config.profile import FingerJoint, Gripper, Limits, Profile, VendorDriver
    from skill2real_ros.config.vision import VisionModels
else:

    def __getattr__(name: str) -> object:
        """On first use: building a cell's schema takes longer than showing a memory."""
        for part in ("vision", "places", "profile", "cell") if name in __all__ else ():
            if name in vars(module := import_module(f"{__name__}.{part}")):
                return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Bounds",
    "Camera",
    "Cell",
    "FingerJoint",
    "Gripper",
    "Limits",
    "Place",
    "Profile",
    "VendorDriver",
    "VisionModels",
    "camera_names",
    "load_cell",
]
