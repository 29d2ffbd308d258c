"""Paints onto the active instrument's contour, or rubs out of whichever it is put on."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from ...core.brushing import brushed, gap_to
from ...core.labels import Contour, Point
from .. import theme
from ..tool import Tool
from .outlines import Outlines
from .painting import on_screen

_RADII = (2, 3, 5, 8, 12, 18, 27, 40, 60)
"""On the screen, so that zooming in gives a finer brush."""


class BrushTool(Tool):
    def __init__(self, outlines: Outlines, erases: bool) -> None:
        self._outlines, self._erases = outlines, erases
        self._size = _RADII.index(12)
        self._stroke: list[Point] = []
        self._cursor: Point | None = None
        self._frame = 0
        outlines.session.player.moved.connect(lambda frame: self._end_stroke() if frame != self._frame else None)
        outlines.session.leaving_recording.connect(self._end_stroke)

    @property
    def hint(self) -> str:
        return f"Drag to {'rub out' if self._erases else 'paint'} · Shift+wheel, {{ or }} changes the size"

    def resize(self, steps: int) -> bool:
        self._size = min(max(self._size + steps, 0), len(_RADII) - 1)
        self._outlines.canvas.update()
        return True

    def press(self, point: Point, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton or not self._outlines.can_edit:
            return False
        self._stroke, self._frame = [point], self._outlines.session.player.frame
        return True

    def move(self, point: Point, is_dragging: bool) -> None:
        self._cursor = point
        if is_dragging and self._stroke:
            self._stroke.append(point)
        self._outlines.canvas.setCursor(Qt.CursorShape.CrossCursor)
        self._outlines.canvas.update()

    def release(self, point: Point) -> None:
        stroke, self._stroke = self._stroke, []
        outlines, session = self._outlines, self._outlines.session
        radius = _RADII[self._size] / outlines.canvas.scale
        touched = self._touched(stroke, radius) if stroke else None
        if stroke and (touched or not self._erases):
            size = session.video.width, session.video.height
            edit = partial(brushed, stroke=[*stroke, point], radius=radius, size=size, erases=self._erases)
            outlines.edit("Rub out" if self._erases else "Paint", self._frame, edit, touched)
            outlines.choose(touched.instrument if touched else outlines.active)

    def cancel(self) -> bool:
        had_one, self._stroke = bool(self._stroke), []
        return had_one

    def delete(self) -> bool:
        return True  # it must not delete the activity under the playhead

    def leave(self) -> None:
        self._stroke, self._cursor = [], None

    def paint(self, painter: QPainter) -> None:
        view, radius = self._outlines.canvas.view, _RADII[self._size]
        if self._stroke:
            ink = theme.translucent(theme.BACKDROP if self._erases else self._outlines.colour, 0.55)
            painter.setPen(QPen(ink, 2 * radius, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(on_screen(view, self._stroke))
        if self._cursor:
            painter.setPen(QPen(QColor(theme.TEXT), 1))
            painter.drawEllipse(view.map(QPointF(*self._cursor)), radius, radius)

    def _end_stroke(self) -> None:
        """What has been painted is kept, on the frame that it was painted on."""
        if self._stroke:
            self.release(self._stroke[-1])

    def _touched(self, stroke: list[Point], radius: float) -> Contour | None:
        """The active instrument's, or else another that the stroke is on.

        The brush leaves the others alone while the active one has yet to be outlined here.
        """
        outlines = self._outlines
        own = (one for one in outlines.shown_in(self._frame) if outlines.session.may_edit(one.rater))
        in_turn = sorted(own, key=lambda one: one.instrument != outlines.active)
        if not self._erases and not (in_turn and in_turn[0].instrument == outlines.active):
            return None
        return next((one for one in in_turn if gap_to(one.pieces, stroke) < radius), None)
