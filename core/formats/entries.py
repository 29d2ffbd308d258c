"""What every label format is read into and written from.

A format's module has `read(document, options)`, which gives `Contents`, or None if the file is in another format.
Its writers take a path and a sequence of `Labelled`.
"""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..clock import Clock
from ..labels import Piece

Units = Literal["frames", "seconds"]


@dataclass(frozen=True, slots=True)
class Moment:
    """A frame, a time or both. Frames count from 0, or are the pictures' own numbers."""

    frame: int | None = None
    seconds: float | None = None
    picture: int | None = None
    """Counts instead of the time, if the recording is a folder of pictures."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One labelled stretch, by names, before it is matched to a project. Text that the file lacks is empty."""

    label: str
    start: Moment
    stop: Moment | None
    """None runs to the next entry."""
    video: str = ""
    lane: str = ""
    rater: str = ""
    note: str = ""
    open_from: int | None = None
    line: int = 0
    is_point: bool = False
    """It lasts one frame."""
    later_videos: tuple[tuple[str, float], ...] = ()
    """Through which its clock runs on, each with the time at which it starts."""

    @property
    def frames(self) -> tuple[int, int]:
        """For writers, whose entries have these and `times`."""
        assert self.stop and self.start.frame is not None and self.stop.frame is not None
        return self.start.frame, self.stop.frame

    @property
    def times(self) -> tuple[float, float]:
        assert self.stop and self.start.seconds is not None and self.stop.seconds is not None
        return self.start.seconds, self.stop.seconds


@dataclass(frozen=True, slots=True)
class Shape:
    """An instrument, or a part of one, in one frame. Pixel centres are at whole numbers."""

    label: str
    instance: int
    """Tells instruments of one name apart."""
    frame: int
    pieces: tuple[Piece, ...]
    size: tuple[int, int] | None = None
    """Of the picture that it was drawn on."""
    video: str = ""


@dataclass(slots=True)
class Contents:
    entries: list[Entry] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """On what cannot be carried over."""
    may_overlap: bool = False
    """Whether the program that wrote it allows that, so that it is no mistake."""
    is_collection: bool = False
    """Whether it is normal for the project to have only some of its videos."""
    observations: tuple[str, ...] = ()
    """The parts of it that can be read on their own."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    units: Units | None = None
    observation: str | None = None


@dataclass(frozen=True, slots=True)
class Labelled:
    """One video with its labels. Entries are sorted by lane and start, and shapes by frame."""

    name: str
    suffix: str
    size: tuple[int, int]
    read_clock: Callable[[], Clock]
    """Those of hundreds of long videos would not fit in memory together."""
    entries: Sequence[Entry] = ()
    shapes: Sequence[Shape] = ()

    @property
    def clock(self) -> Clock:
        return self.read_clock()

    def picture_name(self, frame: int) -> str:
        return f"{self.name}_{frame:06}.png"


@dataclass(frozen=True, slots=True)
class LabelFormat:
    title: str
    suffixes: tuple[str, ...]
    module: str
    writer: str = ""
    file_for: Literal["all", "video", "frame"] = "all"
    holds: Literal["activities", "contours", "pictures"] = "activities"
    keeps: tuple[str, ...] = ()
    ending: str = ""
    """Of a file's name, after its video's."""

    def function(self, name: str) -> Callable[..., Any]:
        """Its module is imported only now, so that it costs the window's start nothing."""
        return pkgutil.resolve_name(f"{__package__}.{self.module}:{name}")
