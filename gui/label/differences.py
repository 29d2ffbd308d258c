"""Where the raters differ: a row on the timeline, and settling each difference with one key."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from ...core.labels import CONSENSUS, LabelClass, Segment, Track
from ...core.segment_edits import paint
from ...core.study.differences import Difference, Tracks, updated
from ...core.words import counted
from .. import theme
from ..actions import Actions, Command
from ..chips import Chip
from ..session import Session
from ..timeline.rows import GUTTER, Row
from ..timeline.view import TimelineView


class Differences(Row):
    """Those of the active lane. While one is marked, a class's key goes to the consensus, and on to the next."""

    title = "Differences"
    height = 18

    def __init__(self, session: Session, actions: Actions, view: TimelineView) -> None:
        super().__init__()
        self._session, self._view = session, view
        self.all: list[Difference] = []
        self.has_raters = False
        self._tracks: Tracks = {}
        self._span: tuple[int, int] | None = None
        self._finished_at: int | None = None
        actions.add(
            "Activities",
            Command("next_difference", "Settle the next difference between raters", self.go_to_next, ("Shift+D",)),
        )
        session.tracks_changed.connect(self._find)
        session.recording_changed.connect(self._find)
        session.player.moved.connect(self._on_move)

    @property
    def current(self) -> Difference | None:
        span = self._span if self._span == self._view.marks else None
        return next((one for one in self.all if (one.start, one.stop) == span), None) if span else None

    def go_to_next(self) -> None:
        """After the last, it goes round to the first."""
        here, left = self._session.player.frame, [one for one in self.all if one.settled_as is None]
        if one := min(left, key=lambda one: (one.stop <= here or one == self.current, one.start), default=None):
            self._take_up(one)
            return
        self._view.set_marks(None)
        self._session.hinted.emit(
            "Every difference in this lane is settled."
            if self.has_raters
            else "Only one rater's labels show in this lane."
        )

    def settle(self, label: LabelClass) -> bool:
        """Says whether there was a difference in hand."""
        if self._finished_at == self._session.player.frame and self._view.marks is None:
            self._session.hinted.emit("Every difference is settled. Move the playhead to label again.")
            return True  # one key too many must not start an activity
        if (one := self.current) is None:
            return False
        track = Track(self._session.video.id, self._session.track.lane, CONSENSUS)
        self._session.project.segments.change(
            track, f"Settle as {label.name}", lambda segments: paint(segments, [Segment(one.start, one.stop, label.id)])
        )
        self.go_to_next()
        self._finished_at = None if self.current else self._session.player.frame
        return True

    def chip(self) -> Chip | None:
        one = self.current
        return Chip(f"{self._views_on(one)} · a class's key settles it", theme.WARNING) if one else None

    def paint_strip(self, painter: QPainter) -> None:
        waiting, settled = QColor(theme.WARNING), QColor(theme.FAINT)
        if not self.all:
            self.paint_advice(painter, "The raters agree wherever both have labelled.")
        for place, left, right in self.time_scale.in_view(
            *np.array([(one.start, one.stop) for one in self.all], int).reshape(-1, 2).T
        ):
            colour = waiting if self.all[place].settled_as is None else settled
            painter.fillRect(int(left), 2, int(max(right - left - 1, 2)), self.height - 4, colour)

    def press(self, x: float) -> bool:
        if x >= GUTTER and (one := self._at(self.time_scale.frame_at(x))):
            self._take_up(one)
            return True
        return False

    def describe(self, frame: int) -> str:
        return self._views_on(one) if (one := self._at(frame)) else ""

    def _at(self, frame: int) -> Difference | None:
        return next((one for one in self.all if one.start <= frame < one.stop), None)

    def _views_on(self, one: Difference) -> str:
        labels = ((rater, self._session.classes[label]) for rater, label in one.labels.items())
        return " · ".join(f"{rater}: {label.name}{f' ({label.key})' * bool(label.key)}" for rater, label in labels)

    def _take_up(self, one: Difference) -> None:
        self._span, player = (one.start, one.stop), self._session.player
        player.pause()
        self._view.set_marks((one.start, one.stop))
        player.seek(one.start)
        left = counted(sum(other.settled_as is None for other in self.all), "difference")
        self._session.hinted.emit(f"{left} to go. A class's key settles this one, Shift+D skips it, and Esc stops.")

    def _on_move(self, frame: int) -> None:
        self._finished_at = self._finished_at if frame == self._finished_at else None

    def _find(self) -> None:
        session = self._session
        tracks = {track: own for track, own in session.tracks.items() if track.lane == session.track.lane and own}
        self.has_raters = sum(track.rater != CONSENSUS for track in tracks) > 1
        found = updated(self.all, self._tracks, tracks) if self.has_raters else []
        self._tracks = tracks if self.has_raters else {}
        if found is not self.all:
            self.all = found
            self.update()
