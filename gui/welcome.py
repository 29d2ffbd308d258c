"""What the window shows before anything is open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from .actions import Actions
from .widgets import STRETCH, button, column, label, row


class Welcome(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(88, 88))
        lines = (
            logo,
            label("Drop a video here", "title"),
            label("Labels are kept in a project folder beside it, and stored as you work.", "hint"),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = (
            button("Open a video…", actions["add_videos"].trigger, "primary"),
            button("Open a project…", actions["open_project"].trigger),
            button("New project…", actions["new_project"].trigger),
            button("Open the demo", actions["demo"].trigger),
        )
        for choice in choices:
            choice.setAutoDefault(True)  # which lets Enter press it
        self.setLayout(
            column(STRETCH, *lines, row(STRETCH, *choices, STRETCH, margin=12, spacing=10), STRETCH, spacing=12)
        )
