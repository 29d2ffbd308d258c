"""A model's ribbon, and its unknown score beneath."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ...core.predictions import Prediction
from ...core.ribbons import Ribbon
from .. import theme
from .rows import GUTTER, Row


class RibbonRow(Row):
    title = "Predicted"
    ribbon: Ribbon | None = None

    def paint_strip(self, painter: QPainter) -> None:
        if self.ribbon is None:
            self.paint_advice(painter, "Waiting for the model…")
            return
        for place, left, right in self.time_scale.in_view(self.ribbon.starts, self.ribbon.stops):
            shade, box = self.ribbon.shades[self.ribbon.kinds[place]], QRectF(left, 0, right - left, self.height)
            painter.fillRect(box, QColor(shade.colour))
            self.paint_name(painter, box, shade.name, shade.colour)

    def describe(self, frame: int) -> str:
        shade = self.ribbon and self.ribbon.shade_at(frame)
        return f"Predicted: {shade.name}" if shade else ""


class ScoreRow(Row):
    title = "Unknown score"
    height = 42
    prediction: Prediction | None = None

    def paint_strip(self, painter: QPainter) -> None:
        if self.prediction is None:
            return
        prediction, scale = self.prediction, self.time_scale
        threshold = [prediction.card.threshold] if prediction.card else []
        span = min([float(prediction.scores.min()), *threshold]), max([float(prediction.scores.max()), *threshold])
        first, last = np.searchsorted(prediction.frames, (scale.frames.start, scale.frames.stop))
        rows = slice(max(first - 1, 0), last + 1)
        xs, ys = _peaks(
            scale.xs_of(prediction.frames[rows]), np.interp(prediction.scores[rows], span, (self.height - 3, 7))
        )
        for level in np.interp(threshold, span, (self.height - 3, 7)).round():
            painter.fillRect(QRectF(GUTTER, 0, scale.right, level), QColor(theme.RAISED))
            painter.setPen(QPen(QColor(theme.MUTED), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(GUTTER, level), QPointF(scale.right, level))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.TEXT), 0))
        painter.drawPath(pg.arrayToQPath(xs, ys))

    def describe(self, frame: int) -> str:
        prediction = self.prediction
        if prediction is None or prediction.card is None:
            return ""
        score, threshold = prediction.scores[prediction.rows_at(frame)], prediction.card.threshold
        return f"{score:.2f}. Above the dashed line ({threshold:.2f}), the model says unknown."


def _peaks(xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At most one point for each pixel: its highest score, so that a short unknown stretch is not lost."""
    starts = np.flatnonzero(np.diff(np.floor(xs), prepend=-np.inf))
    return xs[starts], np.minimum.reduceat(ys, starts)
