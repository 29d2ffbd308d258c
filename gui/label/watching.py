"""Notes what the user has watched, which confirms an open end as the video plays."""

from PySide6.QtCore import QObject, QTimer

from ...core.labels import Track
from ...core.segment_edits import overlapping, watch
from ..session import Session

_MILLISECONDS_BETWEEN_REPAINTS = 150
_MILLISECONDS_BETWEEN_WRITES = 5000
_MILLISECONDS_AFTER_LAST_FRAME = 500


class Watching(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.is_on = session, False
        self._seen: tuple[Track, int, int] | None = None
        self._repaint, self._write, self._rest = (
            QTimer(self, singleShot=True, interval=interval)
            for interval in (
                _MILLISECONDS_BETWEEN_REPAINTS,
                _MILLISECONDS_BETWEEN_WRITES,
                _MILLISECONDS_AFTER_LAST_FRAME,
            )
        )
        self._repaint.timeout.connect(self._show)
        session.player.played.connect(self._on_played)
        for signal in (
            self._write.timeout,
            self._rest.timeout,
            session.leaving_recording,
            session.player.state_changed,
        ):
            signal.connect(self.store)

    def store(self) -> None:
        seen, self._seen = self._seen, None
        if seen:
            self._session.note_watched(*seen)

    def _on_played(self, start: int, stop: int) -> None:
        if not self.is_on:
            return
        track = self._session.track
        if self._seen and (self._seen[0] != track or not self._seen[1] <= start <= self._seen[2]):
            self.store()
        if self._seen:
            self._seen = track, self._seen[1], max(self._seen[2], stop)
        elif any(
            start <= (segment.open_from or -1) < stop for segment in overlapping(self._session.segments, start, stop)
        ):
            self._seen = track, start, stop
            self._write.start()
        else:
            return
        self._rest.start()
        if not self._repaint.isActive():
            self._repaint.start()

    def _show(self) -> None:
        if self._seen and self._seen[0] == self._session.track:
            self._session.preview(watch(self._session.segments, *self._seen[1:]))
