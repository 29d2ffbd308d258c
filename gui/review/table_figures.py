"""Figures that are tables: the confusion matrix, and those by class and by video."""

from abc import abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from ...core.labels import UNKNOWN
from ...core.review import tables
from ...core.words import counted, distinguishing_parts
from .. import theme
from ..widgets import tooltip
from .figure import Context, Figure

_NOT_LEARNED = "*"
_LEARNED_FROM = "●"
_WIDEST_HEADING = 130


class Table(Figure):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.widget = self.table = QTableWidget()
        self.table.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setStyleSheet(
            f"selection-background-color: {theme.TEXT}; selection-color: {theme.WINDOW}"
        )  # unlike any value
        across, down = self.table.horizontalHeader(), self.table.verticalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setMinimumSectionSize(30)
        across.setHighlightSections(False)
        down.setHighlightSections(False)
        across.setTextElideMode(Qt.TextElideMode.ElideRight)
        down.setDefaultSectionSize(22)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.cellClicked.connect(self.clicked)
        down.sectionClicked.connect(lambda row: self.clicked(row, 0))

    @abstractmethod
    def clicked(self, row: int, column: int) -> None: ...

    def fill(self, rows: Sequence[str], columns: Sequence[str], values: Sequence[Sequence[float | None]]) -> None:
        self.table.setRowCount(len(rows))
        self.table.setColumnCount(len(columns))
        for place, name in enumerate(columns):
            self.table.setHorizontalHeaderItem(place, _item(name, name))
        for row, name in enumerate(rows):
            short = self.table.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_HEADING)
            self.table.setVerticalHeaderItem(row, _item(short, name))
            for column, value in enumerate(values[row]):
                cell = _item("" if value is None else f"{value:.0f}")
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.table.setItem(row, column, cell)

    def class_name(self, place: int) -> str:
        label = self.review.classes[place]
        return label.name if place in self.review.places or label.id == UNKNOWN else f"{label.name} {_NOT_LEARNED}"


class ConfusionMatrix(Table):
    def redraw(self) -> str:
        matrix = self._matrix = tables.confusion(self.review, self.scored)
        shares = 100 * matrix.frames / matrix.frames.sum(1, keepdims=True)
        values = [[share or None for share in row] for row in shares]
        self.fill(list(map(self.class_name, matrix.truths)), matrix.guesses, values)
        for row in range(len(matrix.truths)):
            for column in range(len(matrix.guesses)):
                if cell := self.table.item(row, column):
                    cell.setBackground(theme.translucent(theme.ACCENT, 0.7 * (shares[row, column] / 100) ** 0.5))
                    frames = counted(int(matrix.frames[row, column]), "frame")
                    cell.setToolTip(tooltip(f"{self._title(row, column)}: {frames}"))
        return f"Percent of each label, by what was predicted. {_NOT_LEARNED} Never learned."

    def clicked(self, row: int, column: int) -> None:
        self.go_to(
            self._title(row, column), self.scored[self._matrix.cells == row * len(self._matrix.guesses) + column]
        )

    def _title(self, row: int, column: int) -> str:
        return f"{self.review.classes[self._matrix.truths[row]].name} as {self._matrix.guesses[column]}"


class ClassTable(Table):
    def redraw(self) -> str:
        rows = self._rows = tables.by_class(self.scored)
        values = [(row.frames, row.found, row.precision, row.rejected) for row in rows]
        self.fill([self.class_name(row.place) for row in rows], ("Frames", "Recall", "Prec.", "Rej."), values)
        return f"Recall, precision and rejections in percent. {_NOT_LEARNED} Never learned, so rejecting it is right."

    def clicked(self, row: int, column: int) -> None:
        """Each figure leads to the frames that keep it from being perfect, or to all if there are none."""
        scored, place = self.scored, self._rows[row].place
        has, name = scored.truth == place, self.review.classes[place].name
        title, chosen = (
            (name, has),
            (f"{name}, not found", has & ~scored.agrees),
            (f"Wrongly {name}", ~has & ~scored.rejected & (scored.best == place)),
            (f"{name}, rejected", has & scored.rejected),
        )[column]
        self.go_to(*((title, scored[chosen]) if chosen.any() else (name, scored[has])))


class VideoTable(Table):
    def redraw(self) -> str:
        review = self.review
        rows = self._rows = sorted(
            tables.by_video(review, self.with_review_labels), key=lambda row: review.is_trained_on[row.number]
        )
        short = distinguishing_parts([review.recordings[row.number].name for row in rows])
        names = [
            f"{_LEARNED_FROM} {name}" if review.is_trained_on[row.number] else name
            for name, row in zip(short, rows, strict=True)
        ]
        values = [(row.figures.accuracy, row.figures.auroc, row.figures.oscr, row.rejected) for row in rows]
        self.fill(names, ("Acc.", "AUROC", "OSCR", "Rej."), values)
        return f"In percent, with the share rejected. {_LEARNED_FROM} The model learned from it."

    def clicked(self, row: int, column: int) -> None:
        number, pieces = self._rows[row].number, self.review.pieces
        own = pieces[pieces.videos == number]
        chosen = own.rejected if column == 3 else own.is_labelled & ~own.agrees
        self.go_to(self.review.recordings[number].name, own[chosen] if chosen.any() else own)


def _item(text: str, tip: str = "") -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tooltip(tip))
    return item
