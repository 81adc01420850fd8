"""`view`: the operator's page for a running stack."""

import time
from contextlib import suppress
from typing import Annotated

from typer import Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting

REFRESH = 0.1  # seconds


def view(
    control: Annotated[
        bool, Option("--control", help="Let the page give tasks, stop, confirm and resume")
    ] = False,
    port: Annotated[
        int, Option(min=1, max=65535, help="On 127.0.0.1; the next free one if taken")
    ] = 8080,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Show a running stack in a browser, until Ctrl-C."""
    with reporting(as_json) as output:
        from skill2real_ros.ros.visualization.page.server import serving
        from skill2real_ros.ros.visualization.page.site import operator_page

        with (
            operator_page(namespace, control) as page,
            serving(page, port) as url,
            suppress(KeyboardInterrupt),
        ):
            output.result = {"url": url}
            ending = ", and cancels any task that the page gave" * control
            output.say(f"Open {url} in a browser. Ctrl-C ends it{ending}.")
            while True:
                page.scene.refresh()
                time.sleep(REFRESH)
