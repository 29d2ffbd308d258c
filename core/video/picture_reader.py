"""A folder of numbered pictures as a recording."""

from collections.abc import Callable, Container
from pathlib import Path

import av
import numpy as np

from ..clock import Clock
from ..errors import UserError
from ..numbered_pictures import numbered_pictures
from ..pictures import read_picture
from .frame_source import Decoded, FrameSource
from .index import VideoIndex


class PictureReader(FrameSource):
    def __init__(self, folder: Path, rate: float) -> None:
        """`rate` is how many of their numbers make a second."""
        pictures = numbered_pictures(folder)
        self._paths, numbers = [folder / name for name in pictures.values()], np.array(list(pictures))
        height, width = read_picture(self._paths[0]).shape[:2]
        clock = Clock((np.append(numbers, numbers[-1] + 1) - numbers[0]) / rate, numbers)
        super().__init__(folder.name, VideoIndex.without_packets(clock, (width, height)), np.arange(len(numbers)))

    def frame(
        self, number: int, wanted: Container[int] = (), on_the_way: Callable[[Decoded], None] | None = None
    ) -> av.VideoFrame:
        self.check_number(number)
        pixels, size = read_picture(self._paths[number]), (self.index.width, self.index.height)
        if pixels.shape[1::-1] != size:
            raise UserError(f"{self._paths[number]} is not {size[0]}×{size[1]}, as the first picture is.")
        return av.VideoFrame.from_ndarray(pixels, format="bgr24")
