"""Recordings as loggers, spreadsheets and interrupted recorders leave them."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
import zstandard
from helpers import refused
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.transfer.recordings import MAX_SAMPLES, read_recording

PROFILE = load_cell(robot="ur5e").profile
STATE = "control_msgs/msg/JointTrajectoryControllerState"
TOPIC = f"/{PROFILE.controller_state_topic}"
TIMES = np.arange(1000) / 100
TABLE = np.column_stack([TIMES, np.random.default_rng(0).uniform(-0.1, 0.1, (len(TIMES), 12))])
NAMES = [f"{joint}_{kind}" for kind in ("command", "position") for joint in PROFILE.joints]
JAZZY = ("reference", "feedback", "error", "output")


def table_in(path):
    return np.column_stack(list(vars(read_recording(path, PROFILE)).values()))


def csv_file(folder, time="time", angle="{}", factors=(1, 1), second_row=()):
    rows = [[time, *map(angle.format, NAMES)], second_row]
    rows += (TABLE[:50] * [factors[0], *[factors[1]] * 12]).tolist()
    (folder / "arm.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return folder / "arm.csv"


@pytest.mark.parametrize(
    ("time", "angle", "factors", "second_row"),
    [
        ("time (ms)", "{} (deg)", (1e3, 180 / np.pi), ()),
        ("Time [µs]", "{} [°]", (1e6, 180 / np.pi), ()),
        ("stamp_ns", "{}_deg", (1e9, 180 / np.pi), ()),
        ("t / s", "{} in mrad", (1, 1e3), ()),
        ("time", "{}", (1e3, 180 / np.pi), ["ms", *["[degrees]"] * 12]),
    ],
)
def test_a_columns_unit_is_converted(tmp_path, time, angle, factors, second_row):
    path = csv_file(tmp_path, time, angle, factors, second_row)
    np.testing.assert_allclose(table_in(path), TABLE[:50], atol=1e-9)


def test_a_unit_that_is_unknown_or_contradicted_is_refused(tmp_path):
    with refused(ErrorCode.INVALID_FILE, "pan_joint_command is said to be in counts"):
        table_in(csv_file(tmp_path, angle="{} (counts)"))
    with refused(ErrorCode.INVALID_FILE, "in deg and rad"):
        table_in(csv_file(tmp_path, angle="{} (rad)", second_row=["s", *["deg"] * 12]))


@pytest.mark.parametrize(("more", "closed"), [(0, ""), (1000, ""), (0, '"')])
def test_a_stray_quote_is_named_and_swallows_no_rows(tmp_path, more, closed):
    header, _, *rows = (path := csv_file(tmp_path)).read_text().splitlines()
    rows[8] += ',"a note'
    rows[20] += closed
    path.write_text("\n".join([f"{header},note", *rows, *rows[-1:] * more]))
    with refused(ErrorCode.INVALID_FILE, "line 10 opens a quote"):
        table_in(path)


def test_decimal_commas_do_not_pass_for_columns(tmp_path):
    path = csv_file(tmp_path)
    path.write_text(path.read_text().replace(".", ","))
    with refused(ErrorCode.INVALID_FILE, "line 3 has more values"):
        table_in(path)


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(f"time,{','.join(NAMES)}\n" + "1,x\n" * (MAX_SAMPLES + 1))
    with refused(ErrorCode.INVALID_FILE, "limit of 300,000 rows"):
        table_in(path)


def bag(folder, storage, mode="NONE", points=JAZZY, filled=JAZZY[:2], rows=TABLE, topic=TOPIC):
    """Returns its one storage file."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    fields = "".join(f"trajectory_msgs/JointTrajectoryPoint {name}\n" for name in points)
    text = f"std_msgs/Header header\nstring[] joint_names\n{fields}string[] more"
    store.register(get_types_from_msg(text, STATE))
    kinds, none = store.types, np.zeros(0)
    zero = kinds["builtin_interfaces/msg/Duration"](0, 0)
    point = kinds["trajectory_msgs/msg/JointTrajectoryPoint"]
    writer = Writer(folder, version=8, storage_plugin=StoragePlugin[storage])
    if mode != "NONE":
        writer.set_compression(CompressionMode[mode], CompressionFormat.ZSTD)
    with writer:
        writer.add_connection("/idle_controller/controller_state", STATE, typestore=store)
        link = writer.add_connection(topic, STATE, typestore=store)
        for row in rows:
            stamp, values = (
                round(row[0] * 1e9),
                dict(zip(filled, np.split(row[1:], 2), strict=True)),
            )
            time = kinds["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
            own = [point(values.get(name, none), none, none, none, zero) for name in points]
            state = kinds[STATE](kinds["std_msgs/msg/Header"](time, ""), PROFILE.joints, *own, [])
            writer.write(link, stamp, store.serialize_cdr(state, STATE))
    return next(path for path in folder.iterdir() if path.name != "metadata.yaml")


KINDS = [("MCAP", mode) for mode in ("NONE", "STORAGE", "FILE", "MESSAGE")]
KINDS += [("SQLITE3", mode) for mode in ("NONE", "FILE", "MESSAGE")]


@pytest.mark.slow
@pytest.mark.parametrize(("storage", "mode"), KINDS)
def test_a_bag_without_metadata_is_read_as_far_as_it_goes(tmp_path, storage, mode):
    name = bag(tmp_path / "run", storage, mode).name
    file = (folder := (tmp_path / "run").rename(tmp_path / "run #1?")) / name
    (folder / "metadata.yaml").unlink()
    np.testing.assert_allclose(table_in(folder), TABLE, atol=1e-9)
    whole = file.read_bytes()
    kept = whole[: len(whole) * 7 // 10]
    unwritten = kept[: len(kept) // 4096 * 4096].ljust(len(whole), b"\0")  # by disk blocks
    for content in [kept] if mode == "FILE" else [kept, unwritten]:
        file.write_bytes(content)
        found = table_in(folder)
        assert 250 < len(found) < len(TABLE)
        np.testing.assert_allclose(found, TABLE[: len(found)], atol=1e-9)
    assert list(folder.iterdir()) == [file]


@pytest.mark.parametrize(
    ("points", "topic"),
    [
        (("desired", "actual", "error"), "/arm_controller/state"),  # Foxy
        ((*JAZZY, "desired", "actual"), "/arm_controller/state"),  # Humble's older topic
    ],
)
def test_older_distributions_store_no_definitions_and_name_the_points_otherwise(
    tmp_path, points, topic
):
    file = bag(
        tmp_path / "bag", "SQLITE3", "NONE", points, ("desired", "actual"), TABLE[:50], topic
    )
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE message_definitions; DROP TABLE schema")
    np.testing.assert_allclose(table_in(tmp_path / "bag"), TABLE[:50], atol=1e-9)


def test_a_split_bag_is_joined_in_order(tmp_path):
    (folder := tmp_path / "bag").mkdir()
    for number, rows in enumerate(np.split(TABLE[:90], 3), 9):
        file = bag(tmp_path / str(number), "MCAP", rows=rows).rename(folder / f"bag_{number}.mcap")
    (folder / f"{file.name}.zstd").write_bytes(zstandard.compress(file.read_bytes())[:-40])
    (folder / "bag_12.mcap").touch()
    np.testing.assert_allclose(table_in(folder), TABLE[:90], atol=1e-9)


def test_what_is_only_in_sqlites_log_is_read(tmp_path):
    file = bag(tmp_path / "bag", "SQLITE3", rows=TABLE[:30])
    rest = bag(tmp_path / "rest", "SQLITE3", rows=TABLE[30:60])
    with closing(sqlite3.connect(file)) as recorder:
        recorder.executescript(
            f"PRAGMA journal_mode = WAL; ATTACH '{rest}' AS rest; INSERT INTO messages "
            "SELECT NULL, topic_id, timestamp, data FROM rest.messages"
        )
        np.testing.assert_allclose(table_in(file), TABLE[:60], atol=1e-9)


def test_what_is_no_bag_is_named(tmp_path):
    with refused(ErrorCode.INVALID_FILE, "no .mcap or .db3"):
        table_in(tmp_path)
    for name, why in {"a.mcap": "not an MCAP", "a.db3": "not an SQLite", "a.bag": "ROS 1"}.items():
        (tmp_path / name).write_text("time,x,y\n" * 9)
        with refused(ErrorCode.INVALID_FILE, why):
            table_in(tmp_path / name)
