"""What every kind of recording can do: one file, several in a row, or a folder of pictures."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Self

import av
import numpy as np

from ..errors import UserError
from .index import VideoIndex
from .picture import Converter

Decoded = tuple[int, av.VideoFrame]


class FrameSource:
    """Not for two threads at once."""

    def __init__(self, name: str, index: VideoIndex, keyframes: np.ndarray) -> None:
        self.name, self.index, self.keyframes = name, index, keyframes
        self.damaged_frames: set[int] = set()
        """Frames met so far that could not be decoded properly."""
        self._convert = Converter(index)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        pass

    def check_number(self, number: int) -> None:
        if not 0 <= number < self.index.frames:
            raise UserError(f"{self.name} has no frame {number}. Its frames are 0 to {self.index.frames - 1}.")

    def frame(
        self, number: int, wanted: Container[int] = (), on_the_way: Callable[[Decoded], None] | None = None
    ) -> av.VideoFrame:
        """`wanted` holds the frames likely to be asked for next. `on_the_way` may raise to abandon the search."""
        raise NotImplementedError

    def keyframe(self, number: int) -> av.VideoFrame:
        """One of `keyframes`, which is quicker."""
        return self.frame(number)

    def picture(self, number: int) -> np.ndarray:
        """Frame `number` as displayed, in RGB."""
        return self._convert(self.frame(number, range(number, self.index.frames)))

    def frames(self, numbers: Iterable[int]) -> Iterator[Decoded]:
        """Those frames in rising order, decoding as few others as the codec allows."""
        wanted = set(map(int, numbers))
        for number in sorted(wanted):
            yield number, self.frame(number, wanted)

    def nearest_keyframe(self, number: int) -> int:
        return int(self.keyframes[np.abs(self.keyframes - number).argmin()])
