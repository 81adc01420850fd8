"""The parts of the page, put together."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from skill2real_ros.ros.bringup.stack import absolute_namespace, client_node
from skill2real_ros.ros.commander.client import Client
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.visualization.page.board import Board
from skill2real_ros.ros.visualization.page.controls import Controls
from skill2real_ros.ros.visualization.page.scene import Scene
from skill2real_ros.ros.visualization.page.server import Command


class OperatorPage:
    def __init__(
        self, title: str, scene: Scene, board: Board, commands: Mapping[str, Command]
    ) -> None:
        self.scene, self._board, self.commands = scene, board, commands
        # A page that outlives this process loads itself again when `session` changes.
        self._facts = {"title": title, "control": bool(commands), "session": secrets.token_hex(4)}

    def read(self, name: str) -> bytes | Mapping[str, Any] | None:
        if name == "state":
            return self._facts | self._board.state() | self.scene.state()
        return self.scene.read(name)


@contextmanager
def operator_page(namespace: str, control: bool) -> Iterator[OperatorPage]:
    """The controls have a node of their own, so that no image can hold up a stop."""
    with client_node(namespace) as node, ExitStack() as resources:
        operator = Operator(node)
        cell, board, commands = operator.cell(), Board(node), {}
        if control:
            commands = Controls(resources.enter_context(Client(namespace)), board).commands
        where = absolute_namespace(namespace).strip("/")
        facts = [cell.robot.rpartition("/")[2], operator.setting("target"), where]
        yield OperatorPage(" · ".join(filter(None, facts)), Scene(node, cell), board, commands)
