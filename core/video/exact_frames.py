"""The decoder thread. The newest request wins, and spare time goes to the frames likely to be asked for next."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np

from ..errors import UserError
from ..jobs.progress import Progress
from .file import VideoFile
from .frame_source import Decoded
from .index import VideoIndex
from .picture import Converter

_CACHE_BYTES = 480_000_000
_MOST_FRAMES_KEPT = 600
_NO_FRAME = -1
_AHEAD = 12
_BEHIND_ON_THE_WAY = 4
_SECONDS_OF_REST = 0.15


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    number: int
    pixels: np.ndarray
    """BGRA for exact frames, and BGR for previews."""
    is_exact: bool
    is_damaged: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    number: int
    stride: int = 0
    """Where the next requests will fall: 1 when playing, −1 when stepping back, 4 at 4×, and 0 at rest."""


class _Superseded(Exception):
    pass


class ExactFrames:
    """The callbacks are called on its thread. `opened` comes first."""

    def __init__(
        self,
        video: VideoFile,
        opened: Callable[[VideoIndex], None],
        deliver: Callable[[Picture], None],
        fail: Callable[[Exception], None],
    ) -> None:
        self._video, self._opened, self._deliver, self._fail = video, opened, deliver, fail
        self._frames: dict[int, av.VideoFrame] = {}
        self._capacity = 2 * _AHEAD
        self._request: Request | None = None
        self._current = Request(0)
        self._wake = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="exact frames", daemon=True)
        self._thread.start()

    def has(self, number: int) -> bool:
        return number in self._frames

    def request(self, number: int, stride: int = 0) -> None:
        with self._wake:
            self._request = Request(number, stride)
            self._wake.notify()

    def abandon(self) -> None:
        """Stop decoding, to leave the processor to a drag."""
        self.request(_NO_FRAME)

    def close(self) -> threading.Thread:
        """Returns at once, with the thread that is ending."""
        with self._wake:
            self._closed = True
            self._wake.notify()
        return self._thread

    def _run(self) -> None:
        try:
            with self._video.open(Progress(lambda report: self._stop_if_closed())) as reader:
                self._reader, self._convert = reader, Converter(reader.index, "bgra")
                self._opened(reader.index)
                while self._wait_for_request(None) and not self._closed:
                    self._serve()
        except _Superseded:
            pass
        except Exception as error:
            self._fail(error)
        self._frames.clear()

    def _serve(self) -> None:
        with self._wake:
            request, self._request = self._request, None
        if request is None or request.number == _NO_FRAME:
            return
        self._current = request
        with suppress(_Superseded):
            try:
                if not self.has(request.number):
                    self._decode(request.number, self._likely(request), self._on_the_way)
            except UserError as error:
                self._fail(error)
                return
            self._hand_over(request.number)
            with suppress(UserError):  # reported if that frame is ever asked for
                self._prepare_neighbours(request)

    def _hand_over(self, number: int) -> None:
        self._deliver(Picture(number, self._convert(self._frames[number]), True, number in self._reader.damaged_frames))

    def _likely(self, request: Request) -> range:
        if request.stride > 1:
            return range(request.number, self._reader.index.frames, request.stride)
        behind = self._behind if request.stride < 0 else _BEHIND_ON_THE_WAY
        return range(request.number - behind, self._reader.index.frames)

    @property
    def _behind(self) -> int:
        return self._capacity - _AHEAD - 1

    def _prepare_neighbours(self, request: Request) -> None:
        number, frames = request.number, self._reader.index.frames
        if request.stride >= 0:
            stride = max(request.stride, 1)
            self._fill(range(number, min(number + _AHEAD * stride, frames), stride), self._likely(request))
        if request.stride < 0 or (request.stride == 0 and not self._wait_for_request(_SECONDS_OF_REST)):
            # Going back costs a decode from the keyframe, so it is done rarely and for many frames.
            near = range(max(number - self._behind // 2, 0), number)
            if not all(map(self.has, near)):
                behind = range(max(number - self._behind, 0), number)
                self._fill(behind, behind)

    def _fill(self, numbers: range, likely: range) -> None:
        """Later GOPs first, since going back they are needed sooner."""
        gops = np.searchsorted(self._reader.keyframes, numbers, "right")
        for _, number in sorted(zip(-gops if numbers.stop <= self._current.number else gops, numbers, strict=True)):
            if not self.has(number):
                self._serve_if_cached()
                self._decode(number, likely, self._serve_if_cached)

    def _decode(self, number: int, likely: range, on_the_way: Callable[[], None]) -> None:
        def keep(decoded: Decoded) -> None:
            if decoded[0] in likely:
                self._keep(*decoded)
            on_the_way()

        self._keep(number, self._reader.frame(number, likely, keep))

    def _on_the_way(self) -> None:
        if self._request or self._closed:
            raise _Superseded

    def _serve_if_cached(self) -> None:
        """While frames behind are being prepared, steps through those already kept do not interrupt the work."""
        with self._wake:
            request = self._request
            if request is None and not self._closed:
                return
            if request is None or request.stride >= 0 or not self.has(request.number):
                raise _Superseded
            self._request, self._current = None, request
        self._hand_over(request.number)

    def _keep(self, number: int, frame: av.VideoFrame) -> None:
        if not self._frames:
            self._capacity = min(
                max(_CACHE_BYTES // sum(plane.buffer_size for plane in frame.planes), 2 * _AHEAD), _MOST_FRAMES_KEPT
            )
        self._frames[number] = frame
        if len(self._frames) > self._capacity:
            centre = self._current.number + (_AHEAD - self._behind) / 2
            del self._frames[
                max(self._frames.keys() - {number, self._current.number}, key=lambda kept: abs(kept - centre))
            ]

    def _wait_for_request(self, timeout: float | None) -> bool:
        with self._wake:
            return self._wake.wait_for(lambda: self._request is not None or self._closed, timeout)

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise _Superseded
