"""A video as jobs are handed it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import fingerprint
from ..jobs.progress import SILENT, Progress

if TYPE_CHECKING:
    from .reader import VideoReader

VIDEO_SUFFIXES = (
    *(".3gp", ".asf", ".avi", ".dv", ".flv", ".m2t", ".m2ts", ".m2v", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg"),
    *(".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
)


@dataclass(frozen=True, slots=True)
class VideoFile:
    path: Path
    fingerprint: str
    cache_root: Path

    @classmethod
    def at(cls, path: Path, cache_root: Path) -> "VideoFile":
        return cls(path, fingerprint(path), cache_root)

    @property
    def cache(self) -> Path:
        """Named after the content, so that a replaced file can never be served another's frames."""
        return self.cache_root / self.fingerprint

    def open(self, progress: Progress = SILENT) -> "VideoReader":
        from .indexing import cached_index  # here, so that reading a project needs no decoder
        from .reader import VideoReader

        return VideoReader(self.path, cached_index(self.path, self.cache, progress))
