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

    def draw(self, review: Review, scored: Pieces) -> str:
        """Returns its caption."""
        self.review, self.scored = review, scored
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
        box = self.plot.getViewBox()
        self.plot.scene().sigMouseClicked.connect(lambda event: self.clicked(box.mapSceneToView(event.scenePos())))

    @abstractmethod
    def clicked(self, point: QPointF) -> None: ...
