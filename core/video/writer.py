"""Writes H.264 video, with no sound and none of another file's metadata."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

_TICK = Fraction(1, 90_000)
_BT709 = 1


@contextmanager
def video_writer(path: Path, size: tuple[int, int], rate: int) -> Iterator[Callable[[np.ndarray], None]]:
    """Gives a function that takes each RGB picture."""
    with timed_video_writer(path, size, rate) as write:
        yield lambda picture: write(picture, 1 / rate)


@contextmanager
def timed_video_writer(path: Path, size: tuple[int, int], rate: float) -> Iterator[Callable[[np.ndarray, float], None]]:
    """Gives a function that takes each RGB picture and the seconds that it lasts. An odd side loses its last pixel."""
    width, height = (side - side % 2 for side in size)
    elapsed, durations, scaler = 0.0, dict[int | None, int](), VideoReformatter()
    with av.open(f"file:{path.absolute()}", "w", "mp4") as file:
        options = {"preset": "veryfast", "crf": "21", "g": "45", "bf": "0"}
        stream = file.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.time_base = width, height, _TICK
        encoder.colorspace, encoder.color_range = _BT709, ColorRange.MPEG

        def encode(frame: av.VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = durations.pop(packet.pts)
                file.mux(packet)

        def write(picture: np.ndarray, seconds: float) -> None:
            nonlocal elapsed
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture[:height, :width]), format="rgb24")
            frame = scaler.reformat(
                frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG, threads=1
            )
            frame.pts, frame.time_base = round(elapsed / _TICK), _TICK
            durations[frame.pts], elapsed = round(seconds / _TICK), elapsed + seconds
            encode(frame)

        yield write
        encode(None)
