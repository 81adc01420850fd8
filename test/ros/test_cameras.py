"""Cameras as their drivers publish them: encodings, lenses and frames."""

import array

import cv2
import numpy as np
import pytest
from helpers import refused
from sensor_msgs.msg import CameraInfo, Image, RegionOfInterest
from std_msgs.msg import Header

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.geometry import from_offset, inverse
from skill2real_ros.ros.conversions import to_image, to_transforms
from skill2real_ros.ros.drivers.cameras import Shot
from skill2real_ros.ros.drivers.frames import Frames
from skill2real_ros.ros.pixels import color_of, depth_of
from tf2_msgs.msg import TFMessage

CELL = load_cell("example")
ORANGE = np.array([200, 120, 40])
K = np.array([[200.0, 0, 158], [0, 205, 122], [0, 0, 1]])
P = np.array([[180.0, 0, 163], [0, 180, 117], [0, 0, 1]])
SHAPE = (240, 320)
BARREL = ("plumb_bob", [-0.2, 0.04, 0.001, -0.002, 0.0])
SPOT = np.array([0.55, 0.33])  # on the wall z = 1 + x / 5, toward a corner of the picture
DOWN = from_offset((0.5, 0, 0.8), (np.pi, 0, 0))
BODY_FROM_OPTICAL = from_offset((0, 0.015, 0), (-np.pi / 2, 0, -np.pi / 2))


def message(pixels, encoding, padding=0, rows=None):
    lines = np.ascontiguousarray(pixels).view("u1").reshape(len(pixels), -1)
    lines = np.pad(lines, [(0, 0), (0, padding)], constant_values=255)
    image = Image(height=rows or len(pixels), width=pixels.shape[1], encoding=encoding)
    image.step, image.is_bigendian = lines.shape[1], int(pixels.dtype.byteorder == ">")
    image.data = array.array("B", lines.tobytes())
    return image


def orange(order, kind="u1"):
    values = [dict(zip("rgba", [*ORANGE, 255], strict=True))[channel] for channel in order]
    return (np.tile(values, (4, 4, 1)) * (1 if kind == "u1" else 256)).astype(kind)


def encoded():
    for order in ("rgb", "bgr", "rgba", "bgra"):
        yield f"{order}8", orange(order)
        yield f"{order}16", orange(order, ">u2")
    for order in ("rggb", "bggr", "gbrg", "grbg"):
        for bits, kind in ((8, "u1"), (16, "<u2")):
            yield f"bayer_{order}{bits}", np.tile(orange(order, kind)[0, 0].reshape(2, 2), (2, 2))
    y, u, v = 132, 81, 169  # by BT.601
    for name in ("yuv422", "uyvy"):
        yield name, np.tile(np.array([[u, y], [v, y]], "u1"), (4, 2, 1))
    for name in ("yuv422_yuy2", "yuyv"):
        yield name, np.tile(np.array([[y, u], [y, v]], "u1"), (4, 2, 1))
    yield "nv12", np.array([[y] * 4] * 4 + [[u, v] * 2] * 2, "u1")
    yield "nv21", np.array([[y] * 4] * 4 + [[v, u] * 2] * 2, "u1")


@pytest.mark.parametrize("padding", [0, 3])
def test_every_colour_encoding_reads_as_rgb(padding):
    for encoding, pixels in encoded():
        color = color_of(message(pixels, encoding, padding, rows=4))
        assert color.shape == (4, 4, 3) and color.dtype == np.uint8
        assert np.abs(color - ORANGE).max() <= 3, encoding
    for encoding, kind in {"mono8": "u1", "mono16": ">u2"}.items():
        assert (color_of(message(orange("g", kind), encoding, padding)) == 120).all()


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize(
    ("encoding", "kind", "values"),
    [
        ("16UC1", ">u2", [600, 0, 65535, 0]),
        ("mono16", "<u2", [600, 0, 65535, 0]),
        ("32FC1", ">f4", [0.6, 0, np.inf, -np.inf]),
        ("64FC1", "<f8", [0.6, np.nan, -1, np.inf]),
    ],
)
def test_every_depth_encoding_reads_as_metres_with_holes(encoding, kind, values, padding):
    depth = depth_of(message(np.array([values] * 2, kind), encoding, padding))
    np.testing.assert_allclose(depth, [[0.6, np.nan, np.nan, np.nan]] * 2, rtol=1e-6)


