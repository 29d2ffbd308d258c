"""Several files in a row as one recording, as recorders split them."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import av
import numpy as np

from ..clock import Clock
from ..errors import UserError
from ..jobs.progress import Progress
from .file import VideoFile
from .frame_source import Decoded, FrameSource
from .index import VideoIndex


@dataclass(frozen=True, slots=True)
class _Shifted:
    numbers: Container[int]
    by: int

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and number + self.by in self.numbers


class JoinedReader(FrameSource):
    """One file is open at a time, since each decoder holds many frames."""

    def __init__(self, parts: Sequence[VideoFile], progress: Progress) -> None:
        self._parts, self.indexes, keyframes = parts, [], []
        self._open: tuple[int, FrameSource] | None = None
        for part, step in progress.over(parts):
            with part.open(step) as reader:
                self.indexes.append(reader.index)
                keyframes.append(reader.keyframes)
        first = self.indexes[0]
        for part, one in zip(parts, self.indexes, strict=True):
            if (one.width, one.height, one.quarter_turns) != (first.width, first.height, first.quarter_turns):
                raise UserError(
                    f"{part.path} is {one.width}×{one.height} or turned, unlike {parts[0].path.name}, "
                    "so they are not parts of one recording."
                )
        self._firsts = np.cumsum([0, *(one.frames for one in self.indexes[:-1])])
        damage = " ".join(
            f"{part.path.name}: {one.damage}" for part, one in zip(parts, self.indexes, strict=True) if one.damage
        )
        clock = Clock.joined([one.clock for one in self.indexes])
        super().__init__(
            parts[0].path.name,
            VideoIndex.without_packets(clock, (first.width, first.height), first.quarter_turns, damage),
            np.concatenate([own + start for own, start in zip(keyframes, self._firsts, strict=True)]),
        )

    def close(self) -> None:
        if self._open:
            self._open[1].close()
            self._open = None

    def frame(
        self, number: int, wanted: Container[int] = (), on_the_way: Callable[[Decoded], None] | None = None
    ) -> av.VideoFrame:
        first, reader = self._holding(number)

        def pass_on(decoded: Decoded) -> None:
            if on_the_way:
                on_the_way((decoded[0] + first, decoded[1]))

        frame = reader.frame(number - first, _Shifted(wanted, first), pass_on)
        if number - first in reader.damaged_frames:
            self.damaged_frames.add(number)
        return frame

    def keyframe(self, number: int) -> av.VideoFrame:
        first, reader = self._holding(number)
        return reader.keyframe(number - first)

    def _holding(self, number: int) -> tuple[int, FrameSource]:
        self.check_number(number)
        place = int(np.searchsorted(self._firsts, number, "right")) - 1
        if self._open is None or self._open[0] != self._firsts[place]:
            self.close()
            self._open = int(self._firsts[place]), self._parts[place].open(index=self.indexes[place])
        return self._open
