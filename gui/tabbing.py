"""Tab leads through the panels. What it reaches gets the keys that otherwise move the video, until Esc."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QFrame, QLineEdit, QWidget

_Key = Qt.Key
_CHOOSING = (_Key.Key_Return, _Key.Key_Enter)
_MOVING = (_Key.Key_Up, _Key.Key_Down, _Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)
_TAKEN = (*_CHOOSING, *_MOVING, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Space, _Key.Key_Escape)
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)


class Tabbing(QObject):
    def __init__(self, window: QWidget, home: QWidget) -> None:
        super().__init__(window)
        self._window, self._home = window, home
        self._ring = QFrame(window)
        self._ring.setProperty("role", "focus")
        self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._ring.hide()
        for keys, is_forward in (("Tab", True), ("Shift+Tab", False)):
            QShortcut(QKeySequence(keys), window, partial(self._move, is_forward))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in _PASSING:
            watched.removeEventFilter(self)
            self._ring.hide()
        elif event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._show_ring()
        if not isinstance(event, QKeyEvent) or event.key() not in _TAKEN:
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return event.type() == QEvent.Type.KeyPress and self._act(watched, event.key())

    def _move(self, is_forward: bool) -> None:
        self._window.focusNextPrevChild(is_forward)
        reached = self._window.focusWidget()
        if reached and reached is not self._home and not isinstance(reached, QLineEdit | QAbstractSpinBox):
            reached.installEventFilter(self)
            self._show_ring()

    def _show_ring(self) -> None:
        if widget := self._window.focusWidget():
            self._ring.setGeometry(QRect(widget.mapTo(self._window, QPoint()), widget.size()))
            self._ring.show()
            self._ring.raise_()

    def _act(self, widget: QObject, key: int) -> bool:
        if key == _Key.Key_Escape:
            self._home.setFocus()
        elif key in _CHOOSING and isinstance(widget, QAbstractButton):
            widget.click()
        elif key in _CHOOSING and isinstance(widget, QAbstractItemView) and widget.currentIndex().isValid():
            widget.pressed.emit(widget.currentIndex())
            widget.clicked.emit(widget.currentIndex())
        else:
            return False
        return True
