"""Furniture for a FakeRobot's table."""

from skill2real_ros.skill import Box, Part, Vec3

UP = Vec3(0, 0, 1)


def part(name, at, joint="none", size=(0.2, 0.2, 0.05), position=0.0):
    box = Box(Vec3(*at, size[2] / 2), *size[:2], 0.0, 0.0, size[2])
    return Part(name, box, UP, joint, Vec3(-1, 0, 0), box.center, position, 0.15)


def add_place(fake, name, at, kind="inside"):
    return fake.add(name, at, (0.21, 0.21, 0.05), parts=[part(kind, at)])
