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
    title = subject = "Predicted"
    advice = "Waiting for the model…"
    ribbon: Ribbon | None = None

    def set_ribbon(self, ribbon: Ribbon | None) -> None:
        self.ribbon = ribbon
        self.update()

    def paint_strip(self, painter: QPainter) -> None:
        if self.ribbon is None or not len(self.ribbon.starts):
            self.paint_advice(painter, self.advice)
            return
        for place, left, right in self.time_scale.in_view(self.ribbon.starts, self.ribbon.stops):
            shade, box = self.ribbon.shades[self.ribbon.kinds[place]], QRectF(left, 0, right - left, self.height)
            painter.fillRect(box, QColor(shade.colour))
            if shade.stripe:
                painter.fillRect(box.adjusted(0, self.height - 4, 0, 0), QColor(shade.stripe))
            self.paint_name(painter, box, shade.name, shade.colour)

    def describe(self, frame: int) -> str:
        shade = self.ribbon and self.ribbon.shade_at(frame)
        return f"{self.subject}: {shade.name}" if shade else ""


class ScoreRow(Row):
    title = "Unknown score"
    height = 42
    hint = ""
    prediction: Prediction | None = None
    bounds: tuple[float, ...] = ()
    """Scores that must be in view, beside this video's."""

    @property
    def extent(self) -> tuple[int, int]:
        return self.height - 3, 7

    @property
    def span(self) -> tuple[float, float]:
        """The scores at the bottom and the top."""
        prediction = self.prediction
        assert prediction is not None
        fixed = self.bounds or ([prediction.card.threshold] if prediction.card else [])
        return min([prediction.scores.min(), *fixed]), max([prediction.scores.max(), *fixed])

    def ys_of(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.span, self.extent)

    def paint_strip(self, painter: QPainter) -> None:
        if self.prediction is None:
            return
        prediction, scale = self.prediction, self.time_scale
        first, last = np.searchsorted(prediction.frames, (scale.frames.start, scale.frames.stop))
        rows = slice(max(first - 1, 0), last + 1)
        xs, ys = _peaks(scale.xs_of(prediction.frames[rows]), self.ys_of(prediction.scores[rows]))
        for level in self.ys_of(np.array([prediction.card.threshold] if prediction.card else [])).round():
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
        return f"{score:.2f}. Above the dashed line ({threshold:.2f}), the model says unknown.{self.hint}"


def _peaks(xs: np.ndarray, ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At most one point for each pixel: its highest score, so that a short unknown stretch is not lost."""
    starts = np.flatnonzero(np.diff(np.floor(xs), prepend=-np.inf))
    return xs[starts], np.minimum.reduceat(ys, starts)
