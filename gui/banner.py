"""Messages over the foot of the picture. They never take the keyboard, so labelling goes on."""

import time

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from . import theme
from .widgets import label, row, tool_button

_SECONDS_TO_READ = 5
_WIDEST = 640
_ABOVE_HINT = 44
_LONGEST_TEXT = 900


class Banner(QFrame):
    def __init__(self, over: QWidget, picture: QWidget) -> None:
        super().__init__(over)
        self._over, self._picture, self._said_at = over, picture, 0.0
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close = QAction(theme.icon("close"), "Dismiss", self)
        close.triggered.connect(self.hide)
        self.setLayout(row(self.text, tool_button(close), margin=10, spacing=8))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hide)
        over.installEventFilter(self)
        picture.installEventFilter(self)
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
        within = self._picture if self._picture.isVisibleTo(self._over) else self._over
        width = min(longest + 70, _WIDEST, within.width() - 20)
        height = self.heightForWidth(width)
        corner = within.mapTo(self._over, QPoint((within.width() - width) // 2, within.height() - height - _ABOVE_HINT))
        self.setGeometry(corner.x(), max(corner.y(), 0), width, height)
