"""A menu whose entries answer to the classes' keys."""

from collections.abc import Callable

from PySide6.QtGui import QAction, QIcon, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from ..widgets import menu_text


class KeyMenu(QMenu):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self._by_key: dict[str, QAction] = {}

    def add_choice(self, icon: QIcon, text: str, key: str, run: Callable[[], None]) -> None:
        self._by_key[key] = self.addAction(icon, menu_text(text), run)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and (action := self._by_key.get(event.text().upper())):
            self.close()
            action.trigger()
        else:
            super().keyPressEvent(event)
