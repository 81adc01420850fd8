"""Profiles (what an arm or a camera is) and cells (how they are set up). Units are SI."""

from skill2real_ros.config.cell import Bounds, Camera, Cell, camera_names, load_cell
from skill2real_ros.config.places import Place
from skill2real_ros.config.profile import FingerJoint, Gripper, Limits, Profile, VendorDriver
from skill2real_ros.config.vision import VisionModels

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
