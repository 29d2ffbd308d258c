"""Menus of the classes, which answer to the classes' keys."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from ..core.labels import LabelClass
from . import theme
from .session import Session
from .widgets import menu_text

Use = Callable[[LabelClass], object]


class ClassShortcuts:
    """Fills a menu of the menu bar. Its keys work anywhere in the window, while it is on."""

    def __init__(self, session: Session, menu: QMenu, use: Use) -> None:
        self._session, self.menu, self._use = session, menu, use
        self._is_on, self._listed = False, list[LabelClass]()
        session.edited.connect(self._list)
        session.recording_changed.connect(self._list)

    def set_on(self, is_on: bool) -> None:
        self._is_on = is_on
        self._list()

    def _list(self) -> None:
        classes = list(self._session.classes.values()) if self._session.recording and self._is_on else []
        if classes == self._listed:
            return
        self._listed = classes
        self.menu.clear()
        for label in classes:
            action = QAction(theme.swatch(label.colour), menu_text(label.name), self.menu, autoRepeat=False)
            action.setShortcut(QKeySequence(label.key))
            action.triggered.connect(lambda _=False, label=label: self._use(label))
            self.menu.addAction(action)


class ClassPopup(QMenu):
    def __init__(self, title: str, parent: QWidget, classes: Iterable[LabelClass], use: Use) -> None:
        super().__init__(title, parent)
        self._by_key = {
            label.key: self.addAction(theme.swatch(label.colour, label.key), menu_text(label.name), partial(use, label))
            for label in classes
        }

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and (action := self._by_key.get(event.text().upper())):
            self.close()
            action.trigger()
        else:
            super().keyPressEvent(event)
