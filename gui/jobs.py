"""Background jobs. A thread waits on each child process and hands its news to the window's thread."""

import threading
import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from ..core.jobs.job import Job, Worker, run_in_child
from ..core.jobs.progress import Cancelled, Progress, Report
from ..core.log import log_event
from ..core.project.database import DamagedDatabase

_SECONDS_BEFORE_ESTIMATE = 3.0
_SECONDS_REMEMBERED = 30.0


class RunningJob(QObject):
    progressed = Signal()
    partial = Signal(object)
    succeeded = Signal(object)
    failed = Signal(object)
    ended = Signal()
    """Last of all, however it ended."""

    _reported = Signal(object)
    _finished = Signal(object, object)

    def __init__(self, title: str, job: Job, parent: QObject, worker: Worker | None = None) -> None:
        super().__init__(parent)
        self.title = title
        self.report = Report(0.0, "Starting")
        self._history: list[tuple[float, float]] = []
        self._cancel, self._is_over = threading.Event(), False
        self._reported.connect(self._on_report)
        self._finished.connect(self._on_finish)
        self._thread = threading.Thread(target=self._wait_for, args=(job, worker), name=title, daemon=True)
        self._thread.start()

    @property
    def is_cancelled(self) -> bool:
        return self._cancel.is_set()

    @property
    def is_awaited(self) -> bool:
        return not (self._is_over or self.is_cancelled)

    @property
    def seconds_left(self) -> float | None:
        """At the recent pace."""
        if len(self._history) < 2:
            return None
        (then, before), (now, done) = self._history[0], self._history[-1]
        return (
            (1 - done) * (now - then) / (done - before)
            if now - then > _SECONDS_BEFORE_ESTIMATE and done > before
            else None
        )

    def cancel(self) -> None:
        if not self._is_over:
            self._cancel.set()
            self.progressed.emit()

    def wait(self) -> None:
        self._thread.join()

    def _wait_for(self, job: Job, worker: Worker | None) -> None:
        run = worker.run if worker else run_in_child
        try:
            self._finished.emit(run(job, Progress(self._reported.emit), self._cancel), None)
        except Exception as error:
            self._finished.emit(None, error)

    def _on_report(self, report: Report) -> None:
        self.report, now = report, time.monotonic()
        if report.fraction:  # loading torch says nothing of the pace
            self._history = [
                *(entry for entry in self._history if now - entry[0] < _SECONDS_REMEMBERED),
                (now, report.fraction),
            ]
        self.progressed.emit()
        if report.partial is not None and not self.is_cancelled:
            self.partial.emit(report.partial)

    def _on_finish(self, result: Any, error: Exception | None) -> None:
        self._is_over = True
        if error is None:
            self.succeeded.emit(result)
        elif not isinstance(error, Cancelled):
            self.failed.emit(error)
        self.ended.emit()


class Jobs(QObject):
    started = Signal(object)
    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[RunningJob] = []
        self._visible: list[RunningJob] = []

    @property
    def are_visible(self) -> bool:
        return any(running in self.running for running in self._visible)

    @property
    def unfinished(self) -> list[str]:
        """The titles of those that the user still waits for."""
        return [one.title for one in self._visible if one in self.running and one.is_awaited]

    def start(
        self,
        title: str,
        job: Job,
        then: Callable[[Any], object] | None = None,
        otherwise: Callable[[Exception], object] | None = None,
        unseen: bool = False,
        worker: Worker | None = None,
    ) -> RunningJob:
        """An unseen job only fills the cache, so the user hears of it only if it finds the project damaged.

        With no `worker`, it gets a process of its own.
        """
        log_event(job.function)
        running = RunningJob(title, job, self, worker)
        self.running.append(running)
        running.ended.connect(lambda: self._forget(running))
        if then:
            running.succeeded.connect(lambda result: running.is_cancelled or then(result))
        if unseen:
            running.failed.connect(self._pass_on_damage)
        else:
            running.failed.connect(otherwise or self.failed)
            self._visible = [*(other for other in self._visible if other in self.running), running]
            self.started.emit(running)
            self.changed.emit()
        return running

    def cancel_all(self, wait: bool = False) -> None:
        for running in self.running:
            running.cancel()
        for running in self.running if wait else ():
            running.wait()

    def _pass_on_damage(self, error: Exception) -> None:
        if isinstance(error, DamagedDatabase):
            self.failed.emit(error)

    def _forget(self, running: RunningJob) -> None:
        self.running.remove(running)
        running.deleteLater()
        self.changed.emit()
