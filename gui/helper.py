"""A service whose answers arrive on the window's thread."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from ..core.jobs.job import Job
from ..core.jobs.service import Service


class Helper(QObject):
    answered = Signal(object, object)
    failed = Signal(object, object)
    """Each with the request's ticket first."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._service = Service(self.answered.emit, self.failed.emit)

    def ask(self, job: Job, ticket: Any = None) -> None:
        self._service.ask(job, ticket)

    def close(self) -> None:
        self._service.close()
