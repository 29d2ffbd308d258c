"""Figures of the unknown score: the ROC and OSCR curves, and its histograms."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt

from ...core.comparison import Pieces
from ...core.metrics import OpenSetCurves, open_set_curves
from .. import theme
from .figure import Context, Plot

_BINS = 30
_POINTS_DRAWN = 500
_NEAR_A_CLICK = 0.025
"""Along a curve, as a share of each axis."""


class RocCurve(Plot):
    upward = "Known accepted, %"
    curves: OpenSetCurves | None = None

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.plot.setLabels(left=self.upward, bottom="Unknown accepted, %")
        self.plot.setRange(xRange=(0, 100), yRange=(0, 100), padding=0.03)
        self._line = self.plot.plot(pen=pg.mkPen(theme.ACCENT, width=2), antialias=True)
        self._dot = self.plot.plot(pen=None, symbol="o", symbolBrush=theme.WARNING, symbolPen=None)

    def heights(self, curves: OpenSetCurves) -> np.ndarray:
        return curves.known

    def redraw(self) -> str:
        scored = self.scored
        curves = self.curves = open_set_curves(scored.is_known, scored.is_right, scored.scores, scored.lengths)
        self._line.setVisible(curves is not None)
        self._dot.setVisible(curves is not None)
        if curves is None:
            return "This needs labels both of known classes and of one that the model never learned."
        xs, ys = 100 * curves.unknown, 100 * self.heights(curves)
        drawn = np.linspace(0, len(xs) - 1, _POINTS_DRAWN).round().astype(int)
        at = np.searchsorted(curves.thresholds, self.review.threshold, "right") - 1
        self._line.setData(xs[drawn], ys[drawn])
        self._dot.setData([xs[at]], [ys[at]])
        return f"The dot is the threshold: {ys[at]:.0f}% against {xs[at]:.0f}%. Click for the frames at that score."

    def clicked(self, point: QPointF) -> None:
        if curves := self.curves:
            places = np.stack([curves.unknown, self.heights(curves)], 1)
            nearest = np.abs(places - [point.x() / 100, point.y() / 100]).sum(1).argmin()
            near = curves.thresholds[np.abs(places - places[nearest]).max(1) <= _NEAR_A_CLICK]
            low, high = near.min(), max(near.max(), curves.thresholds[1])
            chosen = (low <= self.scored.scores) & (self.scored.scores <= high)
            self.go_to(f"Scores near {high:.2f}", self.scored[chosen])


class OscrCurve(RocCurve):
    upward = "Known accepted and right, %"

    def heights(self, curves: OpenSetCurves) -> np.ndarray:
        return curves.right


class Histograms(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.plot.setLabels(left="Frames of each kind, %", bottom="Unknown score")
        self.plot.addLegend(offset=(2, 1), labelTextColor=theme.MUTED, colCount=3)
        colours = {"known": theme.ACCENT, "unknown": theme.WARNING, "unlabelled": theme.MUTED}
        self._shapes = [
            self.plot.plot(name=name, stepMode="center", fillLevel=0, pen=colour, brush=theme.translucent(colour, 0.25))
            for name, colour in colours.items()
        ]
        self.line = pg.InfiniteLine(movable=True, pen=pg.mkPen(theme.TEXT, width=2, style=Qt.PenStyle.DashLine))
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.sigDragged.connect(lambda: context.state.move_threshold(self.line.value()))
        self.line.sigPositionChangeFinished.connect(context.state.store_threshold)
        self.plot.addItem(self.line, ignoreBounds=True)
        self._edges = np.zeros(2)

    def redraw(self) -> str:
        pieces, scored = self.review.pieces, self.scored
        kinds = scored[scored.is_known], scored[~scored.is_known], pieces[~pieces.is_labelled]
        shown = np.concatenate([[self.review.card.threshold], *(kind.scores for kind in kinds)])
        self._edges = np.histogram_bin_edges(shown, _BINS)
        for shape, kind in zip(self._shapes, kinds, strict=True):
            frames = np.histogram(kind.scores, self._edges, weights=kind.lengths)[0]
            shape.setData(self._edges, 100 * frames / max(frames.sum(), 1))
        self.plot.setYRange(0, 1.25 * max(shape.yData.max() for shape in self._shapes) or 1)  # room for the legend
        if not self.line.moving:
            self.line.setValue(self.review.threshold)
        return "Drag the threshold, or click for the frames at a score."

    def clicked(self, point: QPointF) -> None:
        place = int(np.clip(np.searchsorted(self._edges, point.x()) - 1, 0, len(self._edges) - 2))
        low, high = self._edges[place : place + 2]
        every = self.review.pieces
        shown = Pieces.joined([self.scored, every[~every.is_labelled]])
        self.go_to(f"Scores {low:.2f} to {high:.2f}", shown[(low <= shown.scores) & (shown.scores <= high)])
