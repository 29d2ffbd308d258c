"""How good the predictions are. A new figure is one class and one line in `_FIGURES`."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from ..form_dialog import choices
from ..session import Session
from ..widgets import column, label, row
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
        self.with_training = QCheckBox("With training videos")
        self.with_training.setToolTip("The model looks better than it is on the videos that it learned from.")
        self.summary, self._caption = label(wrap=True), label(role="hint", wrap=True)
        self._stack = QStackedWidget()
        for control in (self.choice, self.with_training):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = column(row(self.choice, self.with_training), self.summary, self._stack, self._caption, margin=6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        for signal in (self.choice.currentIndexChanged, self.with_training.toggled, state.changed):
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
        scored = review.scored(self.with_training.isChecked())
        figures = scored.figures()
        named = {"Accuracy": figures.accuracy, "AUROC": figures.auroc, "OSCR": figures.oscr}
        summary = " · ".join(f"{name} {value:.1f}" for name, value in named.items() if value is not None)
        self.summary.setText(summary or "Scores need labels of known classes in a video that it did not learn from.")
        self._stack.setCurrentWidget(self.figure.widget)
        self._caption.setText(self.figure.draw(review, scored))
