"""The playhead. It never waits for a decoder: it asks, and shows what arrives if that is still wanted."""

import threading
import time
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..core.clock import Clock
from ..core.video.file import VideoFile

if TYPE_CHECKING:
    from ..core.video.exact_frames import Picture
    from .frame_feed import FrameFeed

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_PICTURES_PER_SECOND = 30
_MILLISECONDS_OF_REST = 60
_SECONDS_TO_CATCH_UP = 0.25


class Player(QObject):
    moved = Signal(int)
    shown = Signal()
    state_changed = Signal()
    played = Signal(int, int)
    """Frames `start` up to `stop` have been seen, going forward."""
    thumbnail = Signal(int, object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.clock = Clock(np.array([0.0, 1.0]))
        self.frame = 0
        """What an edit applies to: the frame on screen, or the one that a preview stands in for."""
        self.picture: Picture | None = None
        self.has_failed = False
        self.speed = 1.0
        self.direction = 0
        self.loop = range(0)
        """Playing forward from within these frames goes round in them."""
        self.feed: FrameFeed | None = None
        self._target = 0
        self._awaited: int | None = None
        self._origin = (0.0, 0.0)
        self._ending: list[threading.Thread] = []
        self._ticker = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self._rest = QTimer(self, singleShot=True, interval=_MILLISECONDS_OF_REST)
        self._rest.timeout.connect(lambda: self._request(self._target))

    @property
    def is_exact(self) -> bool:
        return self.picture is not None and self.picture.is_exact and self.picture.number == self.frame

    def open(self, video: VideoFile | None, clock: Clock, frame: int = 0) -> None:
        """With no video, the playhead still moves over the labels."""
        self.close()
        self.clock, self.has_failed, self.loop = clock, False, range(0)
        if video:
            from .frame_feed import FrameFeed  # the window starts sooner without the decoder

            self.feed = FrameFeed(video, self)
            self.feed.exact.connect(self._on_exact)
            self.feed.stand_in.connect(self._on_stand_in)
            self.feed.thumbnail.connect(self.thumbnail)
            self.feed.failed.connect(self._on_failure)
        self.seek(frame)
        self.shown.emit()

    def close(self, wait: bool = False) -> None:
        self._stop()
        self._rest.stop()
        if self.feed:
            self._ending = [thread for thread in (*self._ending, *self.feed.close()) if thread.is_alive()]
        self.feed, self.picture = None, None
        for thread in self._ending if wait else ():
            thread.join()

    def seek(self, frame: int, is_drag: bool = False) -> None:
        """During a drag, a preview shows at once and the exact frame follows when the hand rests."""
        self._target = min(max(frame, 0), self.clock.frames - 1)
        self._move_to(self._target)
        self._restart_clock()
        if not self.feed:
            return
        is_ready = self.feed.exact_frames.has(self._target)
        if not is_ready:
            self.feed.quick_frames.request(self._target)
        if is_drag and not is_ready:
            self.feed.exact_frames.abandon()
            self._awaited = None
            self._rest.start()
        else:
            self._request(self._target)

    def step(self, frames: int) -> None:
        self._stop()
        self._target = min(max(self._target + frames, 0), self.clock.frames - 1)
        if self.feed and self.picture:
            self._request(self._target, stride=1 if frames > 0 else -1)
        else:
            self.seek(self._target)

    def skip(self, seconds: float) -> None:
        frame = self.clock.frame_at(self.clock.time_of(self._target) + seconds)
        self.seek(frame if frame != self._target else frame + int(np.sign(seconds)))

    def play(self, direction: int = 1) -> None:
        if not self.feed:
            return
        if direction > 0 and self.frame == self.clock.frames - 1 and self.frame not in self.loop:
            self.seek(0)
        self.direction, self._target = direction, self.frame
        self._restart_clock()
        self.state_changed.emit()
        self._tick()

    def pause(self) -> None:
        if self.direction:
            self._stop()
            self._request(self._target)

    def toggle(self) -> None:
        self.pause() if self.direction else self.play()

    def shuttle(self, direction: int) -> None:
        """J and L: play that way, and faster with each further press."""
        self.set_speed(min(self.speed * 2, SPEEDS[-1]) if self.direction == direction else min(self.speed, 1.0))
        self.play(direction)

    def set_speed(self, speed: float) -> None:
        self.speed = min(max(speed, SPEEDS[0]), SPEEDS[-1])
        self._restart_clock()
        self.state_changed.emit()

    def _stop(self) -> None:
        self._ticker.stop()
        if self.direction:
            self.direction, self._target = 0, self.frame
            self.state_changed.emit()

    def _request(self, frame: int, stride: int = 0) -> None:
        self._rest.stop()
        if self.feed:
            self._awaited = frame
            self.feed.exact_frames.request(frame, stride)

    def _restart_clock(self) -> None:
        self._origin = time.perf_counter(), self.clock.time_of(self.frame)

    def _video_time(self) -> float:
        started, seconds = self._origin
        return seconds + (time.perf_counter() - started) * self.speed * self.direction

    def _tick(self) -> None:
        if not self.feed or not self.direction:
            return
        is_looping = self.direction > 0 and self.frame in self.loop and len(self.loop) > 1
        last = self.loop[-1] if is_looping else self.clock.frames - 1 if self.direction > 0 else 0
        if self.frame == last:
            self.seek(self.loop[0]) if is_looping else self.pause()
            return
        now, is_fast = self._video_time(), self.speed > 1
        stride = max(round(self.speed * self.clock.rate / _PICTURES_PER_SECOND), 1) if is_fast else 1
        due = min(self.clock.frame_at(now), last) if is_looping else self.clock.frame_at(now)
        due -= 0 if due == last else due % stride
        lag = abs(self.clock.time_of(due) - self.clock.time_of(self.frame))
        if (due - self.frame) * self.direction > 0 and not self._rest.isActive():
            if self._awaited is None:
                # After a hiccup, hurrying through the missed frames is better than dropping them.
                catches_up = not is_fast and lag < _SECONDS_TO_CATCH_UP
                self._request(self.frame + self.direction if catches_up else due, stride * self.direction)
            elif is_fast and lag > 2 * stride / self.clock.rate:
                self.feed.quick_frames.request(due)
        next_edge = self.clock.time_of(min(self.clock.frame_at(now) + (self.direction > 0), self.clock.frames))
        wait = 0.008 if is_fast else min(abs(next_edge - now) / self.speed, 0.05)
        self._ticker.start(max(round(wait * 1000 + 0.5), 1))

    def _on_exact(self, picture: "Picture") -> None:
        was_awaited = picture.number == self._awaited
        if was_awaited:
            self._awaited = None
        if self.direction:
            if was_awaited and picture.number == self.frame:  # the end of a seek, from which the clock starts
                self._show(picture)
                self._restart_clock()
            elif was_awaited and (picture.number - self.frame) * self.direction > 0:
                self._advance_to(picture)
            self._tick()
        elif min(self.frame, self._target) <= picture.number <= max(self.frame, self._target):
            self._advance_to(picture)

    def _on_stand_in(self, wanted: int, picture: "Picture") -> None:
        if self.direction and wanted != self.frame:
            is_due = (self._video_time() - self.clock.time_of(picture.number)) * self.direction >= 0
            if is_due and (picture.number - self.frame) * self.direction > 0:
                self._advance_to(picture)
        elif not self.is_exact:
            self._show(picture)

    def _on_failure(self, error: Exception) -> None:
        self._stop()
        self._awaited, self.picture, self.has_failed = None, None, True
        self._move_to(self._target)
        self.shown.emit()
        self.failed.emit(error)

    def _advance_to(self, picture: "Picture") -> None:
        before, self.picture = self.frame, picture
        self._move_to(picture.number)
        if self.direction:
            self._target = picture.number
        self.shown.emit()
        if picture.number > before:
            self.played.emit(before, picture.number + 1)

    def _show(self, picture: "Picture") -> None:
        self.picture = picture
        self.shown.emit()

    def _move_to(self, frame: int) -> None:
        self.frame = frame
        self.moved.emit(frame)
