"""Shows what an import will do. Where the command line names an option, it asks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from ...core.errors import AnswerNeeded
from ...core.importing import Imported, ImportOptions
from ...core.jobs.job import Job
from ..form_dialog import choices, fill_choices, open_choices
from ..preview_dialog import PreviewDialog
from ..session import Session

_IMPORTERS = {
    "labels": "endolab.core.importing:import_labels",
    "predictions": "endolab.core.importing.predictions:import_predictions",
}
_MOST_NOTES = 200
_MILLISECONDS_TO_TYPE = 400


def import_job(session: Session, paths: Sequence[Path], kind: str, options: ImportOptions) -> Job:
    return Job(_IMPORTERS[kind], {"folder": session.project.folder, "paths": list(paths), "options": options})


class ImportDialog(PreviewDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        paths: Sequence[Path],
        kind: str,
        run: Callable[[str, ImportOptions], object],
    ) -> None:
        self._session, self._paths, self._kind, project = session, paths, kind, session.project
        self.video = choices(
            {"": "The one that the file names", **{one.name: one.name for one in project.recordings.all()}}
        )
        self.rater = open_choices(project.raters(), f"The file's, or else {project.rater}")
        self.lane = open_choices([one.name for one in project.lanes.all()], "The file's, or else the first")
        self.units, self.observation = choices({"": "", "seconds": "Seconds", "frames": "Frames"}), QComboBox()
        self._previewed_at: int | None = None
        fields = {"Video": self.video, "Rater": self.rater, "Lane": self.lane}
        questions = {"Its numbers are": self.units, "Observation": self.observation}
        # The preview has said what gives way, so going on is the answer.
        super().__init__(
            parent,
            f"Import {kind}",
            "Import",
            fields | questions,
            lambda: run(self._kind, replace(self._options, replace=True, previewed_at=self._previewed_at)),
        )
        pause = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_TYPE)
        pause.timeout.connect(self._rehearse)
        for field in (fields | questions).values():
            self.form.setRowVisible(field, field in fields.values())
            field.currentTextChanged.connect(lambda: self.go_button.setEnabled(False))
            field.currentTextChanged.connect(lambda: pause.start())
        self._rehearse()

    def show_report(self, report: Any) -> None:
        super().show_report(report)
        if isinstance(report, Imported):
            self.text.setPlainText("\n\n".join(report.summary(_MOST_NOTES)))
            self.go_button.setText("Import, and replace them" if report.replaced_by_hand else "Import")
            self._offer_observations(report.observations)
            self._previewed_at = report.last_edit

    def show_problem(self, error: Exception) -> None:
        super().show_problem(error)
        if not isinstance(error, AnswerNeeded):
            return
        if error.option == "predictions":
            self._kind = "predictions"
            self.go_button.setText("Import as predictions")
            self._rehearse()
        elif field := {"units": self.units, "video": self.video, "observation": self.observation}.get(error.option):
            self._offer_observations(error.choices)
            self.text.appendPlainText("\nChoose below.")
            self.form.setRowVisible(field, True)
            field.setFocus()

    @property
    def _options(self) -> ImportOptions:
        rater, lane = (field.currentText().strip() or None for field in (self.rater, self.lane))
        video, units, observation = (one.currentData() or None for one in (self.video, self.units, self.observation))
        return ImportOptions(video, rater, lane, units=units, observation=observation)

    def _offer_observations(self, names: Sequence[str]) -> None:
        if len(names) > 1 and not self.observation.count():
            fill_choices(self.observation, {"": "All", **{name: name for name in names}}, "")
            self.form.setRowVisible(self.observation, True)

    def _rehearse(self) -> None:
        self.rehearse(import_job(self._session, self._paths, self._kind, replace(self._options, dry_run=True)))
