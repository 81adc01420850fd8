"""HTTP for this computer's browser alone. No other site can read the page, frame it or use it."""

import errno
import json
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from itertools import count
from typing import Any, Protocol

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import Skill2RealError

Command = Callable[[Mapping[str, Any]], None]
_HOST = "127.0.0.1"
# Any port, since a tunnel has its own. A name that a site could point here is refused.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_LONGEST_BODY = 64_000  # bytes
_JSON = "application/json"
_FILES = {
    "/": ("view.html", "text/html"),
    "/view.css": ("view.css", "text/css"),
    "/view.js": ("view.js", "text/javascript"),
    "/scene.js": ("scene.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Site(Protocol):
    commands: Mapping[str, Command]  # none if it only watches

    def read(self, name: str) -> bytes | Mapping[str, Any] | None:
        """It must not wait: a browser has six connections, and a stop needs one."""


@contextmanager
def serving(site: Site, port: int) -> Iterator[str]:
    """Yields the address, which has the first free port from that one on."""
    with _listen(site, port) as server:
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{_HOST}:{server.server_port}"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    site: Site


def _listen(site: Site, port: int) -> _Server:
    for number in count(port):
        try:
            server = _Server((_HOST, number), _Handler)
            break
        except OSError as error:
            if error.errno != errno.EADDRINUSE or number == 65535:
                raise invalid(f"cannot listen on port {number}: {error.strerror}") from None
    server.site = site
    return server


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10.0  # seconds that a client may be silent

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed
            super().handle()

    def log_message(self, *_: Any, **__: Any) -> None:
        pass

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not self._is_own(self.headers.get("Origin", self._origin)):
            return
        if path in _FILES:
            name, kind = _FILES[path]
            content = resources.files(__package__).joinpath("templates", name).read_bytes()
            self._send(HTTPStatus.OK, content, f"{kind}; charset=utf-8")
        elif (found := self.server.site.read(path[1:])) is None:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif isinstance(found, bytes):
            self._send(HTTPStatus.OK, found, "application/octet-stream")
        else:
            self._send(HTTPStatus.OK, json.dumps(found).encode())

    def do_POST(self) -> None:
        """A browser names the origin of every POST, and no script can change that."""
        commands = self.server.site.commands
        if not self._is_own(self.headers.get("Origin")):
            return
        if not commands:
            self._refuse(HTTPStatus.FORBIDDEN, "this page only watches; start it with --control")
        elif self.path[1:] not in commands:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such command")
        else:
            try:
                commands[self.path[1:]](self._body())
            except Skill2RealError as error:
                self._refuse(HTTPStatus.CONFLICT, error.message)
            else:
                self._send(HTTPStatus.OK, b"{}")

    @property
    def _origin(self) -> str:
        return f"http://{self.headers.get('Host', '')}"

    def _is_own(self, origin: str | None) -> bool:
        if _LOOPBACK.fullmatch(self.headers.get("Host", "")) and origin == self._origin:
            return True
        self._refuse(HTTPStatus.FORBIDDEN, "only this page, on this computer, may ask")
        return False

    def _body(self) -> Mapping[str, Any]:
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > _LONGEST_BODY:
            raise invalid(f"a command is at most {_LONGEST_BODY:,} bytes")
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(self.rfile.read(int(length))), dict):
                return body
        raise invalid("a command is a JSON object")

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._send(status, json.dumps({"error": why}).encode())

    def _send(self, status: HTTPStatus, content: bytes, kind: str = _JSON) -> None:
        self.send_response(status)
        for name, value in {**_HEADERS, "Content-Type": kind}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
