"""A child process with a pipe to it. It yields the processor to the window and never outlives its parent."""

import multiprocessing
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ..streams import stand_in_for_missing_console

Send = Callable[[Any], None]
Main = Callable[["queue.SimpleQueue[Any]", Send], None]


class ChildEnded(Exception):
    def __init__(self, exit_code: int | None) -> None:
        super().__init__(f"exit code {exit_code}")
        self.exit_code = exit_code


class Child:
    """Runs `main(inbox, send)` in a new interpreter."""

    def __init__(self, main: Main) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would copy Qt's and the decoders' locked state
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_start, args=(main, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def send(self, message: Any) -> None:
        with suppress(OSError):  # `receive` is where a child's end is noticed
            self._pipe.send(message)

    def receive(self, timeout: float) -> Any:
        """The next message, or None if there is none in time."""
        try:
            return self._pipe.recv() if self._pipe.poll(timeout) else None
        except (EOFError, OSError):
            self._process.join()
            raise ChildEnded(self._process.exitcode) from None

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _start(main: Main, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the parent too, which decides
    stand_in_for_missing_console()
    multiprocessing.current_process().daemon = False  # or it could start no children of its own
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(15)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, inbox), daemon=True).start()
    main(inbox, pipe.send)


def _listen(pipe: Connection, inbox: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pipe.recv())
    finally:
        os._exit(1)  # the pipe closes when the parent ends, however it ends
