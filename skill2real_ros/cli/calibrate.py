"""`calibrate`: finding where a camera is."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.cli.prompts import confirm
from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.outputs import write_file
from skill2real_ros.perception.charuco import SQUARE

if TYPE_CHECKING:
    pass
from skill2real_ros.cli.live_target import Yes, running_target


def calibrate(
    camera: Annotated[str | None, Argument(help="Its name in the running stack's cell")] = None,
    out: Annotated[Path | None, Option(help="The cell's file to write")] = None,
    board: Annotated[Path | None, Option(help="Only write the board, as a PDF to print")] = None,
    square: Annotated[float, Option(help="Metres of a printed square, as measured")] = SQUARE,
    poses: Annotated[int, Option(min=8, max=100, help="How many poses of the hand to visit")] = 20,
    namespace: options.Running = "/",
    yes: Yes = False,
    as_json: options.Json = False,
) -> None:
    """Find a fixed or wrist camera's pose from a ChArUco board, and write it into a cell's file."""
    with reporting(as_json) as output:
        from skill2real_ros.config.cell import Mount
        from skill2real_ros.core.geometry import to_offset
        from skill2real_ros.perception.charuco import is_board, pdf
        from skill2real_ros.transfer import calibration
        from skill2real_ros.transfer.cell_copy import CellCopy

        if board:
            board = write_file(board, pdf(), is_board)
            output.result = {"board": str(board.resolve()), "square": SQUARE}
            output.say(f"Print {board} at 100%, glue it flat, and measure a square.")
            return
        if not camera or not out:
            raise invalid("name a camera and --out, or else --board")
        check_range("--square, in metres,", square, 0.005, 0.2)
        with running_target(namespace) as target:
            target.cell.with_cameras([camera])
            copy = CellCopy(target.operator.setting("cell"), out)
            confirm("The hand will move 7 cm and turn 0.3 rad around where it is.", yes)
            found = calibration.calibrate(target.board_views(camera, poses, square))
            profile = target.cell.profile
        xyz, rpy = to_offset(found.pose)
        errors = (round(found.position_error, 5), round(found.angle_error, 5))
        link = profile.tool_frame if found.on_wrist else profile.base_frame
        mount = Mount(link=link, xyz=xyz, rpy=rpy, uncertainty=errors)
        copy.write(camera, mount)
        output.result = mount.model_dump() | {
            "views": found.views,
            "misfit": found.misfit,
            "out": str(copy.path),
        }
        output.say(
            f"{camera} is on {link} at {xyz}, give or take {1000 * errors[0]:.1f} mm and "
            f"{1000 * errors[1]:.1f} mrad; {found.views} views fit to {found.misfit:.2f} px"
        )
        output.say(f"Start the stack again with {out}")
