"""Every video as a ribbon, one under another, on one scale of time."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from ...core.clock import format_time
from ...core.ribbons import Shade
from ...core.study.overview import Course, Overview
from ...core.words import counted
from .. import theme
from ..timeline.legend import Legend
from ..widgets import column, label, tooltip

_ROW, _NAMES, _FIGURES = 26, 190, 130


class RibbonPage(QWidget):
    def __init__(self, go_to: Callable[..., object]) -> None:
        super().__init__()
        self.list, self.progress, self._legend = RibbonList(go_to), label(role="hint"), Legend()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.list)
        self.setLayout(column(self.progress, scroller, self._legend, margin=6))

    def show_overview(self, overview: Overview) -> None:
        courses = overview.courses
        seconds, whole = (
            sum(float(np.diff(one.seconds).sum()) for one in courses),
            sum(one.recording.duration for one in courses),
        )
        begun = sum(len(one.kinds) > 0 for one in courses)
        self.progress.setText(
            f"{begun} of {counted(len(courses), 'video')} begun · "
            f"{format_time(seconds)} of {format_time(whole)} labelled without dispute · a click goes to that moment"
            if courses
            else "Add videos, and their labels appear here."
        )
        used = sorted({kind for one in courses for kind in one.kinds.tolist()})
        self._legend.show_shades([Shade(overview.classes[kind].name, overview.classes[kind].colour) for kind in used])
        self.list.show_overview(overview)


class RibbonList(QWidget):
    def __init__(self, go_to: Callable[..., object]) -> None:
        super().__init__()
        self._go_to, self.overview, self._longest = go_to, Overview("", [], []), 1.0
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_overview(self, overview: Overview) -> None:
        self.overview, self._longest = overview, max((one.recording.duration for one in overview.courses), default=1)
        self.setMinimumHeight(_ROW * len(overview.courses))
        self.update()

    def point_of(self, place: int, seconds: float) -> QPointF:
        return QPointF(_NAMES + seconds * self._pixels_per_second, (place + 0.5) * _ROW)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, middle = max(event.rect().top() // _ROW, 0), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for place, one in enumerate(self.overview.courses[first : event.rect().bottom() // _ROW + 1], first):
                top, recording = place * _ROW, one.recording
                painter.setPen(QColor(theme.TEXT))
                name = painter.fontMetrics().elidedText(recording.name, Qt.TextElideMode.ElideMiddle, _NAMES - 10)
                painter.drawText(QRectF(0, top, _NAMES, _ROW), middle, name)
                painter.setPen(QColor(theme.MUTED))
                figures = f"{format_time(recording.duration)} · {int(one.percent_labelled)}%"
                painter.drawText(QRectF(0, top, self.width() - 8, _ROW), middle | Qt.AlignmentFlag.AlignRight, figures)
                painter.fillRect(
                    QRectF(_NAMES, top + 3, recording.duration * self._pixels_per_second, _ROW - 6),
                    QColor(theme.RAISED),
                )
                for (left, right), kind in zip(
                    (one.seconds * self._pixels_per_second).tolist(), one.kinds.tolist(), strict=True
                ):
                    box = QRectF(_NAMES + left, top + 3, max(right - left, 1), _ROW - 6)
                    painter.fillRect(box, QColor(self.overview.classes[kind].colour))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if found := self._at(event.position()):
            self._go_to(found[0].recording, seconds=found[1])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (found := self._at(QPointF(event.pos()))):
            course, seconds = found
            kinds = course.kinds[(course.seconds[:, 0] <= seconds) & (seconds < course.seconds[:, 1])]
            name = self.overview.classes[kinds[0]].name if len(kinds) else "unlabelled or disputed"
            text = f"{course.recording.name} ({course.recording.code})\n{format_time(seconds)}: {name}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    @property
    def _pixels_per_second(self) -> float:
        return max(self.width() - _NAMES - _FIGURES, 1) / self._longest

    def _at(self, position: QPointF) -> tuple[Course, float] | None:
        if not 0 <= (place := int(position.y() // _ROW)) < len(self.overview.courses):
            return None
        course = self.overview.courses[place]
        return course, min(max((position.x() - _NAMES) / self._pixels_per_second, 0), course.recording.duration)
