"""How good the predictions are. A new figure is one class and one line in `_FIGURES`."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from ...core.words import counted
from ..form_dialog import choices
from ..session import Session
from ..widgets import STRETCH, column, label, row
from .cursor import Cursor
from .figure import Context, Figure
from .map_figure import EmbeddingMap
from .score_figures import Histograms, OscrCurve, RocCurve
from .state import ReviewState
from .table_figures import ClassTable, ConfusionMatrix, VideoTable

_FIGURES: dict[str, type[Figure]] = {
    "Confusion matrix": ConfusionMatrix,
    "ROC curve": RocCurve,
    "OSCR curve": OscrCurve,
    "Score histograms": Histograms,
    "By class": ClassTable,
    "By video": VideoTable,
    "Map of embeddings": EmbeddingMap,
}


class FiguresPanel(QWidget):
    def __init__(self, session: Session, state: ReviewState, cursor: Cursor) -> None:
        super().__init__()
        self._context = Context(session, state, cursor)
        self._made: dict[str, Figure] = {}
        self.choice = choices({title: title for title in _FIGURES})
        self.with_training = QCheckBox("Training videos")
        self.with_review = QCheckBox("Labels from review")
        self.with_review.setToolTip("A model chose those frames and suggested the answer, so they bias its scores.")
        self.with_training.setToolTip("The model looks better than it is on the videos that it learned from.")
        self.summary, self._caption = label(wrap=True), label(role="hint", wrap=True)
        self._stack = QStackedWidget()
        for control in (self.choice, self.with_training, self.with_review):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        also = row(label("Count", "hint"), self.with_training, self.with_review, STRETCH)
        layout = column(self.choice, also, self.summary, self._stack, self._caption, margin=6)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        for signal in (
            self.choice.currentIndexChanged,
            self.with_training.toggled,
            self.with_review.toggled,
            state.changed,
        ):
            signal.connect(self._refresh)

    @property
    def figure(self) -> Figure:
        title = self.choice.currentText()
        if title not in self._made:
            self._made[title] = _FIGURES[title](self._context)
            self._stack.addWidget(self._made[title].widget)
        return self._made[title]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        review = self._context.state.review
        if review is None or not self.isVisible():
            return
        scored = review.scored(self.with_training.isChecked(), self.with_review.isChecked())
        figures = scored.figures()
        named = {"Accuracy before rejecting": figures.accuracy, "AUROC": figures.auroc, "OSCR": figures.oscr}
        summary = " · ".join(f"{name} {value:.1f}" for name, value in named.items() if value is not None)
        videos = counted(len(np.bincount(scored.videos).nonzero()[0]), "video")
        self.summary.setText(
            f"{summary} · {videos}"
            if summary
            else "Scores need labels of known classes in a video that it did not learn from."
        )
        self._stack.setCurrentWidget(self.figure.widget)
        self._caption.setText(self.figure.draw(review, scored, self.with_review.isChecked()))
