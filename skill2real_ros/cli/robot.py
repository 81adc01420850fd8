"""`robot`: the operator's buttons."""

from typing import Annotated, Literal

from typer import Argument

from skill2real_ros.cli.basics import Json, Running
from skill2real_ros.cli.output import reporting


def robot(
    request: Annotated[
        Literal["stop", "resume", "confirm", "reload"],
        Argument(
            help="stop latches until resume; confirm lets the waiting motion go; "
            "reload takes up edited places and parts"
        ),
    ],
    namespace: Running = "/",
    as_json: Json = False,
) -> None:
    """Stop, resume, confirm or reload a running stack. This is not an emergency stop."""
    with reporting(as_json) as output:
        from skill2real_ros.ros.bringup.stack import client_node
        from skill2real_ros.ros.interfaces.operator import Operator

        with client_node(namespace) as node:
            output.result = {"message": getattr(Operator(node), request)()}
        output.say(output.result["message"])
