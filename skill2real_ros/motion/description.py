"""The driver's URDF, with what the cell adds to it: the tool point, and mounted cameras."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from skill2real_ros.config import Cell
from skill2real_ros.config.profile import Offset
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import invalid_file

TOOL = "skill2real_tool"


def with_cell(urdf: str, cell: Cell) -> str:
    try:
        robot = fromstring(urdf)
    except ParseError as error:
        raise invalid_file("robot_description", f"not XML: {error}") from None
    _attach(robot, cell.profile.tool_frame, TOOL, cell.profile.tool_offset)
    for name, camera in cell.cameras.items():
        if camera.mount:
            link = _attach(robot, camera.mount.link, f"skill2real_{name}_camera", camera.mount)
            shape = SubElement(link, "collision")
            SubElement(shape, "origin", xyz=_words(camera.profile.housing_center))
            SubElement(SubElement(shape, "geometry"), "box", size=_words(camera.profile.housing))
    return tostring(robot, encoding="unicode")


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
