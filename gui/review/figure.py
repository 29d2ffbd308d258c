"""What a figure of the Review workspace is. A click on any of them goes to the frames that it counts."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from ...core.comparison import Pieces
from ...core.review import Review
from ...core.review.stretches import stretches_of
from .. import theme
from ..session import Session
from .cursor import Cursor
from .state import ReviewState


@dataclass(frozen=True, slots=True)
class Context:
    session: Session
    state: ReviewState
    cursor: Cursor


class Figure(ABC):
    widget: QWidget
    review: Review
    scored: Pieces

    def __init__(self, context: Context) -> None:
        self.context = context

    def draw(self, review: Review, scored: Pieces, with_review_labels: bool) -> str:
        """Returns its caption."""
        self.review, self.scored, self.with_review_labels = review, scored, with_review_labels
        return self.redraw()

    @abstractmethod
    def redraw(self) -> str: ...

    def go_to(self, title: str, pieces: Pieces) -> None:
        self.context.cursor.select(title, stretches_of(self.review, pieces))


class Plot(Figure):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.widget = self.plot = pg.PlotWidget(background=theme.PANEL, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setPen(theme.FAINT)
            self.plot.getAxis(side).setTextPen(theme.MUTED)
            self.plot.getAxis(side).enableAutoSIPrefix(False)
        self._ring = pg.ScatterPlotItem(size=13, pen=theme.TEXT, brush=None)
        self._ring.setZValue(1)
        self.plot.addItem(self._ring, ignoreBounds=True)
        self.plot.scene().sigMouseClicked.connect(lambda event: self._on_click(event.scenePos()))

    def _on_click(self, position: QPointF) -> None:
        point = self.plot.getViewBox().mapSceneToView(position)
        self._ring.setData([point.x()], [point.y()])
        self.clicked(point)

    @abstractmethod
    def clicked(self, point: QPointF) -> None: ...
