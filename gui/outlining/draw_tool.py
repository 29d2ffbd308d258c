"""Draws a new piece or hole: click for a polygon, or drag for freehand."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core.contour_edits import add_hole, add_piece, as_ring, simplified
from ...core.errors import UserError
from ...core.labels import Point
from ..tool import Tool
from .outlines import Outlines
from .painting import on_screen, paint_handles

_CLOSE_PIXELS = 9
_FREEHAND_FROM_PIXELS = 10
_FREEHAND_TOLERANCE_PIXELS = 1.0


class DrawTool(Tool):
    _advice = "Click points around the {}, or drag freehand · Esc to adjust"

    def __init__(self, outlines: Outlines, makes_holes: bool) -> None:
        self._outlines, self._makes_holes = outlines, makes_holes
        self._legs: list[list[Point]] = []
        """What each click or drag added."""
        self._stroke: list[Point] = []
        self._cursor: Point | None = None
        self._frame = 0
        outlines.session.player.moved.connect(lambda frame: self.leave() if frame != self._frame else None)
        outlines.session.leaving_recording.connect(self.leave)

    @property
    def hint(self) -> str:
        if self._legs:
            return "Enter or the first point closes it · Backspace takes a point back · Esc drops it"
        return self._advice.format("hole" if self._makes_holes else "instrument")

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
        if self._legs or self._stroke:
            self._outlines.canvas.update()

    def release(self, point: Point) -> None:
        stroke, self._stroke = self._stroke, []
        if any(self._pixels(stroke[0], later) > _FREEHAND_FROM_PIXELS for later in stroke):
            self._legs.append(self._traced(stroke))
            if len(self._legs) == 1 and len(self._points) >= 3:
                self.confirm()
        elif stroke:
            self._legs.append(self._leg(self._points[-1] if self._legs else None, stroke[0]))

    def confirm(self) -> bool:
        if not (points := self._points):
            return False
        is_on_screen = self._outlines.session.player.frame == self._frame
        ring = as_ring(points + (self._closing(points[-1], points[0]) if is_on_screen else []))
        description, edit = (
            ("Cut hole", partial(add_hole, hole=ring))
            if self._makes_holes
            else ("Draw contour", partial(add_piece, outline=ring))
        )
        legs, self._legs = self._legs, []
        try:
            self._outlines.edit(description, self._frame, edit, starts_afresh=not self._makes_holes)
        except UserError:
            self._legs = legs  # to try again, or to mend
            raise
        return True

    def cancel(self) -> bool:
        had_points, self._legs, self._stroke = bool(self._legs), [], []
        return had_points

    def take_back(self) -> bool:
        had_points, self._legs = bool(self._legs), self._legs[:-1]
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
        view, colour, points = self._outlines.canvas.view, self._outlines.colour, self._points
        ahead = self._stroke or (self._leg(points[-1], self._cursor) if points and self._cursor else [])
        painter.setPen(QPen(QColor(colour), 2))
        painter.drawPolyline(on_screen(view, points + ahead))
        paint_handles(painter, on_screen(view, (leg[-1] for leg in self._legs)), colour)
        paint_handles(painter, on_screen(view, points[:1]), "#ffffff", 5)

    @property
    def _points(self) -> list[Point]:
        return [point for leg in self._legs for point in leg]

    def _leg(self, start: Point | None, stop: Point) -> list[Point]:
        """The points that a click adds."""
        return [stop]

    def _traced(self, stroke: list[Point]) -> list[Point]:
        """The points that a drag adds."""
        return simplified(stroke, _FREEHAND_TOLERANCE_PIXELS / self._outlines.canvas.scale)

    def _closing(self, last: Point, first: Point) -> list[Point]:
        return []

    def _pixels(self, one: Point, other: Point) -> float:
        return math.dist(one, other) * self._outlines.canvas.scale
