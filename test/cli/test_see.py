"""`see`, on frames and bags as people save them."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
import yaml
from helpers import in_process
from PIL import Image
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore
from tables import BLUE, box, cylinder, millimetres, photograph, save

BLOCK, CAN = ((0.45, -0.08, 0.02), (0.1, 0.04, 0.04)), ((0.55, 0.1, 0.04), (0.05, 0.05, 0.08))
SOLIDS = box(BLOCK[1], BLOCK[0]), cylinder(0.05, 0.08, CAN[0], BLUE)


@pytest.fixture(scope="module")
def frame():
    return photograph(*SOLIDS)


@pytest.fixture
def folder(frame, tmp_path):
    return save(frame, tmp_path / "Tisch 1")


def seen(*arguments):
    status, result, said = in_process("see", *arguments)
    assert status == 0, said
    return sorted(result["objects"], key=lambda thing: thing["size"][2])


def assert_both(things, posed=True):
    sizes = np.array([thing["size"] for thing in things])
    assert len(things) == 2, sizes
    assert sizes == pytest.approx(np.array([BLOCK[1], CAN[1]]), abs=0.006)
    centers, true = np.array([thing["center"] for thing in things]), np.array([BLOCK[0], CAN[0]])
    assert np.linalg.norm(np.diff(centers, axis=0)) == pytest.approx(0.207, abs=0.004)
    assert not posed or centers == pytest.approx(true, abs=0.004)


def test_it_measures_labels_and_draws_each_thing(frame, folder, tmp_path):
    for _ in range(2):  # it replaces its own files
        block, can = things = seen(folder, "--out", tmp_path / "out")
    assert_both(things)
    assert (block["name"], block["score"]) == ("", 0)
    assert block["grasps"][0]["width"] == pytest.approx(0.04, abs=0.005) and can["grasps"]
    labels = np.asarray(Image.open(tmp_path / "out/labels.png"))
    red, green, blue = np.moveaxis(frame.color.astype(int), 2, 0)
    for thing, true in ((block, red > 3 * green), (can, blue > 3 * red)):
        own = labels == thing["label"]
        assert (own & true).sum() > 0.88 * (own | true).sum()
    assert Image.open(tmp_path / "out/objects.png").size == labels.shape[::-1]


@pytest.mark.parametrize("elevation", [-30, -89])
def test_with_no_pose_it_finds_the_table_between_a_wall_and_the_floor(tmp_path, elevation):
    wall = box((0.02, 3, 2), (0.04, 0, 0), "0.9 0.9 0.9")
    frame = photograph(*SOLIDS, wall, elevation=elevation, distance=0.8)
    assert_both(seen(save(frame, tmp_path, posed=False)), posed=False)


def test_a_cell_bounds_the_search_and_adds_its_places(folder, tmp_path):
    cell = {"format_version": 1, "robot": "ur5e", "catalogue": "empty", "max_force": 100}
    cell["workspace"] = {"low": [0.2, -0.4, -0.05], "high": [0.8, 0.0, 0.5]}
    cell["places"] = {"mat": {"kind": "surface", "center": [0.5, -0.25], "size": [0.1, 0.1]}}
    (path := tmp_path / "cell.yaml").write_text(yaml.dump(cell | {"cameras": {"scene": {}}}))
    mat, block = seen(folder, "--cell", path)
    assert (mat["name"], mat["grasps"]) == ("mat", [])
    assert block["center"] == pytest.approx(BLOCK[0], abs=0.004)


def test_files_are_known_by_what_their_names_say(folder):
    Image.open(folder / "color.png").save(folder / "RGB_0001.JPG")
    (folder / "color.png").rename(folder / "._RGB_0001.JPG")
    (folder / "depth.png").rename(folder / "aligned_depth_to_color.png")
    pose = yaml.safe_load((folder / "pose.yaml").read_text())
    named = {key: dict(zip("xyzw", value, strict=False)) for key, value in pose.items()}
    (folder / "pose.yaml").write_text("\ufeff" + yaml.dump({"pose": named}) + "---\n")
    assert_both(seen(folder))


def test_labels_are_at_the_pixels_of_a_distorted_picture(frame, folder, tmp_path):
    lens, k = np.array([0.9, 0, 0, 0, 0]), frame.intrinsics
    grid = np.dstack(np.meshgrid(np.arange(512.0), np.arange(384.0))).reshape(-1, 1, 2)
    places = cv2.undistortPoints(grid, k, lens, P=k).reshape(384, 512, 2).astype(np.float32)
    color, depth = (cv2.remap(own, places, None, 0) for own in (frame.color, millimetres(frame)))
    Image.fromarray(color).save(folder / "color.png")
    Image.fromarray(depth).save(folder / "depth.png")
    info = {"k": k.ravel().tolist(), "d": lens.tolist()}
    (folder / "camera_info.yaml").write_text(yaml.dump(info))
    block, _ = seen(folder, "--out", tmp_path)
    own = np.asarray(Image.open(tmp_path / "labels.png")) == block["label"]
    true = color[..., 0] > 3.0 * color[..., 1]
    assert (own & true).sum() > 0.85 * (own | true).sum()


def rewrite(name, change):
    def spoil(folder):
        Image.fromarray(change(np.asarray(Image.open(folder / name)))).save(folder / name)

    return spoil


def pose(text):
    return lambda folder: (folder / "pose.yaml").write_text(text)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "depth.png").unlink(), "no depth.png"),
        (lambda folder: (folder / "depth.png").rename(folder / "depth.npy"), "16-bit PNG"),
        (lambda folder: (folder / "camera_info.yaml").unlink(), "no camera_info.yaml"),
        (lambda folder: (folder / "color.png").write_bytes(b""), "not a readable image"),
        (lambda folder: (folder / "color.jpg").write_bytes(b""), "both color.jpg and color.png"),
        (rewrite("depth.png", lambda depth: (depth // 8).astype("u1")), "16-bit"),
        (rewrite("depth.png", lambda depth: depth * 10), "save millimetres"),
        (rewrite("depth.png", lambda depth: depth * 0), "no depth"),
        (rewrite("depth.png", lambda depth: depth[::2, ::2]), "aligned"),
        (pose("position: [900, 0, 500]\norientation: [1, 0, 0, 0]"), "use metres"),
        (pose("position: [1, 0, 0.5]\norientation: [0, 0, 0, 0]"), "unit quaternion"),
        (pose("position: [1, 0, 0.5]\norientation: [0, 0, 0, 1]"), "off level"),
        (pose(""), "needs `position"),
    ],
)
def test_a_fault_in_a_file_is_named_and_nothing_is_written(folder, tmp_path, spoil, cause):
    spoil(folder)
    status, result, _ = in_process("see", folder, "--out", tmp_path / "out")
    assert status == 2 and cause in result["message"], result
    assert not (tmp_path / "out").exists()


def test_a_bag_of_a_camera_alone_is_read(frame, tmp_path):
    store = get_typestore(Stores.LATEST)

    def new(kind, *values):
        return store.types[kind.replace("/", "/msg/")](*values)

    header = new("std_msgs/Header", new("builtin_interfaces/Time", 0, 0), "optical")

    def image(pixels, encoding):
        data = np.frombuffer(pixels.tobytes(), np.uint8)
        return new("sensor_msgs/Image", header, 384, 512, encoding, 0, len(data) // 384, data)

    numbers = np.zeros(5), frame.intrinsics.ravel(), np.zeros(9), np.zeros(12)
    whole = new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    topics = {
        "color/image_raw": image(frame.color, "rgb8"),
        "color/camera_info": new(
            "sensor_msgs/CameraInfo", header, 384, 512, "", *numbers, 0, 0, whole
        ),
        "depth/image_rect_raw": image(millimetres(frame) * 0, "16UC1"),
        "aligned_depth_to_color/image_raw": image(millimetres(frame), "16UC1"),
    }
    with Writer(tmp_path / "bag", version=9) as writer:
        for topic, message in topics.items():
            connection = writer.add_connection(
                f"/d435/{topic}", message.__msgtype__, typestore=store
            )
            writer.write(connection, 1, store.serialize_cdr(message, message.__msgtype__))
    assert_both(seen(tmp_path / "bag"), posed=False)
    status, result, _ = in_process("see", tmp_path / "bag", "--cell", "tabletop")
    assert status == 2 and "none of the cell's depth topics" in result["message"]


def test_a_saved_frame_needs_neither_ros_nor_a_simulator(folder):
    barred = "import sys; sys.modules.update(dict.fromkeys(['rclpy', 'sensor_msgs', 'mujoco']))"
    code = f"{barred}; from skill2real_ros.cli.app import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "see", folder], capture_output=True, text=True
    )
    assert done.returncode == 0 and "2 found" in done.stdout, done.stderr
