"""Saved images as phones, cameras and calibrators write them, and names as people type them."""

import unicodedata

import cv2
import numpy as np
import pytest
from helpers import refused
from PIL import Image

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.teaching.lesson import Lesson, teach
from skill2real_ros.perception.teaching.photos import read_camera, read_pair
from skill2real_ros.perception.teaching.saved_views import saved_views

K = [300.0, 0, 160, 0, 300, 120, 0, 0, 1]  # at 375 mm, a pixel is 1.25 mm
PART = np.s_[130:154, 180:228]  # 30 x 60 mm
TURN = Image.Transpose
SHOWN = {2: TURN.FLIP_LEFT_RIGHT, 3: TURN.ROTATE_180, 4: TURN.FLIP_TOP_BOTTOM, 5: TURN.TRANSPOSE}
SHOWN |= {6: TURN.ROTATE_270, 7: TURN.TRANSVERSE, 8: TURN.ROTATE_90}


def scene(*things):
    color, depth = np.full((240, 320, 3), 170, "u1"), np.full((240, 320), 400, "u2")
    for thing in things:
        color[thing], depth[thing] = (200, 25, 25), 375
    return Image.fromarray(color), Image.fromarray(depth)


def save(folder, color, depth, orientations=(1, 1), camera=f"k: {K}"):
    (folder := folder / "Prüfung 写真").mkdir(exist_ok=True)
    files = [folder / "1_color.png", folder / "1_depth.png"]
    for image, file, orientation in zip((color, depth), files, orientations, strict=True):
        (exif := Image.Exif())[0x0112] = orientation
        image.save(file, exif=exif)
    (folder / "camera.yaml").write_text(camera)
    return folder


def frame_in(folder):
    camera = read_camera(folder / "camera.yaml")
    return read_pair(folder / "1_color.png", folder / "1_depth.png", camera)


@pytest.mark.parametrize("turn", SHOWN)
def test_colour_and_depth_agree_whichever_has_an_exif_turn(tmp_path, turn):
    color, depth = scene(PART)
    for *images, orientations in [
        (color, depth, (turn, 1)),
        (color, depth, (1, turn)),
        (color, depth, (turn, turn)),
        (color, depth.transpose(SHOWN[turn]), (turn, 1)),  # the other is stored upright
        (color.transpose(SHOWN[turn]), depth, (1, turn)),
    ]:
        frame = frame_in(save(tmp_path, *images, orientations))
        np.testing.assert_array_equal(frame.color[..., 1] < 100, frame.depth < 0.39)


def test_any_kind_of_colour_image_is_read(tmp_path):
    color, depth = scene(PART)
    (clear := color.copy()).putalpha(0)
    for image in (clear, color.quantize(4)):
        np.testing.assert_array_equal(frame_in(save(tmp_path, image, depth)).color, color)
    grey = color.convert("L")
    for image in (grey, Image.fromarray(np.asarray(grey).astype("u2") * 257)):
        np.testing.assert_array_equal(frame_in(save(tmp_path, image, depth)).color[..., 2], grey)
    file = save(tmp_path, color, depth) / "1_color.png"
    cv2.imwrite(str(file), np.asarray(color)[..., ::-1].astype("u2") * 257)
    np.testing.assert_array_equal(frame_in(file.parent).color, color)
    file.write_bytes(file.read_bytes()[:-200])
    with refused(ErrorCode.INVALID_FILE, "1_color.png: not a readable image"):
        frame_in(file.parent)


@pytest.mark.parametrize(
    "camera",
    [
        "image_width: 320\nimage_height: 240\ncamera_matrix: {{rows: 3, cols: 3, data: {k}}}\n"
        "distortion_model: plumb_bob\ndistortion_coefficients: {{rows: 1, cols: 5, data: {d}}}",
        "%YAML:1.0\n---\ncamera_matrix: !!opencv-matrix\n  data: {k}\n"
        "distortion_coefficients: !!opencv-matrix\n  data: {d}",
        "width: 320\nheight: 240\nK: {k}\nD: {d}\nroi: {{width: 0, do_rectify: false}}\n---\n",
    ],
)
def test_the_lens_in_a_cameras_file_is_used(tmp_path, camera):
    distortion, matrix = np.array([-0.6, 0.3, 0, 0, 0]), np.reshape(K, (3, 3))
    corners = [(x, y, 0.375) for x, y in ((0.08, 0.04), (0.14, 0.04), (0.14, 0.07), (0.08, 0.07))]
    pixels = cv2.projectPoints(np.array(corners), np.zeros(3), np.zeros(3), matrix, distortion)[0]
    part = cv2.fillConvexPoly(np.zeros((240, 320), "u1"), pixels.round().astype("i4"), 1) > 0
    [view] = saved_views(
        save(tmp_path, *scene(part), camera=camera.format(k=K, d=distortion.tolist()))
    )
    assert view.size == pytest.approx((0.06, 0.03, 0.025), abs=0.003)


def test_the_part_is_taught_and_not_the_crumb_in_the_middle(tmp_path):
    crumb, chip = np.s_[116:124, 156:164], np.s_[116:124, 153:167]
    [view] = saved_views(save(tmp_path, *scene(PART, crumb)))
    assert view.size[:2] == pytest.approx((0.06, 0.03), abs=0.003)
    for things, cause in [
        ((PART, chip), "mm long lie near the middle"),
        ((crumb, np.s_[130:154, 200:]), "runs out of the picture"),
    ]:
        with refused(ErrorCode.INVALID_FILE, cause):
            saved_views(save(tmp_path, *scene(*things)))


def test_a_name_in_any_script_is_taught_once_and_found_again(tmp_path):
    views, folder = saved_views(save(tmp_path, *scene(PART))), tmp_path / "parts"
    names = [unicodedata.normalize("NFD", "écrou"), "पेंच", "पंच", "螺" * 60, "010", "1e3", "no"]
    for name in names:
        teach(folder, Lesson(name, views))
    catalogue = load_catalogue(folder)
    assert [len(catalogue.resolve(name)) for name in names] == [1] * len(catalogue.items)
    with refused(ErrorCode.INVALID_ARGUMENT, "already taught"):
        teach(folder, Lesson("Écrou", views))
