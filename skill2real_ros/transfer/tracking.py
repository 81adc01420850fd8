"""Recordings of what a controller was told and what its joints did: CSV, MCAP or rosbag2."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from skill2real_ros.config import Profile
from skill2real_ros.driver import Array
from skill2real_ros.files import invalid_file, read_text, write_whole

MAX_SAMPLES = 300_000
_MAX_BYTES = 100_000_000
_TITLE = "skill2real tracking format"
_STATE = "control_msgs/msg/JointTrajectoryControllerState"
_TIME = ("time", "t", "times", "timestamp", "stamp", "seconds")
_SUFFIXES = (
    ("command", "commanded", "cmd", "reference", "desired", "target"),
    ("position", "pos", "feedback", "actual", "measured"),
)
_SIGNS = str.maketrans(",\u2212", ".-")
_LONGEST_STEP = 0.1  # seconds
_REST = 0.15  # seconds without a new command that end a motion
_LEAD, _TAIL = 0.05, 0.15  # kept before and after one


@dataclass(frozen=True)
class Tracking:
    times: Array  # seconds
    commanded: Array  # (samples, joints) radians, in the profile's order
    measured: Array

    def __getitem__(self, rows: slice) -> "Tracking":
        return Tracking(self.times[rows], self.commanded[rows], self.measured[rows])

    @property
    def error(self) -> float:
        """Root mean square, in radians, while the command moves."""
        moving = np.abs(np.diff(self.commanded, axis=0)).max(axis=1, initial=0) > 1e-6
        gaps = (self.commanded - self.measured)[1:][moving]
        return float(np.sqrt(np.mean(gaps**2))) if len(gaps) else 0.0

    def motions(self) -> list["Tracking"]:
        """The stretches in which the command moves, each with some rest on either side."""
        moving = self.times[1:][np.abs(np.diff(self.commanded, axis=0)).max(axis=1) > 1e-6]
        runs = np.split(moving, np.flatnonzero(np.diff(moving) > _REST) + 1)
        ends = [(run[0] - _LEAD, run[-1] + _TAIL) for run in runs if len(run) > 5]
        return [self[slice(*np.searchsorted(self.times, span))] for span in ends]


def write_csv(path: Path, tracking: Tracking, profile: Profile) -> None:
    names = [f"{joint}_{kind[0]}" for kind in _SUFFIXES for joint in profile.joints]
    table = np.column_stack(
        [tracking.times - tracking.times[0], tracking.commanded, tracking.measured]
    )
    text = io.StringIO()
    np.savetxt(text, table, "%.9f", ",", header=f"{_TITLE} 1\ntime,{','.join(names)}", comments="")
    write_whole(path, text.getvalue().encode())


def read_recording(path: Path, profile: Profile) -> Tracking:
    is_bag = path.is_dir() or path.suffix.lower() in (".mcap", ".db3")
    table = _from_bag(path, profile) if is_bag else _from_csv(path, profile)
    return checked(table, path)


def checked(table: Array, source: Path | str) -> Tracking:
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
    if (largest := np.abs(table[:, 1:]).max()) > 2.05 * np.pi:
        raise invalid_file(source, f"a joint reaches {largest:.0f}; give radians, and not degrees")
    table = table[np.append(True, steps > 0)]
    return Tracking(table[:, 0] - table[0, 0], *np.hsplit(table[:, 1:], 2))


def _from_csv(path: Path, profile: Profile) -> Array:
    lines = read_text(path, _MAX_BYTES).splitlines()
    if lines and (version := re.match(rf"\W*{_TITLE} (\d+)", lines[0])) and version[1] != "1":
        raise invalid_file(path, f"format {version[1]} is from a later release")
    first = next((n for n, line in enumerate(lines[:50]) if _is_header(line)), None)
    if first is None:
        raise invalid_file(path, "no row names a `time` column and the joints' columns")
    separator = max(",;\t|", key=lines[first].count)
    header, *rows = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    names = list(map(_key, header))
    columns = [_column(path, names, "time", _TIME)]
    for kind in _SUFFIXES:
        for joint in profile.joints:
            spellings = tuple(_key(joint + suffix) for suffix in kind)
            columns.append(_column(path, names, f"{joint}_{kind[0]}", spellings))
    table: list[list[float]] = []
    for number, row in enumerate(rows, first + 2):
        try:
            is_units = not table and not re.search(r"\d", "".join(row))
            if any(cell.strip() for cell in row) and not is_units:
                table.append([float(row[column].translate(_SIGNS)) for column in columns])
        except (ValueError, IndexError):
            raise invalid_file(path, f"line {number} lacks a number") from None
    return np.array(table)


def _is_header(line: str) -> bool:
    names = list(map(_key, re.split(r"[,;\t|]", line)))
    return any(name in _TIME for name in names) and sum(map(bool, names)) > 2


def _key(name: str) -> str:
    """Without its case, its separators or a unit in brackets."""
    return re.sub(r"[(\[].*?[)\]]|[\W_]", "", name.casefold())


def _column(path: Path, names: list[str], wanted: str, spellings: tuple[str, ...]) -> int:
    found = [index for index, name in enumerate(names) if name in spellings]
    if len(found) != 1:
        raise invalid_file(path, f"{'several columns' if found else 'no column'} for {wanted}")
    return found[0]


def _from_bag(path: Path, profile: Profile) -> Array:
    from rosbags.highlevel import AnyReader, AnyReaderError

    try:
        with AnyReader([path]) as reader:
            states = [link for link in reader.connections if link.msgtype == _STATE]
            ours = [c for c in states if c.topic.endswith(profile.controller_state_topic)] or states
            if len({link.topic for link in ours}) != 1:
                raise invalid_file(path, f"needs one topic like {profile.controller_state_topic}")
            if sum(link.msgcount for link in ours) > MAX_SAMPLES:
                raise invalid_file(path, f"has more than {MAX_SAMPLES:,} samples")
            messages = (reader.deserialize(raw, _STATE) for _, _, raw in reader.messages(ours))
            return np.array([row_of(message, profile, path) for message in messages])
    except (AnyReaderError, FileNotFoundError) as error:
        raise invalid_file(path, f"not a readable bag: {error}") from None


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
