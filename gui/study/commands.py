"""The Study menu, and the automatic snapshots."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from ...core.errors import UserError
from ...core.jobs.job import Job
from ...core.project import SUFFIX, snapshots
from ..actions import Actions, Command, Needs
from ..chips import Chip
from ..form_dialog import FormDialog, open_choices
from ..output_field import OutputField
from ..preview_dialog import PreviewDialog
from ..session import Session

if TYPE_CHECKING:
    from .window import StudyWindow

_MILLISECONDS_BETWEEN_LOOKS = 60_000
_HANDING_OUT = (
    "Give your colleague this folder and the videos. If the videos lie elsewhere on their laptop, "
    "File ▸ Find moved videos finds them. When the folder comes back, choose Study ▸ Merge a copy."
)


class StudyCommands:
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._actions, self._parent = session, actions, window
        self.window: StudyWindow | None = None
        command = partial(Command, needs=Needs.PROJECT)
        actions.add(
            "Study",
            command("overview", "Overview…", partial(self.show, "Overview"), ("Ctrl+U",)),
            command("agreement", "Agreement between raters…", partial(self.show, "Agreement")),
            command("history", "History and snapshots…", partial(self.show, "History"), ("Ctrl+H",)),
        )
        actions.add(
            "Study",
            command("blind", "Work blind to other raters and predictions", self._toggle_blind, is_toggle=True),
            command("hand_out", "Hand out a copy…", self._hand_out),
            command("merge_copy", "Merge a copy…", self._choose_copy),
        )
        session.project_changed.connect(self._on_project)
        timer = QTimer(window, interval=_MILLISECONDS_BETWEEN_LOOKS)
        timer.timeout.connect(self._take_snapshot)
        timer.start()

    def chip(self) -> Chip | None:
        return Chip("Blind") if self._actions["blind"].isChecked() else None

    def show(self, tab: str) -> None:
        from .window import StudyWindow

        self._session.player.pause()
        self._session.require_sight()
        self.window = self.window or StudyWindow(self._parent, self._session)
        self.window.show_tab(tab)

    def merge(self, copy: Path) -> None:
        session = self._session

        def job(dry_run: bool) -> Job:
            arguments = {"folder": session.project.folder, "copy": copy, "dry_run": dry_run}
            return Job("endolab.core.study.merging:merge_copy", arguments)

        def done(merged: Any) -> None:
            heading = [f"Merged {copy.name}. {session.how_to_undo}"] if merged.edits else []
            session.told.emit("\n".join([*heading, *merged.summary()]), bool(merged.conflicts))

        dialog = PreviewDialog(
            self._parent, f"Merge {copy.name}", "Merge", {}, lambda: session.edit_by_job("Merging", job(False), done)
        )
        dialog.rehearse(job(True))

    def _choose_copy(self) -> None:
        start = str(self._session.project.folder.parent)
        if name := QFileDialog.getExistingDirectory(self._parent, f"The copy that came back ({SUFFIX})", start):
            self.merge(Path(name))

    def _hand_out(self) -> None:
        session, project = self._session, self._session.project
        rater = open_choices([name for name in project.raters() if name != project.rater], "Name or initials")
        blind, out = QCheckBox("Leave the others' labels out of it"), OutputField(project.folder.parent)
        blind.setChecked(True)
        rater.currentTextChanged.connect(
            lambda name: out.suggest(f"{project.name}-{''.join(filter(str.isalnum, name))}", SUFFIX)
        )

        def start() -> None:
            if not rater.currentText().strip():
                raise UserError("Say who will label in it.")
            path = out.path
            arguments = {
                "folder": project.folder,
                "out": path,
                "rater": rater.currentText(),
                "blind": blind.isChecked(),
            }
            job = Job("endolab.core.study.handing_out:hand_out", arguments)
            session.jobs.start("Copying", job, lambda _: session.told.emit(f"The copy is {path}.", False))

        FormDialog(
            self._parent, "Hand out a copy", _HANDING_OUT, {"For": rater, "Blind": blind, "To": out}, start, "Hand out"
        )

    def _toggle_blind(self) -> None:
        try:
            self._session.set_blind(self._actions["blind"].isChecked())
        finally:
            self._on_project()

    def _on_project(self) -> None:
        self._actions["blind"].setChecked(self._session.has_project and self._session.project.is_blind)
        if self.window:
            self.window.hide()

    def _take_snapshot(self) -> None:
        session = self._session
        if session.has_project and not session.jobs.running and snapshots.is_due(session.project):
            job = Job("endolab.core.project.snapshots:take_if_due", {"folder": session.project.folder})
            session.jobs.start("Snapshot", job, unseen=True)
