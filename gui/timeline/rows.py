"""The strips that the timeline is made of. Each paints in pixels and keeps its picture until something changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem

from ...core.clock import Clock
from ...core.colours import ink_for
from .. import theme

GUTTER = 120
RIGHT_MARGIN = 12
_NARROWEST_TEXT = 22


@dataclass(frozen=True, slots=True)
class Scale:
    """Maps between frames and pixels, for the stretch of time in view."""

    clock: Clock
    start: float
    stop: float
    right: float

    @property
    def pixels_per_second(self) -> float:
        return max(self.right - GUTTER, 1) / (self.stop - self.start)

    @property
    def frames(self) -> range:
        return range(self.clock.frame_at(self.start), self.clock.frame_at(self.stop) + 1)

    def x_of(self, frame: int) -> float:
        return float(self.xs_of(np.array(frame)))

    def xs_of(self, frames: np.ndarray) -> np.ndarray:
        return GUTTER + (self.clock.edges[frames] - self.start) * self.pixels_per_second

    def seconds_at(self, x: float) -> float:
        return self.start + (x - GUTTER) / self.pixels_per_second

    def frame_at(self, x: float) -> int:
        return self.clock.frame_at(self.seconds_at(x))

    def in_view(self, starts: np.ndarray, stops: np.ndarray) -> Iterator[tuple[int, float, float]]:
        """The place, left and right of each stretch that shows. Of those that share one pixel, only the last."""
        first, last = np.searchsorted(stops, self.frames.start, "right"), np.searchsorted(starts, self.frames.stop)
        lefts, rights = (
            self.xs_of(frames[first:last]).clip(GUTTER - 2, self.right + 2).round() for frames in (starts, stops)
        )
        places = np.flatnonzero(np.diff(lefts, append=np.inf))
        return zip(
            (first + places).tolist(),
            lefts[places].tolist(),
            np.maximum(rights, lefts + 1)[places].tolist(),
            strict=True,
        )


class Row(pg.GraphicsObject):
    """The mouse methods get pixels. A press that a row declines moves the playhead."""

    height = 26
    title = ""
    is_active = False

    def __init__(self) -> None:
        super().__init__()
        self.time_scale = Scale(Clock(np.array([0.0, 1.0])), 0, 1, GUTTER + 1)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    @property
    def strip(self) -> QRectF:
        return QRectF(GUTTER, 0, self.time_scale.right - GUTTER, self.height)

    def set_scale(self, scale: Scale) -> None:
        self.prepareGeometryChange()
        self.time_scale = scale
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, self.time_scale.right, self.height)

    def paint(self, painter: QPainter, *unused: object) -> None:
        if self.is_active:
            painter.fillRect(QRectF(0, 0, 3, self.height), QColor(theme.ACCENT))
        painter.setPen(QColor(theme.TEXT if self.is_active else theme.MUTED))
        elided = painter.fontMetrics().elidedText
        title = "\n".join(elided(line, Qt.TextElideMode.ElideMiddle, GUTTER - 14) for line in self.title.splitlines())
        painter.drawText(QRectF(9, 0, GUTTER - 9, self.height), Qt.AlignmentFlag.AlignVCenter, title)
        painter.fillRect(self.strip, QColor(theme.PANEL))
        painter.setClipRect(self.strip, Qt.ClipOperation.IntersectClip)
        self.paint_strip(painter)

    def paint_strip(self, painter: QPainter) -> None:
        pass

    def press(self, x: float) -> bool:
        return False

    def drag(self, x: float) -> None:
        pass

    def release(self, x: float) -> None:
        pass

    def double_click(self, x: float) -> bool:
        return False

    def offer_menu(self, x: float, where: QPoint) -> None:
        pass

    def can_drag_at(self, x: float) -> bool:
        return False

    def grips(self, y: float) -> bool:
        """Whether a press at that height starts a drag up and down, which goes to `slide` and then `release`."""
        return False

    def slide(self, y: float) -> None:
        pass

    def describe(self, frame: int) -> str:
        return ""

    def paint_name(self, painter: QPainter, box: QRectF, name: str, background: str) -> None:
        if box.width() > _NARROWEST_TEXT:
            painter.setPen(QColor(ink_for(background)))
            text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(box.width()) - 8)
            painter.drawText(box.adjusted(5, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text.removeprefix("…"))

    def paint_advice(self, painter: QPainter, text: str) -> None:
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(self.strip, Qt.AlignmentFlag.AlignCenter, text)
