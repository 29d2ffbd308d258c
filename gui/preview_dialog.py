"""Says what a job would do, from a dry run of it in the background, before the user lets it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPlainTextEdit, QWidget

from ..core.errors import AnswerNeeded, message_for
from ..core.jobs.job import Job
from .helper import Helper
from .widgets import column


class PreviewDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, verb: str, fields: Mapping[str, QWidget], go: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.form, self.text, self._asked = QFormLayout(), QPlainTextEdit(readOnly=True, tabChangesFocus=True), 0
        for name, field in fields.items():
            self.form.addRow(name, field)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go_button.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._helper = Helper(self)
        self._helper.answered.connect(lambda asked, report: self.show_report(report) if asked == self._asked else None)
        self._helper.failed.connect(lambda asked, error: self.show_problem(error) if asked == self._asked else None)
        self.finished.connect(self._helper.close)
        self.accepted.connect(go)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(self.text, self.form, buttons, margin=14, spacing=10))
        self.resize(680, 440)
        self.open()

    def rehearse(self, job: Job) -> None:
        self._asked += 1
        self._say("Reading…", can_go=False)
        self._helper.ask(job, self._asked)

    def show_report(self, report: Any) -> None:
        self._say("\n\n".join(report.summary()), can_go=True)

    def show_problem(self, error: Exception) -> None:
        self._say(error.question if isinstance(error, AnswerNeeded) else message_for(error) or "", can_go=False)

    def _say(self, text: str, can_go: bool) -> None:
        self.text.setPlainText(text)
        self.go_button.setEnabled(can_go)
