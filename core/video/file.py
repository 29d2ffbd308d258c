"""A recording as jobs are handed it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..cache import Cache, note_use
from ..jobs.progress import SILENT, Progress
from ..numbered_pictures import content_of

if TYPE_CHECKING:
    from .frame_source import FrameSource
    from .index import VideoIndex

VIDEO_SUFFIXES = (
    *(".3gp", ".asf", ".avi", ".dv", ".flv", ".m2t", ".m2ts", ".m2v", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg"),
    *(".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
)


@dataclass(frozen=True, slots=True)
class VideoFile:
    path: Path
    """Of a file, the first of several, or a folder of pictures."""
    fingerprint: str
    cache_root: Path
    parts: tuple["VideoFile", ...] = ()
    """All of them, if there are several."""
    rate: float = 1.0
    """For pictures: how many of their numbers make a second."""
    cache_limit: int | None = None
    """A work folder that the user names has none."""

    @classmethod
    def at(cls, path: Path, cache_root: Path, rate: float = 1.0) -> "VideoFile":
        return cls(path, content_of(path), cache_root, rate=rate)

    @classmethod
    def joined(cls, parts: Sequence["VideoFile"]) -> "VideoFile":
        content = joint_fingerprint([part.fingerprint for part in parts])
        return replace(parts[0], fingerprint=content, parts=tuple(parts)) if len(parts) > 1 else parts[0]

    @property
    def cache(self) -> Path:
        """Named after the content, so that a replaced file can never be served another's frames."""
        return self.cache_root / (self.fingerprint if self.rate == 1 else f"{self.fingerprint}-{self.rate:g}")

    def cache_for(self, kind: str, *recipe: object) -> Path:
        """The folder for what is made from it in that way."""
        return self.cache / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}"

    def trim_cache(self) -> None:
        """Whatever has added to the cache calls this."""
        if self.cache_limit:
            Cache(self.cache_root, self.cache_limit).trim()

    def open(self, progress: Progress = SILENT, index: "VideoIndex | None" = None) -> "FrameSource":
        """`index` is that of another reader of it, if there is one."""
        # Imported here, so that reading a project needs no decoder.
        from .indexing import cached_index
        from .joined import JoinedReader
        from .picture_reader import PictureReader
        from .reader import VideoReader

        note_use(self.cache)
        if self.parts:
            return JoinedReader(self.parts, progress)
        if self.path.is_dir():
            return PictureReader(self.path, self.rate)
        return VideoReader(self.path, index or cached_index(self.path, self.cache, progress))


def joint_fingerprint(parts: Sequence[str]) -> str:
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:32] if len(parts) > 1 else parts[0]
