"""Several jobs at once, each in a child process of its own."""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

from .job import Job, run_in_child
from .progress import SILENT, Progress, Report


def run_together(jobs: Sequence[Job], progress: Progress = SILENT) -> list[Any]:
    """If one fails or the listener cancels, all stop."""
    done, cancel = [0.0] * len(jobs), threading.Event()

    def run(place: int) -> Any:
        def note(report: Report) -> None:
            done[place] = report.fraction

        return run_in_child(jobs[place], Progress(note), cancel)

    with ThreadPoolExecutor(max(len(jobs), 1)) as threads:
        running = [threads.submit(run, place) for place in range(len(jobs))]
        try:
            while not all(one.done() for one in running):
                for finished in wait(running, 0.1, FIRST_EXCEPTION).done:
                    finished.result()
                progress(sum(done) / len(jobs))
            return [one.result() for one in running]
        finally:
            cancel.set()
