"""`view` and `record`: what a running stack sees and does."""

import math
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting

_REFRESH = 0.1  # seconds


def view(
    port: Annotated[
        int, Option(min=1, max=65535, help="On 127.0.0.1; the next free one if taken")
    ] = 8080,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Show a running stack in a browser, until Ctrl-C."""
    with reporting(as_json) as output:
        from skill2real_ros.nodes.stack import client_node
        from skill2real_ros.ros.browser import BrowserView
        from skill2real_ros.ros.operator import Operator

        with (
            client_node(namespace) as node,
            closing(BrowserView(node, Operator(node).cell(), port)) as page,
            suppress(KeyboardInterrupt),
        ):
            output.result = {"url": page.url}
            output.say(f"Open {page.url} in a browser. Ctrl-C ends it.")
            while True:
                page.refresh()
                time.sleep(_REFRESH)


def record(
    out: Annotated[Path, Argument(help="A new folder, for the MCAP file and its metadata")],
    seconds: Annotated[float | None, Option(min=0.1, help="By default, until Ctrl-C")] = None,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Record a running stack as a bag that rosbag2 and Foxglove read."""
    with reporting(as_json) as output:
        from skill2real_ros.nodes.stack import client_node
        from skill2real_ros.ros.operator import Operator
        from skill2real_ros.ros.recording import Recorder

        with (
            client_node(namespace) as node,
            closing(Recorder(node, Operator(node).cell(), out.expanduser())) as recorder,
            suppress(KeyboardInterrupt),
        ):
            output.say("Recording. Ctrl-C ends it.")
            deadline = time.monotonic() + (seconds or math.inf)
            while time.monotonic() < deadline:
                recorder.write_pending()
                time.sleep(_REFRESH)
        output.result = {"bag": str(out), "messages": recorder.counts, "dropped": recorder.dropped}
        output.say(f"{recorder.counts.total()} messages in {out}; {recorder.dropped} dropped")