def wall(matrix, model="plumb_bob", d=(), turn=None, shape=SHAPE):
    """The wall with its red spot, through a lens whose model OpenCV inverts."""
    pixels = np.dstack(np.meshgrid(*map(np.arange, shape[::-1]))).reshape(-1, 1, 2).astype(float)
    if model == "equidistant":
        rays = cv2.fisheye.undistortPoints(pixels, matrix, np.array(d))
    else:
        rays = cv2.undistortPointsIter(pixels, matrix, np.array(d), None, None, (3, 30, 1e-6))
    rays = np.dstack([rays.reshape(*shape, 2), np.ones(shape)])
    rays = rays if turn is None else rays @ turn.T
    depth = 1 / (rays[..., 2] - rays[..., 0] / 5)
    red = np.linalg.norm(rays[..., :2] * depth[..., None] - SPOT, axis=2) < 0.06
    return (red[..., None] * [255, 0, 0]).astype("u1"), depth.astype("<f4")


def shot(color, depth, topics=("image_raw", "depth"), frames=("", "", ""), mount=None, **info):
    changes = {"color_topic": topics[0], "depth_topic": topics[1], "mount": mount}
    info = {"height": SHAPE[0], "width": SHAPE[1], "k": K.ravel()} | info
    if "p" in info:
        info["p"] = np.column_stack([info["p"], np.zeros(3)]).ravel()
    headers = [Header(frame_id=frame) for frame in frames]
    return Shot(
        "scene",
        CELL.cameras["scene"].model_copy(update=changes),
        to_image(color, "rgb8", headers[0]),
        to_image(depth, "32FC1", headers[1]),
        CameraInfo(header=headers[2], **info),
    )


def assert_true_to_life(own):
    frame = own.pinhole()
    points = frame.points()
    assert np.nanmax(np.abs(points[..., 2] - 1 - points[..., 0] / 5)) < 0.003
    spot = points[(frame.color[..., 0] > 127) & np.isfinite(frame.depth)]
    assert spot[:, :2].mean(axis=0) == pytest.approx(SPOT, abs=0.003)
    color, intrinsics = own.picture()
    assert (color == frame.color).all() and (intrinsics == frame.intrinsics).all()
    return points


@pytest.mark.parametrize(
    ("model", "d"),
    [
        BARREL,
        ("plumb_bob", [0.15, 0.0, 0.0, 0.0]),
        ("rational_polynomial", [0.5, -0.3, 0.0005, 0.0, 0.1, 0.35, -0.25, 0.1]),
        ("equidistant", [-0.01, 0.04, -0.04, 0.007]),
        ("", []),
    ],
)
def test_a_lens_is_undone_and_the_edges_of_the_view_are_kept(model, d):
    color, depth = wall(K, model, d)
    points = assert_true_to_life(shot(color, depth, distortion_model=model, d=d, p=P))
    assert np.nanmax(points[..., 2]) > np.max(depth[122]) - 0.01


def test_a_polynomial_that_turns_back_shows_no_ghosts():
    flat, d = np.ones(SHAPE, "<f4"), [-0.3, 0.0, 0.0, 0.0, 0.0]
    points = shot(wall(K)[0], flat, distortion_model="plumb_bob", d=d).pinhole().points()
    assert np.nanmax(np.linalg.norm(points[..., :2], axis=2)) < np.sqrt(1 / 0.9) + 0.01


