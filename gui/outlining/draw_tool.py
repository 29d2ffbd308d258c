"""Draws a new piece or hole: click for a polygon, or drag for freehand."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core.colours import PALETTE
from ...core.contour_edits import add_hole, add_piece, as_ring, simplified
from ...core.labels import Point
from ..canvas import Tool
from .outlines import Outlines, paint_handles

_CLOSE_PIXELS = 9
_FREEHAND_FROM_PIXELS = 10
_FREEHAND_TOLERANCE_PIXELS = 1.0


class DrawTool(Tool):
    def __init__(self, outlines: Outlines, makes_holes: bool) -> None:
        self._outlines, self._makes_holes = outlines, makes_holes
        self._points: list[Point] = []
        self._stroke: list[Point] = []
        self._cursor: Point | None = None
        self._frame = 0
        outlines.session.player.moved.connect(lambda frame: self.leave() if frame != self._frame else None)
        outlines.session.leaving_recording.connect(self.leave)

    @property
    def hint(self) -> str:
        if self._points:
            return "Enter or the first point closes it · Backspace takes a point back · Esc drops it"
        return (
            f"Click points around the {'hole' if self._makes_holes else 'instrument'}, or drag freehand · Esc to adjust"
        )

    def press(self, point: Point, event: QMouseEvent) -> bool:
        if event.button() == Qt.MouseButton.RightButton:
            return self.take_back()
        if not self._outlines.can_edit:
            return False
        self._frame = self._outlines.session.player.frame
        if len(self._points) >= 3 and self._pixels(point, self._points[0]) < _CLOSE_PIXELS:
            return self.confirm()
        self._stroke = [point]
        return True

    def double_click(self, point: Point, event: QMouseEvent) -> bool:
        return self.confirm() if len(self._points) >= 3 else True

    def move(self, point: Point, is_dragging: bool) -> None:
        self._cursor = point
        if is_dragging and self._stroke:
            self._stroke.append(point)
        self._outlines.canvas.setCursor(Qt.CursorShape.CrossCursor)
        if self._points or self._stroke:
            self._outlines.canvas.update()

    def release(self, point: Point) -> None:
        stroke, self._stroke = self._stroke, []
        if not any(self._pixels(stroke[0], later) > _FREEHAND_FROM_PIXELS for later in stroke):
            self._points += stroke[:1]
            return
        is_whole = not self._points
        self._points += simplified(stroke, _FREEHAND_TOLERANCE_PIXELS / self._outlines.canvas.scale)
        if is_whole and len(self._points) >= 3:
            self.confirm()

    def confirm(self) -> bool:
        if not self._points:
            return False
        ring = as_ring(self._points)
        description, edit = (
            ("Cut hole", partial(add_hole, hole=ring))
            if self._makes_holes
            else ("Draw contour", partial(add_piece, outline=ring))
        )
        self._points = []
        self._outlines.edit(description, self._frame, edit)
        return True

    def cancel(self) -> bool:
        had_points, self._points, self._stroke = bool(self._points), [], []
        return had_points

    def take_back(self) -> bool:
        had_points, self._points = bool(self._points), self._points[:-1]
        self._outlines.canvas.update()
        return had_points

    def delete(self) -> bool:
        self.take_back()
        return True  # one press too many must not delete the activity under the playhead

    def leave(self) -> None:
        """What has been drawn is kept, on the frame that it was drawn on."""
        try:
            if len(self._points) >= 3:
                self.confirm()
        finally:
            self.cancel()

    def paint(self, painter: QPainter) -> None:
        outlines = self._outlines
        if self._points or self._stroke:
            colour = outlines.instruments[outlines.active].colour if outlines.active else PALETTE[0]
            painter.setPen(QPen(QColor(colour), 2))
            painter.drawPolyline(outlines.on_screen((*self._points, *self._stroke, *filter(None, [self._cursor]))))
            paint_handles(painter, outlines.on_screen(tuple(self._points)), colour)
            paint_handles(painter, outlines.on_screen(tuple(self._points[:1])), "#ffffff", 5)

    def _pixels(self, one: Point, other: Point) -> float:
        return math.dist(one, other) * self._outlines.canvas.scale
