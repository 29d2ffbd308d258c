"""A table of figures, which can be saved."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton, QTableWidget, QTableWidgetItem

from ...core.formats.table import write_table
from ...core.formats.workbook import is_workbook, write_workbook
from ...core.outputs import check_output
from ..widgets import button

_WIDEST_COLUMN = 420


class Table(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self.header: Sequence[str] = ()
        self.rows: list[Sequence[object]] = []
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)

    def fill(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.header, self.rows = header, list(rows)
        self.setColumnCount(len(header))
        self.setRowCount(len(self.rows))
        self.setHorizontalHeaderLabels(header)
        for row, cells in enumerate(self.rows):
            for column, cell in enumerate(cells):
                text = (
                    "–"
                    if cell is None
                    else f"{cell:,.{3 if abs(cell) <= 1 else 1}f}"
                    if isinstance(cell, float)
                    else str(cell)
                )
                item = QTableWidgetItem(text)
                if not isinstance(cell, str):
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.setItem(row, column, item)
        self.resizeColumnsToContents()

    def save_button(self, name: str) -> QPushButton:
        saving = button("Save this table…", lambda: self._save(name))
        saving.setAutoDefault(False)
        return saving

    def _save(self, name: str) -> None:
        if chosen := QFileDialog.getSaveFileName(self, "Save this table", f"{name}.csv", "Tables (*.csv *.xlsx)")[0]:
            check_output(path := Path(chosen))
            (write_workbook if is_workbook(path) else write_table)(path, self.header, self.rows)
