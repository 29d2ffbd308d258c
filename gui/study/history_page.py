"""Who changed what and when, and the snapshots to go back to."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from ...core.jobs.job import Job
from ...core.project.snapshots import snapshots_of
from ...core.study.history import Happening, history_of
from ...core.words import counted
from ..session import Session
from ..widgets import STRETCH, button, column, label, row
from .table import Table

_MOST_EDITS = 1000


class HistoryPage(QWidget):
    def __init__(self, session: Session, go_to: Callable[..., object]) -> None:
        super().__init__()
        self._session, self._go_to = session, go_to
        self._happenings: list[Happening] = []
        self.table, self.snapshots = Table(), QComboBox(placeholderText="None yet")
        self.snapshots.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.table.setSelectionBehavior(Table.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.cellDoubleClicked.connect(self._visit)
        self.restore_button = button("Restore", self._restore)
        self.restore_button.setAutoDefault(False)
        about = label(f"The latest {_MOST_EDITS:,} edits. A double click goes to one.", "hint")
        self.setLayout(
            column(
                row(about, STRETCH, label("Snapshot"), self.snapshots, self.restore_button, spacing=8),
                self.table,
                margin=6,
            )
        )

    def refresh(self, rater: str | None) -> None:
        project = self._session.project
        self._happenings = list(history_of(project, _MOST_EDITS, rater))
        rows = (
            (
                f"{one.time:%Y-%m-%d %H:%M:%S}",
                one.rater,
                one.recording.name if one.recording else "",
                one.description,
                one.changes,
            )
            for one in self._happenings
        )
        self.table.fill(("When", "Who", "Video", "What", "Before → after"), rows)
        self.snapshots.clear()
        for snapshot in snapshots_of(project.folder):
            self.snapshots.addItem(f"{snapshot.time.astimezone():%Y-%m-%d %H:%M}", snapshot.path)
        self.snapshots.setCurrentIndex(0)
        self.restore_button.setEnabled(self.snapshots.count() > 0)

    def _visit(self, place: int) -> None:
        if (one := self._happenings[place]).recording:
            self._go_to(one.recording, one.frame or 0)

    def _restore(self) -> None:
        session, when = self._session, self.snapshots.currentText()

        def done(changed: int) -> None:
            session.told.emit(
                f"Restored the snapshot of {when}, which changed {counted(changed, 'record')}. {session.how_to_undo}",
                False,
            )

        arguments = {"folder": session.project.folder, "snapshot": self.snapshots.currentData()}
        session.edit_by_job("Restoring", Job("endolab.core.project.snapshots:restore", arguments), done)
        self.window().hide()
