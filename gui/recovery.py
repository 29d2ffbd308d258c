"""Offers the last snapshot when a project's database turns out to be damaged."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ..core.jobs.job import Job
from ..core.project import DATABASE
from ..core.project.database import DamagedDatabase
from ..core.project.snapshots import Snapshot
from .form_dialog import FormDialog
from .session import Session

_LOOKING = "Looking for a snapshot"


class RecoveryOffer:
    def __init__(self, session: Session, open_project: Callable[[Path], None], window: QWidget) -> None:
        self._session, self._open_project, self._window = session, open_project, window
        self.dialog: FormDialog | None = None
        session.damage_found.connect(self._look_for_snapshot)

    def _look_for_snapshot(self, damage: DamagedDatabase) -> None:
        if damage.path.name != DATABASE:
            self._offer(damage, None)
        elif not (_LOOKING in self._session.jobs.unfinished or self.dialog):
            job = Job("endolab.core.project.recovery:last_sound_snapshot", {"folder": damage.path.parent})
            self._session.jobs.start(_LOOKING, job, partial(self._offer, damage))

    def _offer(self, damage: DamagedDatabase, snapshot: Snapshot | None) -> None:
        if snapshot is None:
            self._session.told.emit(str(damage), True)
            return
        about = (
            f"{damage.path} is damaged. Its last snapshot is from {snapshot.time.astimezone():%Y-%m-%d %H:%M}, "
            "and has none of the edits made since. The damaged file will be kept beside it."
        )
        recover = partial(self._recover, damage.path.parent, snapshot)
        self.dialog = FormDialog(self._window, "The project is damaged", about, {}, recover, "Go back to the snapshot")
        self.dialog.finished.connect(lambda: setattr(self, "dialog", None))

    def _recover(self, folder: Path, snapshot: Snapshot) -> None:
        def reopen(news: str) -> None:
            self._open_project(folder)
            self._session.told.emit(news, False)

        self._session.close()
        job = Job("endolab.core.project.recovery:recover", {"folder": folder, "snapshot": snapshot.path})
        self._session.jobs.start("Recovering", job, reopen)
