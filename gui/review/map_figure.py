"""A map of the model's embeddings: moments that look alike to it lie together."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from ...core.jobs.job import Job
from ...core.review.likeness import Moment
from .. import theme
from .figure import Context, Plot

_MOST_POINTS = 1000
_FEWEST_POINTS = 10


class EmbeddingMap(Plot):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        for side in ("left", "bottom"):
            self.plot.hideAxis(side)
        self.plot.setMouseEnabled(True, True)
        self._dots = pg.ScatterPlotItem(size=5, pen=None)
        self._waiting = pg.TextItem("Drawing the map…", theme.MUTED, anchor=(0.5, 0.5))
        self.plot.addItem(self._dots)
        self.plot.addItem(self._waiting)
        self.moments: list[Moment] = []
        self.places: np.ndarray | None = None
        self._vectors = np.zeros(0)

    def redraw(self) -> str:
        likeness = self.context.state.likeness
        self.moments, vectors = likeness.sample(_MOST_POINTS) if likeness else ([], np.zeros(0))
        has_enough = len(vectors) >= _FEWEST_POINTS
        if not np.array_equal(vectors, self._vectors):
            self._vectors, self.places = vectors, None
            if has_enough:
                job = Job("endolab.core.review.embedding_map:lay_out", {"vectors": vectors})
                self.context.session.jobs.start("Drawing the map", job, lambda places: self._receive(vectors, places))
        self._paint()
        if not has_enough:
            return "The map needs a prediction by an EndoLab model."
        return "Moments in their labels' colours, with crosses where there is none. Click one to see it."

    def clicked(self, point: QPointF) -> None:
        if self.places is not None:
            moment = self.moments[np.square(self.places - [point.x(), point.y()]).sum(1).argmin()]
            self.context.cursor.visit(moment.recording, moment.frame)

    def _receive(self, vectors: np.ndarray, places: np.ndarray) -> None:
        if vectors is self._vectors:
            self.places = places
            self._paint()
            self.plot.autoRange()

    def _paint(self) -> None:
        self._dots.setVisible(self.places is not None)
        self._waiting.setVisible(self.places is None and len(self.moments) >= _FEWEST_POINTS)
        if self.places is not None:
            brush = cache(pg.mkBrush)
            self._dots.setData(
                pos=self.places,
                brush=[brush(moment.label.colour if moment.label else theme.FAINT) for moment in self.moments],
                symbol=["o" if moment.label else "x" for moment in self.moments],
            )
