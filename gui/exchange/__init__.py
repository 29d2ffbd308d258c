"""Importing labels and predictions, and exporting, from the window."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from ...core.errors import AnswerNeeded, message_for
from ...core.formats import LABEL_SUFFIXES
from ..actions import Actions, Command, Needs
from ..session import Session
from ..widgets import file_filter


class Exchange:
    """Its dialogs are imported when first shown, so that they cost the window's start nothing."""

    def __init__(self, session: Session, actions: Actions, window: QWidget) -> None:
        self._session, self._window = session, window
        self.predictions_imported: Callable[[], object] = lambda: None
        actions.add(
            "File",
            Command("import", "Import labels or contours…", partial(self._choose_files, "labels"), ("Ctrl+I",)),
            Command("import_folder", "Import a folder of labels or masks…", partial(self._choose_folder, "labels")),
            Command("import_predictions", "Import predictions…", partial(self._choose_files, "predictions")),
            Command(
                "import_predictions_folder",
                "Import a folder of predictions…",
                partial(self._choose_folder, "predictions"),
            ),
            Command("export", "Export…", self._export, ("Ctrl+E",), needs=Needs.PROJECT),
        )

    def import_files(self, paths: Sequence[Path], kind: str = "labels") -> None:
        """Labels are shown first. Predictions change none, so they come straight in unless there is a question."""
        from ...core.importing import ImportOptions

        self._preview(paths, kind) if kind == "labels" else self._run(paths, kind, ImportOptions())

    def _preview(self, paths: Sequence[Path], kind: str) -> None:
        from .import_dialog import ImportDialog

        ImportDialog(self._window, self._session, paths, kind, partial(self._run, paths))

    def _run(self, paths: Sequence[Path], kind: str, options: Any) -> None:
        from .import_dialog import import_job

        def fail(error: Exception) -> None:
            if isinstance(error, AnswerNeeded):
                self._preview(paths, kind)
            else:
                self._session.told.emit(f"Nothing was imported. {message_for(error)}", True)

        start = self._session.edit_by_job if kind == "labels" else self._session.jobs.start
        start("Importing", import_job(self._session, paths, kind, options), partial(self._on_imported, kind), fail)

    def _on_imported(self, kind: str, report: Any) -> None:
        if kind == "labels":
            self._session.told.emit(f"Imported: {report.summary()[0]} {self._session.how_to_undo}", False)
        else:
            self._session.notice_outside_edits()
            self._session.told.emit("\n".join(report.summary()), False)
            self.predictions_imported()

    def _choose_files(self, kind: str) -> None:
        kinds = file_filter(kind.title(), [*LABEL_SUFFIXES, ".png"])
        if names := QFileDialog.getOpenFileNames(
            self._window, f"Import {kind}", str(self._session.project.folder.parent), kinds
        )[0]:
            self.import_files([Path(name) for name in names], kind)

    def _choose_folder(self, kind: str) -> None:
        if name := QFileDialog.getExistingDirectory(
            self._window, f"Import a folder of {kind}", str(self._session.project.folder.parent)
        ):
            self.import_files([Path(name)], kind)

    def _export(self) -> None:
        from .export_dialog import ExportForm

        self._session.player.pause()
        ExportForm(self._window, self._session)
