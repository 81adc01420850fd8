"""A cell's machines, as the robot API gives them."""

import math

from skill2real_ros.config.machines import Button, Door, MachineSetup
from skill2real_ros.core.checks import unit
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Box, Machine, Part, Vec3, Wiring

_NOWHERE = Vec3(0.0, 0.0, 0.0)


def described(name: str, setup: MachineSetup) -> Machine:
    door, body = setup.door, setup.body
    low, high = (Vec3(*body.low), Vec3(*body.high)) if body else (_NOWHERE, _NOWHERE)
    size = high - low
    sides, yaw = sorted([size.x, size.y]), 0.0 if size.x >= size.y else -math.pi / 2
    handles = [_handle(door, Vec3(*door.handle))] if door and door.handle else []
    return Machine(
        plain(name),
        list(map(plain, setup.synonyms)),
        Box((low + high) * 0.5, sides[1], sides[0], yaw, low.z, high.z),
        plain(setup.chuck),
        plain(setup.infeed),
        plain(setup.outfeed),
        [Wiring(*wiring) for wiring in setup.wiring()],
        handles + ([_button(setup.button)] if setup.button else []),
        unit(Vec3(*door.along)) if door and handles else _NOWHERE,
        setup.longest_cycle,
    )


def _button(button: Button) -> Part:
    at, facing = Vec3(*button.at), unit(Vec3(*button.facing))
    box = Box(at, 0.0, 0.0, 0.0, at.z, at.z)
    return Part("start button", box, facing, "none", _NOWHERE, at, 0.0, 0.0)


def _handle(door: Door, at: Vec3) -> Part:
    box, facing, way = Box(at, 0.0, 0.0, 0.0, at.z, at.z), unit(Vec3(*door.facing)), Vec3(*door.way)
    if not (hinge := door.hinge):
        return Part("door handle", box, facing, "slide", unit(way), at, 0.0, way.norm())
    axis = unit(Vec3(*hinge.axis) * hinge.angle)
    return Part(
        "door handle", box, facing, "hinge", axis, Vec3(*hinge.pivot), 0.0, abs(hinge.angle)
    )
