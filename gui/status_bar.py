"""The status bar: passing remarks, and each running job with its time left and a way to stop it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QWidget

from .jobs import RunningJob
from .session import Session
from .widgets import button, label, row

_LONGEST_ACTIVITY = 44
_AT_REST = "F1 searches all commands and keys."


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.hint = label(_AT_REST, "hint")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.hint.setIndent(7)
        self.addWidget(self.hint, 1)
        self.setFixedHeight(self.fontMetrics().height() + 14)
        self._expiry = QTimer(self, singleShot=True, interval=8000)
        self._expiry.timeout.connect(lambda: self.hint.setText(_AT_REST))
        session.hinted.connect(self._remark)
        session.jobs.started.connect(self._add_job)

    def _add_job(self, job: RunningJob) -> None:
        self.addPermanentWidget(JobBar(job))
        job.ended.connect(lambda: self._remark(f"{job.title} was cancelled.") if job.is_cancelled else None)

    def _remark(self, text: str) -> None:
        self.hint.setText(text)
        self._expiry.start()


class JobBar(QWidget):
    def __init__(self, job: RunningJob) -> None:
        super().__init__()
        self._job = job
        self._text = label()
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setFixedWidth(150)
        cancel = button("Cancel", job.cancel)
        cancel.setStyleSheet("padding: 1px 10px")
        self.setLayout(row(self._text, self._bar, cancel, spacing=8))
        job.progressed.connect(self._refresh)
        job.ended.connect(self.deleteLater)
        self._refresh()

    def _refresh(self) -> None:
        job = self._job
        activity = "Stopping" if job.is_cancelled else job.report.activity or job.title
        activity = activity if len(activity) <= _LONGEST_ACTIVITY else f"{activity[:_LONGEST_ACTIVITY]}…"
        self._text.setText(f"{activity}{_time_left(job.seconds_left)}")
        self._bar.setValue(round(1000 * job.report.fraction))


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return "…"
    return (
        f" · about {round(seconds / 60)} min left"
        if seconds > 90
        else f" · about {max(round(seconds / 5) * 5, 5)} s left"
    )
