"""The whole video in one thin strip, with a frame around the part that the timeline shows."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from .. import theme
from ..session import Session
from .rows import GUTTER, Scale
from .view import TimelineView

_STRIP = QRectF(0, 6, 0, 8)


class Overview(QWidget):
    def __init__(self, session: Session, view: TimelineView) -> None:
        super().__init__(toolTip="The whole video. Drag to move the timeline along it.")
        self._session, self._view = session, view
        self._colours: QPixmap | None = None
        self.setFixedHeight(19)
        view.range_changed.connect(self.update)
        session.player.moved.connect(lambda: self.update())
        for signal in (session.tracks_changed, session.recording_changed):
            signal.connect(self._forget)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, shown = self._whole, self._view.time_scale
        strip = QRectF(GUTTER, _STRIP.top(), whole.right - GUTTER, _STRIP.height())
        if self._colours is None or self._colours.width() != int(strip.width()):
            self._colours = self._paint_colours(whole)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(self.rect().adjusted(9, 2, 0, 0), Qt.AlignmentFlag.AlignVCenter, "Whole video")
            painter.drawPixmap(strip.toRect(), self._colours)
            painter.fillRect(QRectF(whole.x_of(self._session.player.frame), 3, 1.5, 14), QColor("white"))
            left, right = (GUTTER + seconds * whole.pixels_per_second for seconds in (shown.start, shown.stop))
            painter.setPen(QColor(theme.ACCENT))
            painter.drawRoundedRect(QRectF(left - 1, 3, max(right - left, 3) + 1, 13), 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shown = self._view.time_scale
        self._view.pan(self._whole.seconds_at(event.position().x()) - (shown.start + shown.stop) / 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @property
    def _whole(self) -> Scale:
        clock = self._session.player.clock
        return Scale(clock, 0, clock.duration, self._view.time_scale.right)

    def _forget(self) -> None:
        self._colours = None
        self.update()

    def _paint_colours(self, whole: Scale) -> QPixmap:
        session = self._session
        pixmap = QPixmap(max(int(whole.right - GUTTER), 1), 1)
        pixmap.fill(QColor(theme.RAISED))
        segments = session.segments or next((segments for segments in session.tracks.values() if segments), ())
        spans = np.array([(segment.start, segment.confirmed_stop) for segment in segments], int).reshape(-1, 2)
        colours = {key: QColor(one.colour) for key, one in session.classes.items()}
        with QPainter(pixmap) as painter:
            for place, left, right in whole.in_view(*spans.T):
                painter.fillRect(int(left) - GUTTER, 0, int(right - left), 1, colours[segments[place].label])
        return pixmap
