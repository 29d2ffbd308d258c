"""Messages over the top of the window's content. They never take the keyboard, so labelling goes on."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from . import theme
from .widgets import label, row, tool_button

_SECONDS_TO_READ = 5
_WIDEST = 640
_LONGEST_TEXT = 900


class Banner(QFrame):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over, self._said_at = over, 0.0
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close = QAction(theme.icon("close"), "Dismiss", self)
        close.triggered.connect(self.hide)
        self.setLayout(row(self.text, tool_button(close), margin=10, spacing=8))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def say(self, text: str, is_problem: bool) -> None:
        """A problem stays until it is dismissed, or the user has moved on."""
        self._said_at = time.monotonic()
        self.text.setText(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
        self.setProperty("role", "problem" if is_problem else "notice")
        self.style().polish(self)
        self._expiry.stop()
        if not is_problem:
            self._expiry.start(4000 + 70 * len(text))
        self._place()
        self.show()
        self.raise_()

    def hide_if_read(self) -> None:
        if time.monotonic() - self._said_at > _SECONDS_TO_READ:
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        longest = max((self.fontMetrics().horizontalAdvance(line) for line in self.text.text().splitlines()), default=0)
        width = min(longest + 70, _WIDEST, self._over.width() - 40)
        self.setGeometry((self._over.width() - width) // 2, 46, width, self.heightForWidth(width))
