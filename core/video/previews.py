"""Small pictures spread through a video, kept in its cache, so that a drag or a thumbnail needs no decoder."""

import sqlite3
from contextlib import closing, suppress
from itertools import chain, islice

import cv2
import numpy as np

from ..clock import Clock
from ..errors import UserError, cause_of
from ..jobs.progress import SILENT, Progress
from .file import VideoFile
from .index import VideoIndex
from .picture import Converter

_WIDTH = 480
_MOST_PER_SECOND = 5
_MOST_PICTURES = 7200
_PICTURES_AT_ONCE = 24


def preview_converter(index: VideoIndex) -> Converter:
    scale = min(_WIDTH / max(index.width, index.height), 1)
    return Converter(index, "bgr24", (max(round(index.width * scale), 2), max(round(index.height * scale), 2)))


def preview_frames(clock: Clock) -> np.ndarray:
    return clock.sample(min(_MOST_PER_SECOND, _MOST_PICTURES / clock.duration))


class Previews:
    """For one thread. A cache that cannot be read is an empty one."""

    def __init__(self, video: VideoFile) -> None:
        self._path = video.cache / "previews-1.sqlite"
        self._connection: sqlite3.Connection | None = None

    def frames(self) -> set[int]:
        return {frame for (frame,) in self._read("SELECT frame FROM previews")}

    def nearest(self, number: int, within: int) -> tuple[int, np.ndarray] | None:
        """A frame's number and its picture, in BGR."""
        nearest = "SELECT frame FROM previews WHERE frame BETWEEN ? AND ? ORDER BY abs(frame - ?) LIMIT 1"
        for frame, jpeg in self._read(
            f"SELECT frame, jpeg FROM previews WHERE frame = ({nearest})", number - within, number + within, number
        ):
            picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
            return None if picture is None else (frame, picture)
        return None

    def add(self, pictures: list[tuple[int, np.ndarray]]) -> None:
        rows = [
            (frame, cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes())
            for frame, picture in pictures
        ]
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path)) as connection, connection:
                connection.execute("PRAGMA synchronous = OFF")  # readers wait while this writes
                connection.execute("CREATE TABLE IF NOT EXISTS previews (frame INTEGER PRIMARY KEY, jpeg BLOB)")
                connection.executemany("INSERT OR IGNORE INTO previews VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise UserError(f"Cannot write {self._path}: {cause_of(error)}.") from error

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def discard(self) -> None:
        self.close()
        with suppress(OSError):
            self._path.unlink()

    def _read(self, query: str, *values: int) -> list[tuple]:
        try:
            self._connection = self._connection or sqlite3.connect(
                f"{self._path.absolute().as_uri()}?mode=rw", timeout=0.2, uri=True
            )
            return self._connection.execute(query, values).fetchall()
        except sqlite3.OperationalError:  # not there yet, or busy
            return []
        except sqlite3.DatabaseError:
            self.discard()
            return []


def previews_are_complete(video: VideoFile, clock: Clock) -> bool:
    with closing(Previews(video)) as previews:
        return previews.frames().issuperset(preview_frames(clock).tolist())


def build_previews(video: VideoFile, progress: Progress = SILENT) -> None:
    """Keyframes come first and far apart, to cover the whole video within seconds. It resumes where it stopped."""
    with video.open() as reader, closing(Previews(video)) as previews:
        video.trim_cache()  # this job is killed when the user moves on, and then never reaches its end
        convert, wanted, stored = (
            preview_converter(reader.index),
            preview_frames(reader.index.clock).tolist(),
            previews.frames(),
        )
        keyframes = reader.keyframes.tolist() if len(reader.keyframes) < len(wanted) else []
        spread = [frame for frame in dict.fromkeys(keyframes[::16] + keyframes[::4] + keyframes) if frame not in stored]
        rest = sorted(set(wanted) - stored - set(spread))
        decoded = chain(((frame, reader.keyframe(frame)) for frame in spread), reader.frames(rest))
        pictures, done = ((number, convert(frame)) for number, frame in decoded), 0
        while batch := list(islice(pictures, _PICTURES_AT_ONCE)):
            previews.add(batch)
            done += len(batch)
            progress(done / (len(spread) + len(rest)), "Preparing previews")
    video.trim_cache()
