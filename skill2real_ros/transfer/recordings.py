"""Recordings of what a controller was told and what its joints did: CSV, MCAP or rosbag2."""

import io
import struct
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from skill2real_ros.config import Profile
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.outputs import write_file
from skill2real_ros.transfer import bags
from skill2real_ros.transfer.spreadsheet import TITLE, read_columns

MAX_SAMPLES = 300_000
_STATE = "control_msgs/msg/JointTrajectoryControllerState"
# How that message begins in every distribution, whatever its points are called. Humble's older
# topic, `state`, leaves the first two points empty and fills the fifth and sixth.
_BEGINNINGS = {
    "state/msg/Short": ("reference", "feedback"),
    "state/msg/Long": ("a", "b", "error", "output", "reference", "feedback"),
}
_SUFFIXES = (
    ("command", "commanded", "cmd", "reference", "desired", "target"),
    ("position", "pos", "feedback", "actual", "measured"),
)
_LONGEST_STEP = 0.1  # seconds
_REST = 0.15  # seconds without a new command that end a motion
_LEAD, _TAIL = 0.05, 0.15  # kept before and after one


@dataclass(frozen=True)
class Recording:
    times: Array  # seconds
    commanded: Array  # (samples, joints) radians, in the profile's order
    measured: Array

    def __getitem__(self, rows: slice) -> "Recording":
        return Recording(self.times[rows], self.commanded[rows], self.measured[rows])

    @property
    def error(self) -> float:
        """Root mean square, in radians, while the command moves."""
        moving = np.abs(np.diff(self.commanded, axis=0)).max(axis=1, initial=0) > 1e-6
        gaps = (self.commanded - self.measured)[1:][moving]
        return float(np.sqrt(np.mean(gaps**2))) if len(gaps) else 0.0

    def motions(self) -> list["Recording"]:
        """The stretches in which the command moves, each with some rest on either side."""
        moving = self.times[1:][np.abs(np.diff(self.commanded, axis=0)).max(axis=1) > 1e-6]
        runs = np.split(moving, np.flatnonzero(np.diff(moving) > _REST) + 1)
        ends = [(run[0] - _LEAD, run[-1] + _TAIL) for run in runs if len(run) > 5]
        return [self[slice(*np.searchsorted(self.times, span))] for span in ends]


def write_csv(path: Path, tracking: Recording, profile: Profile) -> None:
    names = [f"{joint}_{kind[0]}" for kind in _SUFFIXES for joint in profile.joints]
    table = np.column_stack(
        [tracking.times - tracking.times[0], tracking.commanded, tracking.measured]
    )
    text = io.StringIO()
    np.savetxt(text, table, "%.9f", ",", header=f"{TITLE} 1\ntime,{','.join(names)}", comments="")
    write_file(path, text.getvalue().encode())


def read_recording(path: Path, profile: Profile) -> Recording:
    if path.suffix.lower() == ".bag":
        raise invalid_file(path, "a ROS 1 bag; convert it with rosbags-convert")
    if bags.is_bag(path):
        return checked(_from_bag(path, profile), path)
    angles = {
        f"{joint}_{kind[0]}": [joint + suffix for suffix in kind]
        for kind in _SUFFIXES
        for joint in profile.joints
    }
    return checked(read_columns(path, angles, MAX_SAMPLES), path)


def checked(table: Array, source: Path | str) -> Recording:
    """From rows of a time, the commands and the positions. A repeated row is dropped."""
    if not 20 <= len(table) <= MAX_SAMPLES:
        raise invalid_file(source, f"has {len(table):,} samples; 20 to {MAX_SAMPLES:,} are needed")
    if not np.isfinite(table).all():
        raise invalid_file(source, "contains a NaN or an infinity")
    steps = np.diff(table[:, 0])
    if (steps < 0).any():
        at = int((steps < 0).argmax())
        why = f"time runs backwards, from {table[at, 0]:.3f} to {table[at + 1, 0]:.3f}"
        raise invalid_file(source, f"{why}; are two recordings joined?")
    if not 0 < np.median(steps) <= _LONGEST_STEP:
        why = f"samples are {np.median(steps):g} s apart; give time in seconds, at 10 Hz or more"
        raise invalid_file(source, why)
    if (largest := np.abs(table[:, 1:]).max()) > 4.05 * np.pi:
        raise invalid_file(source, f"a joint reaches {largest:.0f}; give radians, and not degrees")
    table = table[np.append(True, steps > 0)]
    return Recording(table[:, 0] - table[0, 0], *np.hsplit(table[:, 1:], 2))


def _from_bag(path: Path, profile: Profile) -> Array:
    by_topic: dict[str, list[bags.Message]] = defaultdict(list)
    for message in bags.messages(path, _STATE):
        by_topic[message.topic].append(message)
        if len(by_topic[message.topic]) > MAX_SAMPLES:
            raise invalid_file(path, f"has more than {MAX_SAMPLES:,} samples")
    own = profile.controller_state_topic
    endings = ("/" + own.lstrip("/"), "/controller_state", "")
    fitting = ([topic for topic in by_topic if f"/{topic}".endswith(end)] for end in endings)
    topics = next(filter(None, fitting), [])
    if len(topics) != 1:
        found = ", ".join(topics) or "none with any message"
        raise invalid_file(path, f"needs one topic like {own}, and has {found}")
    store = get_typestore(Stores.LATEST)
    for name, points in _BEGINNINGS.items():
        fields = "".join(f"trajectory_msgs/JointTrajectoryPoint {point}\n" for point in points)
        text = f"std_msgs/Header header\nstring[] joint_names\n{fields}"
        store.register(get_types_from_msg(text, name))

    def decoded(data: bytes) -> Any:
        for kind in map(store.get_msgdef, _BEGINNINGS):
            read = kind.deserialize_cdr_le if data[1] else kind.deserialize_cdr_be
            state: Any = read(data[4:], 0, kind.cls, store)[0]
            if len(state.reference.positions):
                break
        return state

    try:
        messages = sorted(by_topic[topics[0]], key=lambda message: message.received)
        return np.array([row_of(decoded(message.data), profile, path) for message in messages])
    except (struct.error, ValueError, IndexError, SerdeError):
        raise invalid_file(
            path, f"a message on {topics[0]} lacks positions, or is damaged"
        ) from None


def row_of(state: Any, profile: Profile, source: Path | str) -> list[float]:
    """From a JointTrajectoryControllerState."""
    names = list(state.joint_names)
    if missing := [joint for joint in profile.joints if joint not in names]:
        raise invalid_file(source, f"the controller's state lacks the joint {missing[0]}")
    points = (state.reference.positions, state.feedback.positions)
    if any(len(point) != len(names) for point in points):
        raise invalid_file(source, "the controller's state lacks positions")
    stamp = state.header.stamp.sec + state.header.stamp.nanosec / 1e9
    return [stamp, *(point[names.index(joint)] for point in points for joint in profile.joints)]
