"""One track on the timeline: its segments, and dragging their boundaries."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from ...core import segment_edits
from ...core.clock import format_time
from ...core.colours import ink_for
from ...core.labels import Segment, Track
from .. import theme
from ..session import Session
from ..timeline.rows import GUTTER, Row
from ..timeline.view import TimelineView

_GRAB_PIXELS = 5
_DRAG_PIXELS = 2
_NARROWEST_DETAIL = 22


class TrackRow(Row):
    height = 30

    def __init__(
        self, session: Session, view: TimelineView, track: Track, menu_at: Callable[[QPoint, Track | None], None]
    ) -> None:
        """`menu_at` gets the track, if the click was on its title or it is somebody else's."""
        super().__init__()
        self._session, self._view, self._track, self._menu_at = session, view, track, menu_at
        self._grabbed: tuple[int, float, Sequence[Segment]] = (0, 0.0, ())
        self._has_moved = False
        self._shown: object = None

    @property
    def segments(self) -> Sequence[Segment]:
        return self._session.tracks.get(self._track, ())

    def refresh(self, title: str, is_active: bool) -> None:
        """It is painted again only if it would look different."""
        shown = title, is_active, self.segments, self._session.classes
        if shown != self._shown:
            self._shown, self.title, self.is_active = shown, title, is_active
            self.update()

    def paint_strip(self, painter: QPainter) -> None:
        scale, classes = self.time_scale, self._session.classes
        if not self.segments and self.is_active:
            has_classes = len(classes) > 1
            self.paint_advice(
                painter,
                "Play, and press a class's key where its activity starts."
                if has_classes
                else "Choose a template to begin.",
            )
        colours = {key: QColor(one.colour) for key, one in classes.items()}
        shown = segment_edits.overlapping(self.segments, scale.frames.start, scale.frames.stop)
        spans = np.array([(segment.start, segment.stop) for segment in shown], int).reshape(-1, 2)
        for place, left, right in scale.in_view(*spans.T):
            segment = shown[place]
            if right - left < _NARROWEST_DETAIL and not segment.note and segment.open_from is None:
                painter.fillRect(
                    int(left), 0, int(right - left) - (right - left > 3), self.height, colours[segment.label]
                )
                continue
            label, box = classes[segment.label], QRectF(left, 0, right - left - (right - left > 3), self.height)
            name = f"{label.name} ✎ {segment.note.splitlines()[0]}" if segment.note else label.name
            if segment.open_from is not None:
                open_part = QRectF(box)
                open_part.setLeft(min(max(scale.x_of(segment.open_from), left + 2), box.right()))
                box.setRight(open_part.left())
                painter.fillRect(open_part, theme.translucent(label.colour, 0.2))
                painter.fillRect(open_part, QBrush(theme.translucent(label.colour, 0.55), Qt.BrushStyle.BDiagPattern))
                self.paint_name(painter, open_part, f"{label.name} · end still open", theme.PANEL)
            painter.fillRect(box, QColor(label.colour))
            self.paint_name(painter, box, name, label.colour)
            if segment.note:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(ink_for(label.colour)))
                painter.drawPolygon([box.topLeft(), box.topLeft() + QPointF(8, 0), box.topLeft() + QPointF(0, 8)])

    def describe(self, frame: int) -> str:
        segment, clock = segment_edits.segment_at(self.segments, frame), self.time_scale.clock
        if segment is None:
            return "Unlabelled"
        start, stop = clock.time_of(segment.start), clock.time_of(segment.stop)
        lines = [
            self._session.classes[segment.label].name,
            f"{format_time(start, 2)} to {format_time(stop, 2)} ({stop - start:.1f} s)",
            segment.note,
        ]
        if not self._session.may_edit(self._track.rater):
            lines.append(f"Only {self._track.rater} can change this. See Edit ▸ Who is labelling.")
        elif segment.open_from is not None:
            lines.append(
                "Nobody has set this end or watched the hatched part, so training leaves it out.\n"
                "Enter confirms it, and Esc ends it at the playhead."
            )
        return "\n".join(filter(None, lines))

    def can_drag_at(self, x: float) -> bool:
        return self._boundary_near(x) is not None

    def press(self, x: float) -> bool:
        self._session.activate(self._track)
        boundary = self._boundary_near(x)
        if boundary is None:
            return False
        self._session.player.pause()
        self._session.player.seek(boundary)
        self._grabbed, self._has_moved = (boundary, x, self.segments), False
        return True

    def drag(self, x: float) -> None:
        boundary, grabbed_at, segments = self._grabbed
        self._has_moved |= abs(x - grabbed_at) >= _DRAG_PIXELS
        if self._has_moved:
            self._session.preview(
                segment_edits.move_boundary(segments, boundary, self._target(x), self.time_scale.clock.frames)
            )
            self._session.player.seek(self._target(x), is_drag=True)

    def release(self, x: float) -> None:
        if self._has_moved:
            boundary, to, frames = self._grabbed[0], self._target(x), self.time_scale.clock.frames
            self._session.edit_track(
                "Move boundary", lambda segments: segment_edits.move_boundary(segments, boundary, to, frames)
            )

    def double_click(self, x: float) -> bool:
        segment = segment_edits.segment_at(self.segments, self.time_scale.frame_at(x))
        if segment and x >= GUTTER and not self.can_drag_at(x):
            self._view.set_marks((segment.start, segment.stop))
            return True
        return False

    def offer_menu(self, x: float, where: QPoint) -> None:
        self._session.activate(self._track)
        if x >= GUTTER:
            self._session.player.pause()
            self._session.player.seek(self.time_scale.frame_at(x))
        self._menu_at(where, self._track if x < GUTTER or not self._session.may_edit(self._track.rater) else None)

    def _target(self, x: float) -> int:
        (boundary, _, segments), scale = self._grabbed, self.time_scale
        lowest, highest = segment_edits.boundary_limits(segments, boundary, scale.clock.frames)
        return min(max(scale.clock.nearest_boundary(scale.seconds_at(x)), lowest), highest)

    def _boundary_near(self, x: float) -> int | None:
        if not self._session.may_edit(self._track.rater):
            return None
        scale = self.time_scale
        near = segment_edits.overlapping(
            self.segments, scale.frame_at(x - _GRAB_PIXELS) - 1, scale.frame_at(x + _GRAB_PIXELS) + 2
        )
        distance, boundary = min(
            ((abs(scale.x_of(edge) - x), edge) for edge in segment_edits.boundaries(near)), default=(np.inf, 0)
        )
        return boundary if distance <= _GRAB_PIXELS and x >= GUTTER - _GRAB_PIXELS else None
