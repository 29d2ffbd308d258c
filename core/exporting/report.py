"""What an export is told, and what it says back."""

from dataclasses import dataclass, field
from pathlib import Path

from ..formats.entries import LabelFormat
from ..words import counted

PICTURE_FORMATS = {
    "clips": LabelFormat("A clip of each segment", (".mp4",), "clips", file_for="frame", holds="pictures"),
    "frames": LabelFormat("Frames, by class", (".png",), "frames", file_for="frame", holds="pictures"),
    "video": LabelFormat("Video with its labels", (".mp4",), "video", file_for="video", holds="pictures"),
}


@dataclass(frozen=True, slots=True)
class ExportOptions:
    lane: str | None = None
    codes: bool = False
    """Whether codes stand for the videos' names."""
    pictures: bool = False
    """Whether contours come with their frames, both cropped to the endoscope's region."""
    per_second: float = 1.0
    """How many frames to take, for frames by class."""


@dataclass(slots=True)
class Exported:
    path: Path
    segments: int = 0
    open_ends: int = 0
    contours: int = 0
    pictures: dict[str, int] = field(default_factory=dict)
    """How many of each kind of file."""
    notes: list[str] = field(default_factory=list)

    def summary(self) -> str:
        counts = {"segment": self.segments, "contour": self.contours, **self.pictures}
        written = " and ".join(counted(count, noun) for noun, count in counts.items() if count) or "0 segments"
        still_open = [f"It has {counted(self.open_ends, 'open end')}, marked in open_from_frame."] * bool(
            self.open_ends
        )
        return " ".join([f"Wrote {written} to {self.path}.", *still_open, *self.notes])
