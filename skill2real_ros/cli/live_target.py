"""What the commands that move a running twin or robot share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from skill2real_ros.transfer.target import Target


Yes = Annotated[bool, Option("--yes", help="Do not ask before the arm moves")]


@contextmanager
def running_target(namespace: str) -> Iterator["Target"]:
    from skill2real_ros.ros.bringup.stack import client_node
    from skill2real_ros.transfer.target import Target

    with client_node(namespace) as node:
        yield Target(node)
