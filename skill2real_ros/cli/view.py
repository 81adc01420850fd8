"""`view`: what a running stack sees and does, in a browser."""

import time
from contextlib import closing, suppress
from typing import Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting

REFRESH = 0.1  # seconds


def view(
    port: Annotated[
        int, Option(min=1, max=65535, help="On 127.0.0.1; the next free one if taken")
    ] = 8080,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Show a running stack in a browser, until Ctrl-C."""
    with reporting(as_json) as output:
        from skill2real_ros.ros.bringup.stack import client_node
        from skill2real_ros.ros.interfaces.operator import Operator
        from skill2real_ros.ros.visualization.browser import BrowserView

        with (
            client_node(namespace) as node,
            closing(BrowserView(node, Operator(node).cell(), port)) as page,
            suppress(KeyboardInterrupt),
        ):
            output.result = {"url": page.url}
            output.say(f"Open {page.url} in a browser. Ctrl-C ends it.")
            while True:
                page.refresh()
                time.sleep(REFRESH)
