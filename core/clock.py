"""Frames and the times at which they are shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_TIME = re.compile(r"(?:(?:(\d{1,6}):)?(\d{1,6}):)?(\d{1,12}(?:[.,]\d*)?|[.,]\d+)\s*(?:s|sec)?", re.ASCII)


@dataclass(frozen=True, slots=True, eq=False)
class Clock:
    """Frame n is on screen from `edges[n]` up to `edges[n + 1]`, in seconds from the first frame."""

    edges: np.ndarray
    numbers: np.ndarray | None = None
    """The frames' own, where they are numbered pictures. People and files use these."""

    @classmethod
    def joined(cls, clocks: "Sequence[Clock]") -> "Clock":
        durations = np.concatenate([np.diff(np.round(clock.edges * 1e6)) for clock in clocks])
        return cls(np.append(0, durations.cumsum()) / 1e6) if len(clocks) > 1 else clocks[0]

    @property
    def frames(self) -> int:
        return len(self.edges) - 1

    @property
    def duration(self) -> float:
        return float(self.edges[-1])

    @property
    def rate(self) -> float:
        """The mean number of frames a second. Never use it to find a frame's time."""
        return self.frames / self.duration

    def time_of(self, frame: int) -> float:
        return float(self.edges[frame])

    def number_of(self, frame: int) -> int:
        """`frames` itself, which ends the last range, has the number after the last."""
        if self.numbers is None:
            return frame
        return int(self.numbers[frame] if frame < self.frames else self.numbers[-1] + 1)

    def frame_numbered(self, number: int) -> int:
        """The first frame that has that number or a later one. It may lie beyond the end."""
        if self.numbers is None:
            return number
        return int(np.searchsorted(self.numbers, number)) + max(number - self.number_of(self.frames), 0)

    def frame_at(self, seconds: float) -> int:
        """The frame on screen at that time."""
        return min(max(int(np.searchsorted(self.edges, seconds + 1e-6, "right")) - 1, 0), self.frames - 1)

    def nearest_boundary(self, seconds: float) -> int:
        """The frame that starts nearest to that time, or `frames` for the video's end."""
        frame = self.frame_at(seconds)
        return frame + int(seconds - self.edges[frame] > self.edges[frame + 1] - seconds)

    def sample(self, per_second: float) -> np.ndarray:
        """The first frame of each tick of that rate. No frame comes twice, so slow videos give fewer."""
        ticks = np.floor(self.edges[:-1] * per_second + 1e-3)
        return np.flatnonzero(np.diff(ticks, prepend=-1))


def format_time(seconds: float, decimals: int = 0) -> str:
    """`2:03`, or `1:02:03.50`."""
    whole, fraction = divmod(round(seconds * 10**decimals), 10**decimals)
    hours, minutes, rest = whole // 3600, whole // 60 % 60, whole % 60
    text = f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
    return f"{text}.{fraction:0{decimals}}" if decimals else text


def parse_time(text: str) -> float | None:
    """Seconds from `12.5`, `12,5`, `2:03` or `1:02:03.5`, and None from anything else."""
    match = _TIME.fullmatch(text.strip())
    if not match:
        return None
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in match.groups("0"))
    return hours * 3600 + minutes * 60 + seconds
