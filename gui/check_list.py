"""A list to tick things in. A filter lets many be ticked or cleared at once."""

from collections.abc import Collection, Iterator, Mapping

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from .widgets import button, column, label, row

_ID = Qt.ItemDataRole.UserRole


class CheckList(QWidget):
    changed = Signal()

    def __init__(self, title: str, texts: Mapping[str, str], ticked: Collection[str]) -> None:
        super().__init__()
        self._title, self._heading = title, label(role="heading", wrap=True)
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        for item_id, text in texts.items():
            item = QListWidgetItem(text, self.list)
            item.setData(_ID, item_id)
            item.setSizeHint(QSize(0, self.fontMetrics().height() + 7))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)  # the whole row toggles, not only its box
            item.setCheckState(_state(item_id in ticked))
        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.textChanged.connect(self._apply_filter)
        self.list.itemClicked.connect(self._toggle)
        QShortcut(
            Qt.Key.Key_Space,
            self.list,
            lambda: self._toggle(self.list.currentItem()),
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.list.itemChanged.connect(self._count)
        buttons = button("All", lambda: self.tick_shown(True)), button("None", lambda: self.tick_shown(False))
        for one in buttons:
            one.setAutoDefault(False)
        self.setLayout(column(self._heading, self.list, row(self.filter, *buttons), spacing=6))
        self._count()

    @property
    def checked(self) -> list[str]:
        return [item.data(_ID) for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    @property
    def unchecked(self) -> list[str]:
        return [item.data(_ID) for item in self._items() if item.checkState() != Qt.CheckState.Checked]

    def tick_shown(self, ticked: bool) -> None:
        with QSignalBlocker(self.list):
            for item in self._items():
                if not item.isHidden():
                    item.setCheckState(_state(ticked))
        self._count()

    def _toggle(self, item: QListWidgetItem | None) -> None:
        if item:
            item.setCheckState(_state(item.checkState() != Qt.CheckState.Checked))

    def _items(self) -> Iterator[QListWidgetItem]:
        return map(self.list.item, range(self.list.count()))

    def _apply_filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text().casefold())

    def _count(self) -> None:
        self._heading.setText(f"{self._title} ({len(self.checked)} of {self.list.count()})")
        self.changed.emit()


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
