"""Jobs that behave badly in known ways. A child process imports them by name."""

import os
import signal
import time

from endolab.core.errors import UserError


def count(progress):
    for number in range(3):
        progress(number / 3, "Counting", number)
    return os.getpid()


def run_forever(progress, listens=True):
    progress(0, "Running", os.getpid())
    while True:
        time.sleep(0.01)
        if listens:
            progress(0.5)


def fail(how, progress):
    if how == "killed":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    if how == "crash":
        os._exit(3)
    raise {"user": UserError("Mend this."), "memory": MemoryError(), "bug": KeyError("x")}[how]
