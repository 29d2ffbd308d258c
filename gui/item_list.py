"""A list of coloured things, each with its own menu."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from . import theme
from .widgets import tooltip


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    text: str
    colour: str
    key: str = ""
    has_menu: bool = True


class ItemList(QTreeWidget):
    def __init__(self, choose: Callable[[str], None], fill_menu: Callable[[QMenu, str], None]) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIconSize(QSize(19, 19))
        self._choose, self._fill_menu = choose, fill_menu
        self._items: list[Item] = []
        self._dots = theme.icon("dots-horizontal", theme.MUTED)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setAutoScroll(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 28)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._on_right_click)
        self.itemClicked.connect(self._on_click)

    def show_items(self, items: Sequence[Item]) -> None:
        if list(items) == self._items:
            return
        self._items, place = list(items), self.currentIndex().row()
        self.clear()
        for item in items:
            entry = QTreeWidgetItem(self, [item.text])
            entry.setIcon(0, theme.swatch(item.colour, item.key))
            entry.setToolTip(0, tooltip(item.text))
            if item.has_menu:
                entry.setIcon(1, self._dots)
        if self.hasFocus():
            self.setCurrentIndex(self.model().index(min(place, len(items) - 1), 0))

    def highlight(self, item_id: str | None) -> None:
        for place, item in enumerate(self._items):
            entry = self.topLevelItem(place)
            if entry and entry.isSelected() != (item.id == item_id):
                entry.setSelected(item.id == item_id)

    def _on_click(self, entry: QTreeWidgetItem, column: int) -> None:
        item = self._items[self.indexOfTopLevelItem(entry)]
        self._offer_menu(entry) if column else self._choose(item.id)

    def _on_right_click(self, place: QPoint) -> None:
        if entry := self.itemAt(place):
            self._offer_menu(entry)

    def _offer_menu(self, entry: QTreeWidgetItem) -> None:
        if (item := self._items[self.indexOfTopLevelItem(entry)]).has_menu:
            menu = QMenu(self)
            self._fill_menu(menu, item.id)
            menu.popup(self.viewport().mapToGlobal(self.visualItemRect(entry).bottomRight()))
