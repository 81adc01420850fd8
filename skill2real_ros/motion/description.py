"""The driver's URDF, with what the cell adds: the tool point, cameras, and missing limits."""

import math
from collections.abc import Iterable
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from skill2real_ros.config import Cell, Profile
from skill2real_ros.config.profile import Offset
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file

TOOL = "skill2real_tool"
LIMIT_MARGIN = 0.02  # radians kept from each joint stop


def with_cell(urdf: str, cell: Cell) -> str:
    try:
        robot = fromstring(urdf)
    except ParseError as error:
        raise invalid_file("robot_description", f"not XML: {error}") from None
    for joint in robot.findall("joint"):
        _limit(joint, cell.profile)
    _attach(robot, cell.profile.tool_frame, TOOL, cell.profile.tool_offset)
    for name, camera in cell.cameras.items():
        if camera.mount:
            link = _attach(robot, camera.mount.link, f"skill2real_{name}_camera", camera.mount)
            shape = SubElement(link, "collision")
            SubElement(shape, "origin", xyz=_words(camera.profile.housing_center))
            SubElement(SubElement(shape, "geometry"), "box", size=_words(camera.profile.housing))
    return tostring(robot, encoding="unicode")


def mimics(urdf: str) -> dict[str, tuple[str, float, float]]:
    """For each joint that follows another: that one, a multiplier and an offset."""
    return {
        joint.attrib["name"]: (
            mimic.get("joint", ""),
            float(mimic.get("multiplier", 1)),
            float(mimic.get("offset", 0)),
        )
        for joint in fromstring(urdf).findall("joint")
        if (mimic := joint.find("mimic")) is not None and joint.get("type") != "fixed"
    }


def _limit(joint: Element, profile: Profile) -> None:
    """An endless joint gets stops, and an arm's joint with no top speed gets the profile's."""
    name, limit = joint.get("name", ""), joint.find("limit")
    if joint.get("type") == "continuous":
        joint.set("type", "revolute")
        limit = SubElement(joint, "limit") if limit is None else limit
        low, high = -math.pi, math.pi  # one turn winds no cable, and no driver wraps it
        if name in profile.limits.joint_ranges:
            low, high = profile.limits.joint_ranges[name]
            low, high = low - LIMIT_MARGIN, high + LIMIT_MARGIN
        elif name in profile.joints:
            home = profile.home[profile.joints.index(name)]
            low, high = min(low, home - 0.5), max(high, home + 0.5)
        stops = {"lower": str(low), "upper": str(high)}
        limit.attrib = {"effort": "0", "velocity": "0"} | limit.attrib | stops
    if name in profile.joints and limit is not None and not limit.get("velocity", "").strip("0. "):
        limit.set("velocity", str(profile.limits.joint_speeds[profile.joints.index(name)]))


def _attach(robot: Element, parent: str, name: str, offset: Offset) -> Element:
    links = [link.attrib["name"] for link in robot.findall("link")]
    if parent not in links:
        raise unknown_name(ErrorCode.UNKNOWN_FRAME, "link of the robot called", parent, links)
    joint = SubElement(robot, "joint", name=f"{name}_mount", type="fixed")
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=name)
    SubElement(joint, "origin", xyz=_words(offset.xyz), rpy=_words(offset.rpy))
    return SubElement(robot, "link", name=name)


def _words(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))
