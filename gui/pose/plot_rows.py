"""Translation and angle along the timeline."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ...core.ribbons import Shade
from .. import theme
from ..timeline.rows import Row
from .state import PoseState

NOT_FOUND = Shade("tracked, but not found", "#5c4722")
_COLOURS = ("#8f6bff", "#ff7ad9", "#ffb08a")
"""Unlike those of the first contours, and the tracker's green."""
_SHOWN_QUANTILE = 0.98
_GAP_STEPS = 2.5


def colour_of(instrument: int) -> str:
    return _COLOURS[(instrument - 1) % len(_COLOURS)]


class PlotRow(Row):
    height = 46

    def __init__(self, state: PoseState, values: str, unit: str, titles: tuple[str, str]) -> None:
        """`titles` are those without and with a tracker."""
        super().__init__()
        self._state, self._name, self._unit, self._titles = state, values, unit, titles
        self._values, self._top = np.zeros(0), 1.0
        state.changed.connect(self._read)

    def describe(self, frame: int) -> str:
        series, track = self._state.series, self._state.track
        nearest = track and track.nearest_looked_at(frame, self.time_scale.clock)
        values = self._values[series.frames == nearest] if series else ()
        return ", ".join("not found" if np.isnan(value) else f"{value:.1f}{self._unit}" for value in values)

    def paint_strip(self, painter: QPainter) -> None:
        series, track, scale = self._state.series, self._state.track, self.time_scale
        if series is None or track is None or not len(series.frames):
            self.paint_advice(
                painter, "No instrument was found in this video." if track else "This video has no poses yet."
            )
            return
        missed = series.frames[np.isnan(self._values)]
        for _, left, right in scale.in_view(missed, missed + 1):
            painter.fillRect(QRectF(left, 0, max(right - left, 2), self.height), QColor(NOT_FOUND.colour))
        first, last = np.searchsorted(series.frames, (scale.frames.start, scale.frames.stop))
        rows = np.arange(max(first - 2, 0), min(last + 2, len(series.frames)))
        longest_step = _GAP_STEPS * np.median(np.diff(track.looked_at)) if len(track.looked_at) > 1 else 1
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for instrument in np.unique(series.instruments[rows]):
            own = rows[(series.instruments[rows] == instrument) & np.isfinite(self._values[rows])]
            if len(own):
                painter.setPen(QPen(QColor(colour_of(instrument)), 0))
                self._paint_curve(painter, series.frames[own], self._values[own], longest_step)
        painter.setPen(QColor(theme.MUTED))
        side = (
            Qt.AlignmentFlag.AlignTop if series.are_errors else Qt.AlignmentFlag.AlignBottom
        )  # where curves rarely go
        corner = side | Qt.AlignmentFlag.AlignRight
        painter.drawText(self.strip.adjusted(0, 0, -4, 0), corner, f"0 to {self._top:.3g}{self._unit}")

    def _paint_curve(self, painter: QPainter, frames: np.ndarray, values: np.ndarray, longest_step: float) -> None:
        """Each pixel's highest value, so that a short error is not lost, with a break where nothing was found."""
        xs, ys = self.time_scale.xs_of(frames), np.interp(values, (0, self._top), (self.height - 5, 2))
        starts = np.flatnonzero(np.diff(np.floor(xs), prepend=-np.inf))
        goes_on = np.append(frames[starts[1:]] - frames[starts[1:] - 1] <= longest_step, False)
        # Every point is a dash of its own, so that one with no neighbours shows too.
        xs, ys = np.repeat(xs[starts], 2) + np.tile((0, 1), len(starts)), np.repeat(np.minimum.reduceat(ys, starts), 2)
        painter.drawPath(pg.arrayToQPath(xs, ys, connect=np.column_stack([np.ones_like(goes_on), goes_on]).ravel()))

    def _read(self) -> None:
        series = self._state.series
        self.title = self._titles[bool(series and series.are_errors)]
        self._values = getattr(series, self._name, np.zeros(0))
        known = self._values[np.isfinite(self._values)]
        self._top = max(float(f"{1.2 * np.quantile(known, _SHOWN_QUANTILE):.2g}"), 0.1) if len(known) else 1.0
        self.update()
