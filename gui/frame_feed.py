"""Carries one video's pictures from the decoder threads to the window's thread."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal, SignalInstance

from ..core.video.exact_frames import ExactFrames
from ..core.video.file import VideoFile
from ..core.video.quick_frames import QuickFrames


class FrameFeed(QObject):
    exact = Signal(object)
    stand_in = Signal(int, object)
    thumbnail = Signal(int, object)
    failed = Signal(object)

    _arrived = Signal(object, object)

    def __init__(self, video: VideoFile, parent: QObject) -> None:
        super().__init__(parent)
        self._is_closed = False
        self._arrived.connect(self._pass_on)
        self.quick_frames = QuickFrames(video, self._relay(self.stand_in), self._relay(self.thumbnail))
        self.exact_frames = ExactFrames(
            video, self.quick_frames.start, self._relay(self.exact), self._relay(self.failed)
        )

    def close(self) -> list[threading.Thread]:
        """Pictures that are already on their way are dropped. Returns the threads that are ending."""
        self._is_closed = True
        return [self.exact_frames.close(), self.quick_frames.close()]

    def _relay(self, signal: SignalInstance) -> Callable[..., None]:
        return lambda *values: self._arrived.emit(signal, values)

    def _pass_on(self, signal: SignalInstance, values: tuple) -> None:
        if not self._is_closed:
            signal.emit(*values)
