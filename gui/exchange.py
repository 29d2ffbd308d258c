"""Importing labels and predictions, and exporting labels, from the window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ..core.errors import AnswerNeeded, message_for
from ..core.formats import LABEL_SUFFIXES
from ..core.importing import Imported, ImportOptions
from ..core.jobs.job import Job
from .actions import Actions, Command, Needs
from .session import Session
from .widgets import file_filter, menu_text

if TYPE_CHECKING:
    from ..core.prediction_import import ImportedPredictions

_IMPORTERS = {
    "labels": "endolab.core.importing:import_labels",
    "predictions": "endolab.core.prediction_import:import_predictions",
}


class Exchange:
    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._window = session, window
        self.predictions_imported: Callable[[], object] = lambda: None
        actions.add(
            "File",
            Command("import", "Import labels…", partial(self._choose_files, "labels"), ("Ctrl+I",)),
            Command("import_folder", "Import a folder of labels…", partial(self._choose_folder, "labels")),
            Command("import_predictions", "Import predictions…", partial(self._choose_files, "predictions")),
            Command(
                "import_predictions_folder",
                "Import a folder of predictions…",
                partial(self._choose_folder, "predictions"),
            ),
            Command("export", "Export segments…", self._export, ("Ctrl+E",), needs=Needs.PROJECT),
        )

    def import_files(self, paths: Sequence[Path], options: ImportOptions | None = None, kind: str = "labels") -> None:
        options = options or ImportOptions()
        job = Job(_IMPORTERS[kind], {"folder": self._session.project.folder, "paths": list(paths), "options": options})
        self._session.jobs.start("Importing", job, self._on_imported, partial(self._ask, paths, options, kind))

    def _on_imported(self, report: "Imported | ImportedPredictions") -> None:
        self._session.notice_outside_edits()
        self._session.told.emit("\n".join(report.summary()), False)
        if not isinstance(report, Imported):
            self.predictions_imported()

    def _ask(self, paths: Sequence[Path], options: ImportOptions, kind: str, error: Exception) -> None:
        """Where the command line names an option, the window asks."""
        session = self._session
        known = {
            "units": {"Seconds": replace(options, units="seconds"), "Frames": replace(options, units="frames")},
            "replace": {"Replace": replace(options, replace=True)},
        }
        known["predictions"] = {"Import as predictions": options}
        if session.recording and len(paths) == 1 and paths[0].is_file():
            known["video"] = {f"Import into {session.recording.name}": replace(options, video=session.recording.name)}
        if not isinstance(error, AnswerNeeded) or error.option not in known:
            cause = error.question if isinstance(error, AnswerNeeded) else message_for(error) or repr(error)
            session.told.emit(f"Nothing was imported. {cause}", True)
            return
        box = QMessageBox(
            QMessageBox.Icon.NoIcon, f"Import {kind}", error.question, QMessageBox.StandardButton.Cancel, self._window
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        for text, answered in known[error.option].items():
            box.addButton(menu_text(text), QMessageBox.ButtonRole.AcceptRole).clicked.connect(
                lambda _=False, answered=answered: self.import_files(
                    paths, answered, "predictions" if error.option == "predictions" else kind
                )
            )
        box.open()

    def _choose_files(self, kind: str) -> None:
        kinds = file_filter(kind.title(), LABEL_SUFFIXES)
        if names := QFileDialog.getOpenFileNames(
            self._window, f"Import {kind}", str(self._session.project.folder.parent), kinds
        )[0]:
            self.import_files([Path(name) for name in names], kind=kind)

    def _choose_folder(self, kind: str) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, f"Import a folder of {kind}", str(self._session.project.folder.parent)
        ):
            self.import_files([Path(name)], kind=kind)

    def _export(self) -> None:
        session, project = self._session, self._session.project
        session.player.pause()
        suggestion = project.folder.with_name(f"{project.name}-segments.csv")
        if name := QFileDialog.getSaveFileName(
            self._window, "Export segments", str(suggestion), "Segments table (*.csv)"
        )[0]:
            job = Job("endolab.core.exporting:export_labels", {"folder": project.folder, "out": Path(name)})
            session.jobs.start("Exporting", job, lambda exported: session.told.emit(exported.summary(), False))
