"""`record`: a running stack's topics, as a bag."""

import math
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.cli.view import REFRESH


def record(
    out: Annotated[Path, Argument(help="A new folder, for the MCAP file and its metadata")],
    seconds: Annotated[float | None, Option(min=0.1, help="By default, until Ctrl-C")] = None,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Record a running stack as a rosbag2 bag with one MCAP file."""
    with reporting(as_json) as output:
        from skill2real_ros.ros.bringup.stack import client_node
        from skill2real_ros.ros.interfaces.operator import Operator
        from skill2real_ros.ros.visualization.recording import Recorder

        with (
            client_node(namespace) as node,
            closing(Recorder(node, Operator(node).cell(), out.expanduser())) as recorder,
            suppress(KeyboardInterrupt),
        ):
            is_live = Operator(node).setting("target") != "sim"  # which sends images on request
            if is_live and (silent := recorder.await_streams()):
                output.say(f"Nothing comes on {', '.join(silent)}.")
            output.say("Recording. Ctrl-C ends it.")
            deadline = time.monotonic() + (seconds or math.inf)
            while time.monotonic() < deadline:
                recorder.write_pending()
                time.sleep(REFRESH)
        output.result = {"bag": str(out), "messages": recorder.counts, "dropped": recorder.dropped}
        output.say(f"{recorder.counts.total()} messages in {out}; {recorder.dropped} dropped")
