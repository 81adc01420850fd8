"""The robot API over ROS: the server's and the proxy's halves, both derived from the protocol."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast, get_type_hints

from rclpy.node import Node

from skill2real_ros import action, srv
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.protocol import CALLS, MOTIONS, Robot
from skill2real_ros.ros.clients import START_UP, Action, Service, checked, discover
from skill2real_ros.ros.conversions import fill, read
from skill2real_ros.ros.interfaces.ownership import Claim
from skill2real_ros.ros.servers import Admit, Fields, Servers

_MOTION_DEADLINE = 900.0  # wall seconds
_VIEWS = "robot/views"
_PHASES = "robot/phases"
_HINTS = {call: get_type_hints(getattr(Robot, call)) for call in CALLS}


def _interface(call: str) -> tuple[Any, str]:
    """`move_to` is the action MoveTo, at robot/move_to."""
    name = f"get_{call}" if call in ("state", "appearance", "contents") else call
    kind = getattr(action if call in MOTIONS else srv, name.title().replace("_", ""))
    return kind, f"robot/{name}"


@dataclass(frozen=True)
class View:
    """The fields of msg/View."""

    camera: str
    jpeg: bytes


def serve_views(servers: Servers, views: Callable[[], dict[str, bytes]]) -> None:
    """Not a call of the API, so no skill can make it."""
    servers.service(srv.Views, _VIEWS, lambda _: {"result": [View(*v) for v in views().items()]})


def serve_phases(servers: Servers, totals: Callable[[], list[Phase]]) -> None:
    servers.service(srv.Phases, _PHASES, lambda _: {"result": totals()})


def serve_robot(
    servers: Servers, robot: Robot, until_stopped: Admit, admit: Callable[[str], None]
) -> None:
    """`admit` raises unless the owner that a motion names may move the arm."""

    def handle(call: str, request: Any, *_: Any) -> Fields:
        if call in MOTIONS:
            admit(request.owner)
        hints = {name: hint for name, hint in _HINTS[call].items() if name != "return"}
        arguments = {name: read(getattr(request, name), hint) for name, hint in hints.items()}
        return {"result": getattr(robot, call)(**arguments)}

    for call in CALLS:
        if call in MOTIONS:
            servers.action(*_interface(call), partial(handle, call), until_stopped)
        else:
            servers.service(*_interface(call), partial(handle, call))


class RobotProxy:
    """Has the methods of `Robot`, and no logic. Call them off the thread that spins the node."""

    def __init__(self, node: Node) -> None:
        self._clients = {
            c: (Action if c in MOTIONS else Service)(node, *_interface(c)) for c in CALLS
        }
        for call in CALLS:
            setattr(self, call, partial(self._forward, call))
        self._views = Service(node, srv.Views, _VIEWS)
        self._phases = Service(node, srv.Phases, _PHASES)
        self.claim = Claim(node)  # last, so that its greeting speaks for the others

    @property
    def robot(self) -> Robot:
        return cast(Robot, self)

    def views(self) -> dict[str, bytes]:
        response = self._send(self._views, self._views.request())
        return {view.camera: bytes(view.jpeg) for view in response.result}

    def phases(self) -> list[Phase]:
        if not self._phases.ready():
            return []
        return read(self._send(self._phases, self._phases.request()).result, list[Phase])

    def wait_until_ready(self) -> None:
        for client in self._clients.values():
            discover(client, START_UP)

    def _forward(self, call: str, *args: Any, **kwargs: Any) -> Any:
        bound = inspect.signature(getattr(Robot, call)).bind(self, *args, **kwargs)
        bound.apply_defaults()
        client = self._clients[call]
        request = fill(client.request(), {n: v for n, v in bound.arguments.items() if n != "self"})
        return read(self._send(client, request).result, _HINTS[call]["return"])

    def _send(self, client: Action | Service, request: Any) -> Any:
        """An interruption abandons a look, and waits for a motion to come to rest."""
        self.claim.greet()
        raise_if_cancelled()
        if isinstance(client, Service):
            return client.call(request, checks=[raise_if_cancelled, self.claim.pulse()])
        request.owner = self.claim.owner
        result = client.run(request, _MOTION_DEADLINE, checks=[self.claim.pulse()])
        if result.error_code == ErrorCode.CANCELLED:
            raise_if_cancelled()  # with the reason that we had
        return checked(result)
