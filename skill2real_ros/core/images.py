"""Colour images as files hold them."""

import cv2

from skill2real_ros.core.driver import Array


def to_jpeg(rgb: Array) -> bytes:
    quality = [cv2.IMWRITE_JPEG_QUALITY, 85]
    return cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), quality)[1].tobytes()
