"""A cell's digital signals on a UR's I/O, on ros2_control's GPIO and on plain topics."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool

from skill2real_ros.config import Cell
from skill2real_ros.config.signals import Wire
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import invalid_file
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.sensors import NEWEST, Sensors


def ur_name(cell: Cell, name: str) -> str:
    """Of a topic or a service of the first arm's I/O controller."""
    if not cell.profile.is_ur:
        raise invalid_file("the cell", f"a signal has a ur_pin, and the {cell.robot} is not a UR")
    return cell.profile.status_topic(name)


def gpio_message(values: dict[str, bool]) -> Any:
    """By GPIO/INTERFACE. The controller's commands and its states have this one type."""
    from control_msgs.msg import DynamicInterfaceGroupValues, InterfaceValue  # not in early Jazzy

    groups: dict[str, Any] = {}
    for gpio, value in values.items():
        group, _, interface = gpio.partition("/")
        own = groups.setdefault(group, InterfaceValue())
        own.interface_names.append(interface)
        own.values.append(float(value))
    return DynamicInterfaceGroupValues(
        interface_groups=list(groups), interface_values=list(groups.values())
    )


def gpio_values(message: Any) -> dict[str, bool]:
    """An interface is NaN until its hardware has given it a value."""
    return {
        f"{group}/{interface}": bool(value)
        for group, own in zip(message.interface_groups, message.interface_values, strict=False)
        for interface, value in zip(own.interface_names, own.values, strict=False)
        if math.isfinite(value)
    }


class Wiring:
    """Any thread may read. Only the newest message of a source is kept, and decoded when asked."""

    def __init__(self, node: Node, cell: Cell, sensors: Sensors, patience: float) -> None:
        self._node, self._cell, self._sensors, self._patience = node, cell, sensors, patience
        self._heard: dict[str, tuple[Any, float]] = {}  # by topic: a message, and when it came
        self._sources: dict[str, str] = {}  # by signal, the topic of its state
        self._senders: dict[str, Callable[[bool], None]] = {}
        for name, wire in cell.signals.items():
            if wire.ur_pin is not None:
                self._wire_to_ur(name, wire.ur_pin)
            elif wire.gpio:
                self._wire_to_gpio(name, wire)
            elif name in cell.inputs:
                self._listen(name, Bool, wire.topic)
            else:
                self._publish(name, Bool, wire.topic, lambda value: Bool(data=value))

    def read(self, name: str) -> bool:
        wire = self._cell.signals[name]
        if (value := self._decode(name, wire, self._fresh(name))) is None:
            raise _unknown(name, f"{self._sources[name]} has no value for {wire.address}")
        return value

    def send(self, name: str, value: bool) -> None:
        if name in self._sources:
            self._fresh(name)  # what could not be seen to change is not touched
        try:
            self._senders[name](value)
        except Skill2RealError as error:
            why = f"{name} may not have been switched: {error.message}"
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, why) from None

    def _fresh(self, name: str) -> Any:
        wire, topic = self._cell.signals[name], self._sources[name]
        message, arrival = self._heard.get(topic, (None, -math.inf))
        stamp = to_seconds(message.header.stamp) if wire.gpio and message else 0.0
        if message is None:
            why = f"nothing has come on {topic}"
        elif (age := time.monotonic() - arrival) > wire.max_age:
            why = f"{topic} has been silent for {age:.2f} s"
        elif stamp and abs(age := time.time() - stamp) > wire.max_age:
            why = f"the stamp on {topic} is {age:.2f} s old; is it late, or is a clock off?"
        else:
            return message
        raise _unknown(name, why)

    def _decode(self, name: str, wire: Wire, message: Any) -> bool | None:
        if wire.topic:
            return message.data
        if wire.gpio:
            return gpio_values(message).get(wire.gpio)
        is_input = name in self._cell.inputs
        pins = message.digital_in_states if is_input else message.digital_out_states
        return next((pin.state for pin in pins if pin.pin == wire.ur_pin), None)

    def _wire_to_ur(self, name: str, pin: int) -> None:
        from ur_msgs.msg import IOStates  # only where its driver is
        from ur_msgs.srv import SetIO

        self._listen(name, IOStates, ur_name(self._cell, "io_states"))
        if name in self._cell.inputs:
            return
        service = Service(self._node, SetIO, ur_name(self._cell, "set_io"))

        def send(value: bool) -> None:
            fun = SetIO.Request.FUN_SET_DIGITAL_OUT
            request = SetIO.Request(fun=fun, pin=pin, state=float(value))
            if not service.insist(request, (0.5, self._patience)).success:
                raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"{service.name} refused")

        self._senders[name] = send

    def _wire_to_gpio(self, name: str, wire: Wire) -> None:
        kind = type(gpio_message({}))
        self._listen(name, kind, f"{wire.controller}/gpio_states")
        if name in self._cell.outputs:
            commands = f"{wire.controller}/commands"
            self._publish(name, kind, commands, lambda value: gpio_message({wire.gpio: value}))

    def _listen(self, name: str, kind: Any, topic: str) -> None:
        """Not to what was latched before, whose age nobody knows."""
        if topic not in self._sources.values():
            self._sensors.stream(kind, topic, NEWEST, partial(self._hear, topic))
        self._sources[name] = topic

    def _hear(self, topic: str, message: Any) -> None:
        self._heard[topic] = message, time.monotonic()

    def _publish(self, name: str, kind: Any, topic: str, message: Callable[[bool], Any]) -> None:
        """It is not latched, or a machine's node that restarts would be started again."""
        publisher = self._node.create_publisher(kind, topic, 10)

        def send(value: bool) -> None:
            if not publisher.get_subscription_count():
                raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"nothing listens on {topic}")
            publisher.publish(message(value))

        self._senders[name] = send


def _unknown(name: str, why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.STALE_SENSOR, f"{name} is unknown: {why}")
