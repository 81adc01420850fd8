"""The twin's digital signals, on whatever interfaces the cell has wired them to."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool

from skill2real_ros.config import Cell
from skill2real_ros.nodes.twin.streams import Stream
from skill2real_ros.ros.drivers.wiring import gpio_message, gpio_values, ur_name
from skill2real_ros.sim.simulator import Simulator

FAULTS = ("delay", "drop")
_PERIOD = 0.02  # seconds
_UR_PINS = 18


class TwinSignals:
    def __init__(self, node: Node, cell: Cell, simulator: Simulator) -> None:
        self._node, self._cell, self._simulator = node, cell, simulator
        self._publishers: list[Any] = []
        self._messages: list[Callable[[], Any]] = []
        if any(wire.ur_pin is not None for wire in cell.signals.values()):
            self._be_a_ur()
        for controller in {wire.controller for wire in cell.signals.values() if wire.gpio}:
            self._be_a_gpio_controller(controller)
        for name, wire in cell.signals.items():
            if wire.topic and name in cell.inputs:
                self._publish(Bool, wire.topic, partial(self._state, name))
            elif wire.topic:
                node.create_subscription(Bool, wire.topic, partial(self._on_bool, name), 10)
        self.stream = Stream(*self._publishers)
        node.create_timer(_PERIOD, lambda: self.stream.send(*(make() for make in self._messages)))

    def _publish(self, kind: Any, topic: str, message: Callable[[], Any]) -> None:
        self._publishers.append(self._node.create_publisher(kind, topic, 1))
        self._messages.append(message)

    def _state(self, name: str) -> Any:
        return Bool(data=self._simulator.signal(name))

    def _on_bool(self, name: str, message: Any) -> None:
        self._simulator.set_signal(name, message.data)

    def _be_a_ur(self) -> None:
        from ur_msgs.msg import Digital, IOStates  # only where its driver is
        from ur_msgs.srv import SetIO

        cell, simulator = self._cell, self._simulator
        inputs, outputs = (
            {wire.ur_pin: name for name, wire in wires.items()}
            for wires in (cell.inputs, cell.outputs)
        )

        def pins(names: dict[int | None, str]) -> list[Any]:
            on = {pin for pin, name in names.items() if simulator.signal(name)}
            return [Digital(pin=pin, state=pin in on) for pin in range(_UR_PINS)]

        def set_io(request: Any, response: Any) -> Any:
            response.success = request.fun == request.FUN_SET_DIGITAL_OUT and request.pin in outputs
            if response.success:
                simulator.set_signal(outputs[request.pin], bool(request.state))
            return response

        self._node.create_service(SetIO, ur_name(cell, "set_io"), set_io)
        self._publish(
            IOStates,
            ur_name(cell, "io_states"),
            lambda: IOStates(digital_in_states=pins(inputs), digital_out_states=pins(outputs)),
        )

    def _be_a_gpio_controller(self, controller: str) -> None:
        cell, simulator, kind = self._cell, self._simulator, type(gpio_message({}))
        names = {
            w.gpio: n for n, w in cell.signals.items() if w.gpio and w.controller == controller
        }

        def states() -> Any:
            message = gpio_message({gpio: simulator.signal(name) for gpio, name in names.items()})
            message.header.stamp = self._node.get_clock().now().to_msg()
            return message

        def command(message: Any) -> None:
            for gpio, value in gpio_values(message).items():
                if names.get(gpio) in cell.outputs:
                    simulator.set_signal(names[gpio], value)

        self._node.create_subscription(kind, f"{controller}/commands", command, 10)
        self._publish(kind, f"{controller}/gpio_states", states)
