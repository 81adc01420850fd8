"""What a bag from `record` says was asked of the robot, and how the scene stood before it moved."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import invalid_file
from skill2real_ros.motion.obstacles import obstacle_hulls
from skill2real_ros.perception.observer import Observer
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.perception.survey import Survey
from skill2real_ros.transfer.bag_frames import Bag, history

_STATUS = "skills/status"
TITLE = 200  # characters of an instruction that the status shows
_MOVED = 0.005  # radians


@dataclass(frozen=True)
class Run:
    instruction: str
    began: int  # nanoseconds, on the recorder's clock
    ended: float


def recorded_runs(bag: Path) -> list[Run]:
    """The status is a run's instruction, then that with each step, and then empty."""
    runs: list[Run] = []
    texts: list[tuple[int, str]] = []
    said = [(when, m.data) for when, m in history(bag, "std_msgs/msg/String", _STATUS)]
    for when, text in [*said, (np.inf, "")]:
        if text:
            texts.append((int(when), text))
        elif texts:
            began, title = texts[0]
            if all(own == title or own.startswith(f"{title}: ") for _, own in texts):
                runs.append(Run(title, began, when))  # or else the recording began too late
            texts = []
    return runs


def first_motion(bag: Path, cell: Cell, since: float = 0, until: float = np.inf) -> float:
    """The last time at which the arm still stood as it did at `since`, or else `until`."""
    joints, first, last = cell.profile.joints, None, since
    for when, state in history(bag, "sensor_msgs/msg/JointState", cell.profile.joint_states_topic):
        positions = dict(zip(state.name, state.position.tolist(), strict=False))
        if since <= when <= until and positions.keys() >= set(joints):
            now = np.array([positions[joint] for joint in joints])
            first = now if first is None else first
            if np.abs(now - first).max() > _MOVED:
                return last
            last = when
    if first is None:
        raise invalid_file(bag, f"it lacks the arm's joints, on {cell.profile.joint_states_topic}")
    return until


def scene_at(bag: Path, cell: Cell, time: float) -> tuple[Survey, Recognizer]:
    """As the latest images before then show it."""
    try:
        recorded = Bag(bag, until=time)
        frames = recorded.frames(cell)
    except Skill2RealError as error:
        if error.code not in (ErrorCode.DRIVER_FAULT, ErrorCode.INVALID_FILE):
            raise
        advice = "begin to record a few seconds before the arm moves, and before any `plan`"
        why = f"up to the first motion, {error.message}; {advice}"
        raise Skill2RealError(ErrorCode.INVALID_FILE, why) from None
    observer = Observer(cell.workspace, load_catalogue(cell.catalogue), Places(cell.places))
    scene = observer.look(frames, recorded.robot(cell) + obstacle_hulls(cell))
    return Survey.of(scene, observer.recognizer), observer.recognizer
