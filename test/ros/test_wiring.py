"""What a controller may send, that the twin does not."""

import math
import secrets
import time
from contextlib import suppress

import pytest
from helpers import refused, wait_until
from std_msgs.msg import Bool
from tending import FOLDER

from control_msgs.msg import DynamicInterfaceGroupValues, InterfaceValue
from skill2real_ros.api import ErrorCode, Skill2RealError
from skill2real_ros.config import load_cell
from skill2real_ros.ros.conversions import to_stamp
from skill2real_ros.ros.drivers.sensors import LATCHED, Sensors
from skill2real_ros.ros.drivers.wiring import Wiring
from skill2real_ros.ros.session import open_node

GPIO = "gpio_command_controller"


@pytest.fixture
def node():
    with open_node("wired", f"/wiring_{secrets.token_hex(4)}") as node:
        yield node


def wired(node, robot=""):
    cell = load_cell(FOLDER / "cell.yaml", robot)
    return Wiring(node, cell, Sensors(node, cell, reliable=False), 1.0)


def test_a_gpio_that_is_nan_or_late_has_no_value_and_a_nan_output_can_still_be_set(node):
    wiring, commands = wired(node), []
    states = node.create_publisher(DynamicInterfaceGroupValues, f"{GPIO}/gpio_states", 1)
    node.create_subscription(DynamicInterfaceGroupValues, f"{GPIO}/commands", commands.append, 1)

    def publish(closed, age=0.0):
        own = InterfaceValue(interface_names=["close", "closed"], values=[math.nan, closed])
        message = DynamicInterfaceGroupValues(interface_groups=["chuck"], interface_values=[own])
        message.header.stamp = to_stamp(time.time() - age)
        states.publish(message)

    def reading(*state):
        publish(*state)
        try:
            return str(wiring.read("clamped"))
        except Skill2RealError as error:
            return str(error)

    def is_sent():
        publish(0.0)
        with suppress(Skill2RealError):
            wiring.send("clamp", True)
        return commands

    wait_until(lambda: reading(1.0) == "True")
    wait_until(lambda: "no value for chuck/closed" in reading(math.nan))
    wait_until(lambda: "is it late" in reading(1.0, 5.0))
    command = wait_until(is_sent)[0]
    [own] = command.interface_values
    assert [*command.interface_groups, *own.interface_names, *own.values] == ["chuck", "close", 1]


def test_a_latched_value_is_no_reading_and_an_output_needs_a_listener(node):
    door = node.create_publisher(Bool, "mill/door_open", LATCHED)
    door.publish(Bool(data=True))
    wiring = wired(node)
    wait_until(door.get_subscription_count)
    time.sleep(0.1)
    with refused(ErrorCode.STALE_SENSOR, "nothing has come"):
        wiring.read("door_open")
    with refused(ErrorCode.DRIVER_FAULT, "nothing listens on mill/lamp"):
        wiring.send("lamp", True)


def test_a_urs_pin_needs_a_ur(node):
    with refused(ErrorCode.INVALID_FILE, "fr3 is not a UR"):
        wired(node, "fr3")
