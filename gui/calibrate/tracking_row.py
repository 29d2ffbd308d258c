"""On the timeline: where both markers were tracked, the suggested frames, and the contours found to be wrong."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from ...core.arrays import runs_in
from ...core.ribbons import Shade
from .. import theme
from ..timeline.rows import Row
from .contour_step import ContourStep
from .state import CalibrationState

TRACKED, LOST = Shade("tracked", theme.SELECTION), Shade("not tracked", theme.FAINT)
SUGGESTED, WRONG = Shade("suggested frame", theme.TEXT), Shade("wrong contour", theme.WARNING)


class TrackingRow(Row):
    title = "Tracking"
    height = 20

    def __init__(self, state: CalibrationState, contours: ContourStep) -> None:
        super().__init__()
        self._state, self._contours = state, contours
        for signal in (state.changed, contours.suggested):
            signal.connect(lambda: self.update())

    def paint_strip(self, painter: QPainter) -> None:
        state, scale = self._state, self.time_scale
        take, tracking = state.take, state.take_rig.tracking
        if take is None or tracking is None:
            lacking = "Reading the tracker's log…" if state.is_loading else "This video has no tracking yet."
            self.paint_advice(painter, lacking if take else "This video is not part of the calibration.")
            return
        is_tracked = tracking.covers(scale.clock.edges[:-1] + state.offset(take))
        starts, stops = runs_in(is_tracked)
        painter.fillRect(self.strip, QColor(TRACKED.colour))
        self._paint_spans(painter, starts[~is_tracked[starts]], stops[~is_tracked[starts]], LOST)
        results = state.result.recordings if state.result and state.result_is_current else []
        wrong = [frame for one in results if one.name == state.session.video.name for frame in one.rejected_frames]
        for frames, shade in ((self._contours.suggestions, SUGGESTED), (wrong, WRONG)):
            self._paint_spans(painter, np.array(frames, int), np.array(frames, int) + 1, shade)

    def _paint_spans(self, painter: QPainter, starts: np.ndarray, stops: np.ndarray, shade: Shade) -> None:
        for _, left, right in self.time_scale.in_view(starts, stops):
            painter.fillRect(QRectF(left, 0, max(right - left, 2), self.height), QColor(shade.colour))
