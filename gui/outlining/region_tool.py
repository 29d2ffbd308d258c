"""Shows the endoscope's region, and lets the user correct it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPen

from ...core.labels import Point, Region
from .. import theme
from ..canvas import Canvas
from ..session import Session
from ..tool import Tool

_GRAB_PIXELS = 10


class RegionTool(Tool):
    """A box is left, top, right and bottom. Dragging near a side moves it, and dragging elsewhere draws a new box."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        self._session, self._canvas = session, canvas
        self._box: list[int] | None = None
        self._sides: list[int] = []

    @property
    def hint(self) -> str:
        return "Models see only this region · drag a side or corner, or draw a new box · Enter when done"

    def press(self, point: Point, event: QMouseEvent) -> bool:
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        self._sides = self._sides_near(point)
        self._box = self._stored_box() if self._sides else [round(part + 0.5) for part in point * 2]
        self._sides = self._sides or [2, 3]
        return True

    def move(self, point: Point, is_dragging: bool) -> None:
        if is_dragging and self._box:
            for side in self._sides:
                self._box[side] = round(point[side % 2] + 0.5)
            self._canvas.update()
        else:
            axes, shape = {side % 2 for side in self._sides_near(point)}, Qt.CursorShape
            self._canvas.setCursor(
                shape.SizeHorCursor
                if axes == {0}
                else shape.SizeVerCursor
                if axes == {1}
                else shape.SizeAllCursor
                if axes
                else shape.CrossCursor
            )

    def release(self, point: Point) -> None:
        region, self._box = self._region(), None
        if max(region.width, region.height) * self._canvas.scale > _GRAB_PIXELS:
            self._session.project.recordings.set_region(self._session.video, region)

    def paint(self, painter: QPainter) -> None:
        box, outside = self._canvas.box(*self._region()), QPainterPath()
        outside.addRect(QRectF(self._canvas.rect()))
        outside.addRect(box)
        painter.fillPath(outside, theme.translucent(theme.SELECTION, 0.6))
        painter.setPen(QPen(QColor(theme.ACCENT), 2))
        painter.drawRect(box)
        for corner in (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()):
            painter.fillRect(QRectF(corner.x() - 5, corner.y() - 5, 10, 10), QColor(theme.ACCENT))

    def _stored_box(self) -> list[int]:
        left, top, width, height = self._session.video.region
        return [left, top, left + width, top + height]

    def _region(self) -> Region:
        left, top, right, bottom = self._box or self._stored_box()
        return Region(min(left, right), min(top, bottom), abs(right - left), abs(bottom - top))

    def _sides_near(self, point: Point) -> list[int]:
        reach = _GRAB_PIXELS / self._canvas.scale
        return [side for side, edge in enumerate(self._stored_box()) if abs(point[side % 2] - edge) < reach]