@pytest.mark.parametrize(
    ("topics", "rectified"),
    [
        (("rgb/image_rect_color", "depth/depth_registered"), (True, True)),
        (("rgb/rect/image", "depth/image_rect_raw"), (True, True)),
        (("rgb/image_raw", "depth_registered/image_rect"), (False, True)),
        (("rgb/image_rect_color", "depth_to_rgb/image_raw"), (True, False)),
        (("direct/image", "corrected/depth"), (False, False)),
    ],
)
def test_rectified_topics_are_read_by_p_and_not_undone_twice(topics, rectified):
    turn = from_offset((0, 0, 0), (0.01, 0.03 * any(rectified), 0))[:3, :3]
    raw = wall(K, *BARREL, turn if any(rectified) else None)
    images = [(wall(P) if done else raw)[index] for index, done in enumerate(rectified)]
    info = {"distortion_model": BARREL[0], "d": BARREL[1], "p": P, "r": turn.ravel()}
    assert_true_to_life(shot(*images, topics, **info))


def test_binning_a_window_and_a_bare_p_or_k_are_understood():
    color, depth = wall(K)
    roi = RegionOfInterest(x_offset=100, y_offset=60, width=200, height=160)
    small = [cv2.resize(image[60:220, 100:300], (100, 80)) for image in (color, depth)]
    assert_true_to_life(shot(*small, roi=roi, binning_x=2, binning_y=2))
    assert_true_to_life(shot(*wall(P), k=np.zeros(9), p=P))
    assert_true_to_life(shot(color, depth, ("image_rect", "depth"), height=0, width=0))


@pytest.mark.parametrize(
    ("info", "named"),
    [
        ({"k": np.zeros(9)}, "no focal length"),
        ({"width": 640, "height": 480}, "for images of 640 x 480"),
        ({"distortion_model": "double_sphere", "d": [0.1, 0.5]}, "double_sphere"),
        ({"distortion_model": "plumb_bob", "d": [np.nan] * 5}, "finite"),
    ],
)
def test_an_unusable_lens_is_named(info, named):
    with refused(ErrorCode.DRIVER_FAULT, f"the scene camera: .*{named}"):
        shot(*wall(K), **info).pinhole()


def test_unusable_images_are_named():
    color, depth = wall(K)
    with refused(ErrorCode.DRIVER_FAULT, "wrong units"):
        shot(color, 1000 * depth).pinhole()
    with refused(ErrorCode.DRIVER_FAULT, "depth is encoded as 'rgb8'"):
        depth_of(message(color, "rgb8"))
    with refused(ErrorCode.DRIVER_FAULT, "colour is encoded as '8UC3'"):
        color_of(message(color, "8UC3"))
    with refused(ErrorCode.DRIVER_FAULT, "not 320 x 480 pixels"):
        color_of(message(color, "rgb8", rows=480))


def placed(frames, tree):
    tf = Frames()
    tf.note(True, TFMessage(transforms=to_transforms(tree, 0)))
    own = shot(wall(K)[0], np.full(SHAPE, 0.8, "<f4"), frames=frames)
    return own.placed(own.pose(tf, "base_link", 0), CELL.workspace).base_from_camera


BODY = {("base_link", "camera_link"): DOWN @ inverse(BODY_FROM_OPTICAL)}
BOTH = BODY | {
    ("camera_link", "color_optical"): BODY_FROM_OPTICAL,
    ("camera_link", "depth_optical"): from_offset((0, -0.015, 0), (0, 0, 0)) @ BODY_FROM_OPTICAL,
}


@pytest.mark.parametrize(
    ("frames", "tree"),
    [
        (("/eye", "/eye", "/eye"), {("base_link", "eye"): DOWN}),
        (("eye", "eye", "eye"), {("/base_link", "/eye"): DOWN}),
        (("", "", "eye"), {("base_link", "eye"): DOWN}),
        (("camera_link", "camera_link", "color_optical"), BOTH),
        (("camera_link", "camera_link", "camera_link"), BOTH),
    ],
)
def test_the_optical_frame_is_found(frames, tree):
    assert np.allclose(placed(frames, tree), DOWN)


@pytest.mark.parametrize(
    ("frames", "tree", "named"),
    [
        (("", "", ""), BOTH, "empty frame_id"),
        (("camera_link",) * 3, BODY, "camera_link looks along x"),
        (("color_optical", "depth_optical", "color_optical"), BOTH, "15 mm .* align its depth"),
    ],
)
def test_a_frame_that_cannot_be_right_is_named(frames, tree, named):
    with refused(ErrorCode.DRIVER_FAULT, named):
        placed(frames, tree)
