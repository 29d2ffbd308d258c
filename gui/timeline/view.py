"""The timeline: rows under one time axis, the playhead, and the in and out points."""

from collections.abc import Callable, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsRectItem, QToolTip

from .. import theme
from ..player import Player
from ..widgets import tooltip
from .axis import TimeAxis
from .rows import GUTTER, RIGHT_MARGIN, Row, Scale

_AXIS_HEIGHT = 22
_ROW_GAP = 3
_FEWEST_FRAMES = 12


class TimelineView(pg.GraphicsView):
    range_changed = Signal()
    marks_changed = Signal()

    def __init__(self, player: Player) -> None:
        self.rows: list[Row] = []
        self._player = player
        self._is_built = False  # pyqtgraph resizes the view while it makes it
        super().__init__(background=theme.WINDOW)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.marks: tuple[int, int] | None = None
        """From the in point up to the out point."""
        self._box, self._axis = pg.ViewBox(enableMouse=False, enableMenu=False), TimeAxis()
        self._axis.linkToView(self._box)
        self._marks_item, self._playhead = _band(theme.TEXT, 0.2, z=10), _band("#ffffff", 0.3, z=11)
        for item in (self._box, self._axis, self._marks_item, self._playhead):
            self.scene().addItem(item)
        self._drag: Callable[[QPointF], None] | None = None
        self._dragged_row: Row | None = None
        self._box.sigXRangeChanged.connect(self._rescale)
        player.moved.connect(self._follow)
        self._is_built = True

    @property
    def time_scale(self) -> Scale:
        start, stop = self._box.viewRange()[0]
        return Scale(self._player.clock, start, stop, self.viewport().width() - RIGHT_MARGIN)

    def set_rows(self, rows: Sequence[Row]) -> None:
        if list(rows) == self.rows:
            return
        for row in self.rows:
            self.scene().removeItem(row)
        self.rows, top = list(rows), _AXIS_HEIGHT + 1
        for row in rows:
            self.scene().addItem(row)
            row.setPos(0, top)
            top += row.height + _ROW_GAP
        self.setFixedHeight(top)
        self._rescale()

    def reset(self) -> None:
        """For a new video."""
        clock = self._axis.clock = self._player.clock
        self._box.setLimits(xMin=0, xMax=clock.duration, minXRange=min(_FEWEST_FRAMES / clock.rate, clock.duration))
        self.set_marks(None)
        self.show_range(0, clock.duration)
        self._rescale()

    def show_range(self, start: float, stop: float) -> None:
        self._box.setXRange(start, stop, padding=0)

    def pan(self, seconds: float) -> None:
        self.show_range(self.time_scale.start + seconds, self.time_scale.stop + seconds)

    def zoom(self, factor: float, around: float | None = None) -> None:
        scale, clock = self.time_scale, self._player.clock
        around = clock.time_of(self._player.frame) if around is None else around
        factor = min(factor, (scale.stop - scale.start) * clock.rate / _FEWEST_FRAMES)
        self.show_range(around - (around - scale.start) / factor, around + (scale.stop - around) / factor)

    def set_marks(self, marks: tuple[int, int] | None) -> None:
        self.marks = marks
        self._place_bands()
        self.marks_changed.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._is_built:
            self._rescale()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, scale = event.angleDelta(), self.time_scale
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.pan(-(turn.x() or turn.y()) / scale.pixels_per_second)
        else:
            self.zoom(1.003 ** turn.y(), scale.seconds_at(max(event.position().x(), GUTTER)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x, row, scale = event.position().x(), self._row_at(event.position()), self.time_scale
        if self._drag or event.button() == Qt.MouseButton.RightButton:
            return
        if event.button() == Qt.MouseButton.MiddleButton:
            self._drag = lambda to: self.pan(scale.seconds_at(x) - self.time_scale.seconds_at(to.x()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._drag = lambda to: self._mark_between(scale.frame_at(x), self.time_scale.frame_at(to.x()))
        elif row and x >= GUTTER and row.grips(event.position().y() - row.y()):
            self._drag, self._dragged_row = lambda to: row.slide(to.y() - row.y()), row
        elif row and row.press(x):
            self._drag, self._dragged_row = lambda to: row.drag(to.x()), row
        elif x >= GUTTER:
            self._drag = self._scrub
            self._player.seek(scale.frame_at(x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, row = event.position().x(), self._row_at(event.position())
        if self._drag:
            self._drag(event.position())
        elif row and x >= GUTTER and row.grips(event.position().y() - row.y()):
            self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)
        else:
            self.viewport().setCursor(
                Qt.CursorShape.SizeHorCursor if row and row.can_drag_at(x) else Qt.CursorShape.ArrowCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        row, self._drag, self._dragged_row = self._dragged_row, None, None
        if row:
            row.release(event.position().x())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position())
        if not (row and event.button() == Qt.MouseButton.LeftButton and row.double_click(event.position().x())):
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if row := self._row_at(QPointF(event.pos())):
            row.offer_menu(event.pos().x(), event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row, x = self._row_at(QPointF(event.pos())), event.pos().x()
            text = "" if row is None else row.title if x < GUTTER else row.describe(self.time_scale.frame_at(x))
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def _row_at(self, position: QPointF) -> Row | None:
        return next((row for row in self.rows if 0 <= position.y() - row.y() < row.height + _ROW_GAP), None)

    def _scrub(self, to: QPointF) -> None:
        frame = self.time_scale.frame_at(to.x())
        if frame != self._player.frame:
            self._player.seek(frame, is_drag=True)

    def _mark_between(self, one: int, other: int) -> None:
        self.set_marks((min(one, other), max(one, other) + 1))
        self._player.seek(other, is_drag=True)

    def _follow(self, frame: int) -> None:
        scale, now = self.time_scale, self._player.clock.time_of(frame)
        if frame not in scale.frames or (now >= scale.stop and not self._drag):
            is_ahead = now >= scale.stop
            lead = (scale.stop - scale.start) * (0.02 if self._drag else 0.85)
            self.pan(now - scale.stop + lead if is_ahead else now - scale.start - lead)
        self._place_bands()

    def _rescale(self) -> None:
        scale = self.time_scale
        self._box.setGeometry(QRectF(GUTTER, _AXIS_HEIGHT, max(scale.right - GUTTER, 1), 1))
        self._axis.setGeometry(QRectF(GUTTER, 0, max(scale.right - GUTTER, 1), _AXIS_HEIGHT))
        for row in self.rows:
            row.set_scale(scale)
        self._place_bands()
        self.range_changed.emit()

    def _place_bands(self) -> None:
        scale, frame = self.time_scale, self._player.frame
        for item, span in ((self._playhead, (frame, frame + 1)), (self._marks_item, self.marks or (0, 0))):
            left, right = (scale.x_of(min(edge, scale.clock.frames)) for edge in span)
            item.setVisible(span[0] < span[1] and right >= GUTTER and left <= scale.right)
            left, right = round(max(left, GUTTER)), round(min(right, scale.right))
            item.setRect(left, _AXIS_HEIGHT - 6, max(right - left, 1), self.height())


def _band(colour: str, opacity: float, z: int) -> QGraphicsRectItem:
    item = QGraphicsRectItem()
    item.setPen(QPen(theme.translucent(colour, 1), 1))
    item.setBrush(theme.translucent(colour, opacity))
    item.setZValue(z)
    return item
