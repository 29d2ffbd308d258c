"""Runs a job in a child process. It is named by import path, so that what it imports stays out of the caller."""

import pkgutil
import queue
import signal
import threading
import time
import traceback
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from ..errors import UserError, message_for
from ..log import log_event, trace_of
from .child import Child, ChildEnded, Send
from .progress import SILENT, Cancelled, Progress, Report

_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_TO_STOP = 1.0


@dataclass(frozen=True, slots=True)
class Job:
    """`function` is `package.module:name`. It is called with `arguments` and `progress`."""

    function: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Outcome:
    result: Any = None
    error: Exception | None = None
    trace: str = ""


def run_in_child(job: Job, progress: Progress = SILENT, cancel: threading.Event | None = None) -> Any:
    """Wait for the job's result. However it fails, the caller gets `UserError` or `Cancelled` and no child is left."""
    with closing(Worker()) as worker:
        return worker.run(job, progress, cancel)


class Worker:
    """A child process that runs jobs one after another, and keeps what they have loaded."""

    def __init__(self, seconds_to_stop: float = _SECONDS_TO_STOP) -> None:
        """A cancelled job that takes longer than that is killed, and the next one gets a new process."""
        self._child: Child | None = None
        self._seconds_to_stop, self._turn = seconds_to_stop, threading.Lock()

    def run(self, job: Job, progress: Progress = SILENT, cancel: threading.Event | None = None) -> Any:
        """Several threads may call this, and each waits its turn."""
        while not self._turn.acquire(timeout=0.05):
            progress(0, "Waiting its turn")
            if cancel is not None and cancel.is_set():
                raise Cancelled
        try:
            return self._run_now(job, progress, cancel)
        finally:
            self._turn.release()

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _run_now(self, job: Job, progress: Progress, cancel: threading.Event | None) -> Any:
        child = self._child = self._child or Child(_serve)
        child.send(job)
        kill_at = None
        try:
            while kill_at is None or time.monotonic() < kill_at:
                if kill_at is None and cancel is not None and cancel.is_set():
                    child.send(Cancelled())
                    kill_at = time.monotonic() + self._seconds_to_stop
                message = child.receive(timeout=0.05)
                if isinstance(message, Report):
                    progress(message.fraction, message.activity, message.partial)
                elif isinstance(message, _Outcome):
                    if message.trace:
                        log_event(f"{job.function} ended with {message.trace}")
                    if message.error:
                        raise message.error
                    return message.result
            self.close()
            raise Cancelled
        except ChildEnded as end:
            self.close()
            log_event(f"{job.function} ended with {end}")
            killed = end.exit_code == -getattr(signal, "SIGKILL", 9)
            cause = "was stopped by the system, probably for lack of memory" if killed else f"crashed ({end})"
            raise UserError(f"The job {cause}. Your labels are safe. Close other programs and try again.") from None


def _serve(inbox: "queue.SimpleQueue[Any]", send: Send) -> None:
    while True:
        if isinstance(job := inbox.get(), Job):  # anything else cancelled the one before
            _run(job, inbox, send)


def _run(job: Job, inbox: "queue.SimpleQueue[Any]", send: Send) -> None:
    last_sent, last_activity = 0.0, ""

    def forward(report: Report) -> None:
        nonlocal last_sent, last_activity
        if not inbox.empty():
            raise Cancelled
        due = time.monotonic() - last_sent > _SECONDS_BETWEEN_REPORTS
        if due or report.partial is not None or report.activity != last_activity:
            last_sent, last_activity = time.monotonic(), report.activity
            send(report)

    try:
        send(_Outcome(pkgutil.resolve_name(job.function)(**job.arguments, progress=Progress(forward))))
    except Cancelled as error:
        send(_Outcome(error=error))
    except UserError as error:
        send(_Outcome(error=error, trace=trace_of(error)))
    except Exception as error:
        message = message_for(error)
        if message is None:
            traceback.print_exc()
            message = f"The job failed with {type(error).__name__}: {error}. Your labels are safe."
        send(_Outcome(error=UserError(message), trace=trace_of(error)))
