"""What every label format is read into and written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Units = Literal["frames", "seconds"]


@dataclass(frozen=True, slots=True)
class Moment:
    """At least one of the two. Frames are already in EndoLab's convention."""

    frame: int | None = None
    seconds: float | None = None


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


@dataclass(frozen=True, slots=True)
class LabelFormat:
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[Path, str, Units | None], list[Entry] | None]
    """From the file's path and text. None if it is not in this format."""
    write: Callable[[Path, Sequence[Entry]], None] | None = None
