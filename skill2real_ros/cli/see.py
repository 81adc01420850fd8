"""`see`: what the robot would make of a table."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.live_target import running_driver
from skill2real_ros.cli.output import Output, reporting
from skill2real_ros.config import Cell, load_cell
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.outputs import require_file, write_file
from skill2real_ros.core.types import Detection, Grasp

if TYPE_CHECKING:
    from skill2real_ros.perception.survey import Survey

_FILES = ("labels.png", "objects.png")
_MOST_GRASPS = 10  # of one thing


@dataclass(frozen=True)
class _Seen:
    survey: "Survey"
    cell: Cell | None
    posed: bool
    as_stored: Callable[[Array], Array] = lambda labels: labels


def see(
    source: Annotated[
        Path | None,
        Argument(help="A saved frame's folder, or a bag; the running stack if left out"),
    ] = None,
    cell: Annotated[str, Option(help="A cell, for its workspace, places and gripper")] = "",
    catalogue: Annotated[str, Option(help="What names the things; by default, the cell's")] = "",
    camera: Annotated[str, Option(help="Of a bag or a stack, the camera that --out shows")] = "",
    out: Annotated[Path | None, Option(help="A folder for labels.png and objects.png")] = None,
    namespace: options.Running = "/",
    as_json: options.Json = False,
) -> None:
    """Show what perception finds in a saved RGB-D frame, a bag or the running stack."""
    with reporting(as_json) as output:
        from skill2real_ros.perception.survey import USUAL_JAWS, plain_cup, plain_hand
        from skill2real_ros.reporting import overlay

        paths = [require_file(out.expanduser() / name, overlay.is_own) for name in _FILES if out]
        if source:
            own = load_cell(cell) if cell else None
            seen = _stored(source.expanduser(), own, catalogue, camera, output)
        elif cell:
            raise invalid("a running stack has its own cell; name a folder or a bag for --cell")
        else:
            seen = _live(namespace, catalogue, camera)

        survey, profile = seen.survey, seen.cell and seen.cell.profile
        base = (profile.base_frame if profile else "base") if seen.posed else "surface"
        jaws = profile.gripper.max_width if profile else USUAL_JAWS
        cup = profile.suction.diameter if profile and profile.suction else 0.0
        hand = plain_cup(cup, base) if cup else plain_hand(jaws, base)
        things = dict(enumerate(survey.detections, 1))
        grasps = {n: survey.grasps(own, hand, cup)[:_MOST_GRASPS] for n, own in things.items()}
        if paths:
            shown = camera if camera in survey.scene.frames else next(iter(survey.scene.frames))
            labels, names = survey.labels(shown), {n: thing.name for n, thing in things.items()}
            best = [own[0] for own in grasps.values() if own]
            picture = overlay.picture_png(survey.scene.frames[shown], labels, names, best)
            contents = (overlay.labels_png(seen.as_stored(labels)), picture)
            for path, content in zip(paths, contents, strict=True):
                write_file(path, content, overlay.is_own)
        output.result = {
            "objects": [_described(n, thing, grasps[n]) for n, thing in things.items()],
            "frame": base,
            "surface": round(survey.scene.surface, 4),
            "files": list(map(str, paths)),
        }
        _tell(output)


def _stored(source: Path, cell: Cell | None, catalogue: str, camera: str, output: Output) -> _Seen:
    from skill2real_ros.motion.obstacles import obstacle_hulls
    from skill2real_ros.perception.recognition.catalogue import load_catalogue
    from skill2real_ros.perception.saved_frame import read_frame
    from skill2real_ros.perception.survey import survey_cell, survey_frame

    taught = load_catalogue(catalogue or (cell.catalogue if cell else "empty"))
    if not _is_bag(source):
        if camera:
            raise invalid("a saved frame has one camera; leave out --camera")
        saved = read_frame(source)
        if cell and saved.posed:
            survey = survey_cell({"saved": saved.frame}, cell, taught, obstacle_hulls(cell))
        else:
            survey = survey_frame(saved.frame, saved.posed, taught)
            if cell:
                output.say("With no pose.yaml, the cell's workspace and places are not used.")
        return _Seen(survey, cell, saved.posed, saved.as_stored)

    from skill2real_ros.transfer.bag_frames import Bag

    try:
        bag = Bag(source)
        frames: dict[str, Frame] = bag.frames(cell) if cell else {"bag": bag.frame(camera)}
    except Skill2RealError as error:  # what is a fault in a live camera is one of the file here
        is_of_images = error.code == ErrorCode.DRIVER_FAULT
        raise invalid_file(source, error.message) if is_of_images else error from None
    if not cell:
        return _Seen(survey_frame(frames["bag"], False, taught), None, False)
    cell.with_cameras([camera] if camera else [])
    if not (robot := bag.robot(cell)):
        output.say("The bag does not give the arm's shape, so an arm in view counts as a thing.")
    return _Seen(survey_cell(frames, cell, taught, robot + obstacle_hulls(cell)), cell, True)


def _is_bag(source: Path) -> bool:
    if source.suffix.lower() == ".bag":
        raise invalid_file(source, "a ROS 1 bag; convert it with rosbags-convert")
    names = [path.name.lower() for path in (source.iterdir() if source.is_dir() else [source])]
    endings = (".mcap", ".db3", ".zstd", "metadata.yaml")
    is_frame = any(name.endswith(".png") and "depth" in name for name in names)
    return source.exists() and not is_frame and any(name.endswith(endings) for name in names)


def _live(namespace: str, catalogue: str, camera: str) -> _Seen:
    from skill2real_ros.perception.survey import Survey
    from skill2real_ros.robot.teaching import still_vision

    with running_driver(namespace) as (driver, cell):
        cell.with_cameras([camera] if camera else [])
        vision = still_vision(driver, cell, catalogue or cell.catalogue)
        return _Seen(Survey.of(vision.look(), vision.recognizer), cell, True)


def _described(label: int, thing: Detection, grasps: list[Grasp]) -> dict[str, Any]:
    def rounded(*numbers: float) -> list[float]:
        return [round(float(number), 4) for number in numbers]

    box = thing.box
    return {
        "label": label,
        "name": thing.name,
        "score": round(float(thing.score), 3),
        "center": rounded(*astuple(box.center)),
        "size": rounded(box.length, box.width, box.top - box.bottom),
        "yaw": round(box.yaw, 4),
        "grasps": [
            {
                "position": rounded(*astuple(grasp.pose.position)),
                "orientation": rounded(*astuple(grasp.pose.orientation)),
                "kind": grasp.kind,
                "width": round(grasp.width, 4),
                "clearance": round(grasp.clearance, 4),
            }
            for grasp in grasps
        ],
    }


def _tell(output: Output) -> None:
    objects = output.result["objects"]
    if objects:
        output.say(f"{'label':<6}{'name':<21}{'score':<7}{'centre, m':<22}{'size, mm':<17}grasps")
    for own in objects:
        center = " ".join(f"{value:6.3f}" for value in own["center"])
        size = " x ".join(f"{1000 * side:.0f}" for side in own["size"])
        named = f"{own['label']:<6}{own['name'] or '(unknown)':<20} {own['score']:<7.2f}"
        output.say(f"{named}{center:<22}{size:<17}{len(own['grasps'])}")
    output.say(f"{len(objects)} found, in the frame `{output.result['frame']}`.")
    if files := output.result["files"]:
        output.say(f"Wrote {' and '.join(files)}.")
