"""The printed ChArUco board from which cameras are calibrated."""

import io
from typing import Any

import cv2

from skill2real_ros.core.driver import Array

SQUARES = (7, 5)
SQUARE = 0.035  # metres, which fits A4 and Letter
MARGIN = 0.5  # squares of white around it
_MARKER = 0.75  # of a square
_INCH = 0.0254


def charuco(square: float = SQUARE) -> Any:
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard(SQUARES, square, square * _MARKER, markers)


def picture(pixels_a_square: int) -> Array:
    size = [round((count + 2 * MARGIN) * pixels_a_square) for count in SQUARES]
    return charuco().generateImage(size, marginSize=round(MARGIN * pixels_a_square))


def pdf() -> bytes:
    """A4, with squares of `SQUARE` if it is printed at 100%."""
    from matplotlib.figure import Figure

    page, size = (0.297, 0.210), [(count + 2 * MARGIN) * SQUARE for count in SQUARES]
    figure = Figure((page[0] / _INCH, page[1] / _INCH))
    across, down = (side / whole for side, whole in zip(size, page, strict=True))
    axes = figure.add_axes(((1 - across) / 2, (1 - down) / 2, across, down))
    axes.imshow(picture(160), "gray", interpolation="none", aspect="auto")
    axes.set_axis_off()
    figure.savefig(content := io.BytesIO(), format="pdf")
    return content.getvalue()


def is_board(content: bytes) -> bool:
    """By its maker, and by the sizes of its page and its picture."""
    words = b" ".join(content.split())
    marks = (b"(Matplotlib v", b"/MediaBox [ 0 0 841.889", b"/Width 1280 /Height 960 ")
    return content.startswith(b"%PDF") and all(mark in words for mark in marks)
