"""A long-lived child that answers the newest request. It starts when first asked, and again after a crash."""

import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any

from .job import Job, Worker
from .progress import Cancelled


class Service:
    """Both callbacks are called on its thread, with the ticket that came with the request."""

    def __init__(self, answer: Callable[[Any, Any], None], fail: Callable[[Any, Exception], None]) -> None:
        self._answer, self._fail = answer, fail
        self._request: tuple[Job, Any] | None = None
        self._wake, self._closed = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="service", daemon=True)
        self._thread.start()

    def ask(self, job: Job, ticket: Any = None) -> None:
        with self._wake:
            self._request = job, ticket
            self._wake.notify()

    def close(self) -> None:
        with self._wake:
            self._closed.set()
            self._wake.notify()
        self._thread.join()

    def _run(self) -> None:
        with closing(Worker()) as worker:
            while request := self._next():
                job, ticket = request
                try:
                    self._answer(ticket, worker.run(job, cancel=self._closed))
                except Cancelled:
                    return
                except Exception as error:
                    self._fail(ticket, error)

    def _next(self) -> tuple[Job, Any] | None:
        with self._wake:
            self._wake.wait_for(lambda: self._request or self._closed.is_set())
            request, self._request = self._request, None
            return None if self._closed.is_set() else request
