"""MP4 encoding."""

import io
from collections.abc import Iterable

import av

from skill2real_ros.core.driver import Array


def encode_mp4(images: Iterable[Array], rate: int, columns: int, rows: int) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=rate)
        stream.width, stream.height, stream.pix_fmt = columns, rows, "yuv420p"
        for image in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        container.mux(stream.encode())
    return file.getvalue()
