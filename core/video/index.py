"""What is known about a video file after reading it once: which packet holds each frame, and when it is shown."""

import io
import zipfile
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from ..clock import Clock
from ..files import write_if_possible

MISSING = np.iinfo(np.int64).min
PACKET = np.dtype([("pts", "i8"), ("dts", "i8"), ("position", "i8"), ("size", "i4"), ("key", "?"), ("broken", "?")])


@dataclass(frozen=True, slots=True, eq=False)
class VideoIndex:
    packets: np.ndarray
    """In the file's order. A packet's ordinal is its place here."""
    packet_of_frame: np.ndarray
    edges: np.ndarray
    width: int
    height: int
    """As displayed: after pixel aspect and rotation."""
    quarter_turns: int
    """Anticlockwise, from stored to displayed."""
    damage: str
    """What is wrong with the file, in words, or nothing."""
    numbers: np.ndarray | None = None

    @classmethod
    def without_packets(
        cls, clock: Clock, size: tuple[int, int], quarter_turns: int = 0, damage: str = ""
    ) -> "VideoIndex":
        """Of a recording that is not one file. It is not stored."""
        return cls(
            np.zeros(0, PACKET), np.arange(clock.frames), clock.edges, *size, quarter_turns, damage, clock.numbers
        )

    @property
    def clock(self) -> Clock:
        return Clock(self.edges, self.numbers)

    @property
    def frames(self) -> int:
        return len(self.packet_of_frame)

    def save(self, path: Path) -> None:
        content = io.BytesIO()
        np.savez(content, **{field.name: getattr(self, field.name) for field in fields(self)[:-1]})
        write_if_possible(path, content.getvalue())

    @classmethod
    def load(cls, path: Path) -> "VideoIndex | None":
        try:
            with np.load(path) as stored:
                arrays = {field.name: stored[field.name] for field in fields(cls)[:-1]}
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None
        return cls(**{name: array if array.ndim else array.item() for name, array in arrays.items()})
