"""Makes a field in the main window get on with the window's own keys."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

_LEAVING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class FieldKeys(QObject):
    """Enter and Esc belong to the field, and then hand the keyboard back to `home`. Undo stays the project's."""

    def __init__(self, field: QWidget, home: QWidget) -> None:
        super().__init__(field)
        self._field, self._home = field, home
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not self._field.hasFocus():
            event.ignore()  # scrolling past a field must not change it
            return True
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            is_history = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
            event.setAccepted(event.key() in _LEAVING)
            return is_history or event.key() in _LEAVING
        if event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING:
            self._home.setFocus()
        return False
