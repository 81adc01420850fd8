"""What the commands that use a running twin or robot share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from skill2real_ros.config import Cell
    from skill2real_ros.core.driver import Driver
    from skill2real_ros.transfer.target import Target


Yes = Annotated[bool, Option("--yes", help="Do not ask before the arm moves")]


@contextmanager
def running_target(namespace: str) -> Iterator["Target"]:
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.transfer.target import Target

    with client_node(namespace) as node:
        yield Target(node)


@contextmanager
def running_driver(namespace: str) -> Iterator[tuple["Driver", "Cell"]]:
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.ros.drivers.live import LiveDriver
    from skill2real_ros.ros.drivers.simulated import RosDriver
    from skill2real_ros.ros.interfaces.operator import Operator

    with client_node(namespace) as node:
        operator = Operator(node)
        cell = operator.cell()
        if operator.setting("target") == "sim":
            yield RosDriver(node, cell, lockstep=not operator.setting("real_time")), cell
        else:
            yield LiveDriver(node, cell, operator.setting("use_mock_hardware")), cell
