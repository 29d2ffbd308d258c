"""Importing and exporting labels from the window."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..core.errors import AnswerNeeded, message_for
from ..core.formats import LABEL_SUFFIXES
from ..core.importing import Imported, ImportOptions
from ..core.jobs.job import Job
from .actions import Actions, Command, Needs
from .session import Session
from .widgets import file_filter, menu_text


class Exchange:
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._window = session, window
        actions.add(
            "File",
            Command("import", "Import labels…", self._choose_files, ("Ctrl+I",)),
            Command("import_folder", "Import a folder of labels…", self._choose_folder),
            Command("export", "Export segments…", self._export, ("Ctrl+E",), needs=Needs.PROJECT),
        )

    def import_files(self, paths: Sequence[Path], options: ImportOptions | None = None) -> None:
        options = options or ImportOptions()
        job = Job(
            "endolab.core.importing:import_labels",
            {"folder": self._session.project.folder, "paths": list(paths), "options": options},
        )
        self._session.jobs.start("Importing", job, self._on_imported, otherwise=partial(self._ask, paths, options))

    def _on_imported(self, report: Imported) -> None:
        self._session.notice_outside_edits()
        self._session.told.emit("\n".join(report.summary()), False)

    def _ask(self, paths: Sequence[Path], options: ImportOptions, error: Exception) -> None:
        """Where the command line names an option, the window asks."""
        session = self._session
        known = {
            "units": {"Seconds": replace(options, units="seconds"), "Frames": replace(options, units="frames")},
            "replace": {"Replace": replace(options, replace=True)},
        }
        if session.recording and len(paths) == 1 and paths[0].is_file():
            known["video"] = {f"Import into {session.recording.name}": replace(options, video=session.recording.name)}
        if not isinstance(error, AnswerNeeded) or error.option not in known:
            cause = error.question if isinstance(error, AnswerNeeded) else message_for(error) or repr(error)
            session.told.emit(f"Nothing was imported. {cause}", True)
            return
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, "Import labels", error.question, QMessageBox.StandardButton.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        for text, answered in known[error.option].items():
            box.addButton(menu_text(text), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
                lambda _=False, answered=answered: self.import_files(paths, answered)
            )
        box.open()

    def _choose_files(self) -> None:
        kinds = file_filter("Labels", LABEL_SUFFIXES)
        if names := QFileDialog.getOpenFileNames(
            self._window, "Import labels", str(self._session.project.folder.parent), kinds
        )[0]:
            self.import_files([Path(name) for name in names])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, "Import a folder of labels", str(self._session.project.folder.parent)
        ):
            self.import_files([Path(name)])

    def _export(self) -> None:
        session, project = self._session, self._session.project
        session.player.pause()
        suggestion = project.folder.with_name(f"{project.name}-segments.csv")
        if name := QFileDialog.getSaveFileName(
            self._window, "Export segments", str(suggestion), "Segments table (*.csv)"
        )[0]:
            job = Job("endolab.core.exporting:export_labels", {"folder": project.folder, "out": Path(name)})
            session.jobs.start("Exporting", job, lambda exported: session.told.emit(exported.summary(), False))
