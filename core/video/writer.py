"""Writes H.264 video."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np


@contextmanager
def video_writer(path: Path, size: tuple[int, int], rate: int) -> Iterator[Callable[[np.ndarray], None]]:
    """Gives a function that takes each RGB picture."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", rate, {"preset": "veryfast", "crf": "21", "g": "45"})
        stream.width, stream.height = size
        yield lambda picture: file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        file.mux(stream.encode())
