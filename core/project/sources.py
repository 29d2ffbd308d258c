"""Where a recording's frames come from: its files' paths, fingerprints and frame times."""

import base64
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..clock import Clock
from ..errors import UserError
from ..files import relative_path
from ..labels import new_id
from ..numbered_pictures import content_of
from ..video.file import VideoFile
from .database import Row
from .store import Store


class Sources:
    def __init__(self, store: Store) -> None:
        self._store, self._folder = store, store.path.parent

    def of(self, recording: str) -> list[Row]:
        return self._store.rows("SELECT * FROM sources WHERE recording = ? ORDER BY position", recording)

    def all(self) -> list[Row]:
        """Without their frame times."""
        return self._store.rows("SELECT id, recording, position, kind, path, absolute_path, fingerprint FROM sources")

    def add(self, recording: str, position: int, part: VideoFile, clock: Clock) -> None:
        content = {
            "kind": "video" if clock.numbers is None else "pictures",
            "fingerprint": part.fingerprint,
            "durations": _packed(np.diff(np.round(clock.edges * 1e6))),
            "frame_numbers": None if clock.numbers is None else _packed(np.diff(clock.numbers, prepend=0)),
            "rate": part.rate,
        }
        self._store.put("sources", new_id(), recording=recording, position=position, **content, **self.paths(part.path))

    def move(self, source: Row, path: Path) -> None:
        self._store.put("sources", source["id"], **self.paths(path))

    def places(self, source: Row) -> list[Path]:
        return [Path(os.path.normpath(self._folder / source["path"])), Path(source["absolute_path"])]

    def find(self, source: Row) -> Path | None:
        return next(self._holding(source), None)

    def paths(self, path: Path) -> dict[str, str]:
        return {"path": relative_path(path, self._folder), "absolute_path": str(path.parent.resolve() / path.name)}

    def _holding(self, source: Row) -> Iterator[Path]:
        for place in self.places(source):
            with suppress(UserError):  # a folder that has lost its pictures
                if place.exists() and content_of(place) == source["fingerprint"]:
                    yield place


class Times(NamedTuple):
    """One source's, packed."""

    durations: str
    frame_numbers: str | None

    @classmethod
    def of(cls, source: Row) -> "Times":
        return cls(source["durations"], source["frame_numbers"])

    @property
    def clock(self) -> Clock:
        numbers = _unpacked(self.frame_numbers).cumsum() if self.frame_numbers else None
        return Clock(np.append(0, _unpacked(self.durations).cumsum()) / 1e6, numbers)


def _packed(numbers: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(numbers.astype("<i8").tobytes())).decode()


def _unpacked(text: str) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i8")
