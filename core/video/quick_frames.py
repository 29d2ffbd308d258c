"""A second thread, for pictures that need not be exact: stand-ins during a drag, and thumbnails."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import lru_cache

from ..errors import UserError
from .exact_frames import Picture
from .file import VideoFile
from .index import VideoIndex
from .previews import Previews, preview_converter, preview_frames

_KEYFRAMES_KEPT = 64
"""A drag passes many places that have one keyframe, and in 4K each takes 30 ms to decode."""


class QuickFrames:
    """Answers, on its own thread, with the stored preview near a frame, or else the nearest keyframe."""

    def __init__(
        self,
        video: VideoFile,
        deliver: Callable[[int, Picture], None],
        deliver_thumbnail: Callable[[int, Picture], None],
    ) -> None:
        self._video, self._deliver, self._deliver_thumbnail = video, deliver, deliver_thumbnail
        self._stand_in: int | None = None
        self._thumbnails: list[int] = []
        self._wake = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="quick frames", daemon=True)

    def start(self, index: VideoIndex) -> None:
        self._index = index
        self._thread.start()

    def request(self, number: int) -> None:
        with self._wake:
            self._stand_in = number
            self._wake.notify()

    def request_thumbnails(self, numbers: Sequence[int]) -> None:
        with self._wake:
            self._thumbnails = list(numbers)
            self._wake.notify()

    def close(self) -> threading.Thread:
        with self._wake:
            self._closed = True
            self._wake.notify()
        return self._thread

    def _run(self) -> None:
        # Whatever fails here fails for the exact frame too, and is reported from there.
        with (
            suppress(UserError, OSError),
            self._video.open(index=self._index) as reader,
            closing(Previews(self._video)) as previews,
        ):
            convert, spacing = (
                preview_converter(reader.index),
                reader.index.frames // len(preview_frames(reader.index.clock)),
            )
            decoded = lru_cache(_KEYFRAMES_KEPT)(lambda keyframe: convert(reader.keyframe(keyframe)))
            while task := self._next():
                number, deliver = task
                keyframe = reader.nearest_keyframe(number)
                with suppress(UserError):
                    found = previews.nearest(number, max(abs(keyframe - number), spacing))
                    deliver(number, Picture(*(found or (keyframe, decoded(keyframe))), is_exact=False))

    def _next(self) -> tuple[int, Callable[[int, Picture], None]] | None:
        with self._wake:
            self._wake.wait_for(lambda: self._closed or self._stand_in is not None or self._thumbnails)
            if self._closed:
                return None
            if self._stand_in is None:
                return self._thumbnails.pop(0), self._deliver_thumbnail
            number, self._stand_in = self._stand_in, None
            return number, self._deliver
