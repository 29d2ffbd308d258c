"""Offers the last snapshot when a project's database turns out to be damaged."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from ..core.jobs.job import Job
from ..core.project import DATABASE
from ..core.project.database import DamagedDatabase
from ..core.project.recovery import last_sound_snapshot
from . import preferences
from .session import Session
from .widgets import column, label


class RecoveryOffer(QDialog):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._folder = session, Path()
        self.setWindowTitle("The project is damaged")
        self.text = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Go back to the snapshot", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._recover)
        self.setLayout(column(self.text, buttons, margin=14, spacing=10))
        self.setMinimumWidth(540)
        session.damage_found.connect(self._offer)

    def _offer(self, damage: DamagedDatabase) -> None:
        if self.isVisible():
            return
        self._folder = damage.path.parent
        snapshot = last_sound_snapshot(self._folder) if damage.path.name == DATABASE else None
        if snapshot is None:
            self._session.told.emit(str(damage), True)
            return
        self.text.setText(
            f"{damage.path} is damaged. Its last snapshot is from {snapshot.time.astimezone():%Y-%m-%d %H:%M}, "
            "and has none of the edits made since. The damaged file will be kept beside it."
        )
        self.open()

    def _recover(self) -> None:
        session, folder = self._session, self._folder

        def reopen(news: str) -> None:
            session.open(folder)
            preferences.note_opened(folder)
            session.told.emit(news, False)

        session.close()
        session.jobs.start("Recovering", Job("endolab.core.project.recovery:recover", {"folder": folder}), reopen)
