"""Starts the window, and is the one place where an error becomes a message in it."""

import gc
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from ..core.errors import message_for
from ..core.log import log_crashes, start_log
from . import preferences
from .theme import apply_theme
from .window import Window


def open_window(paths: Sequence[Path]) -> Window:
    """With no paths, it reopens the last project."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    apply_theme(app)
    window = Window()

    def show_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if message_for(error) is None:
            traceback.print_exception(error)
        window.session.report(error)

    sys.excepthook = show_error
    window.show()
    QTimer.singleShot(0, window, lambda: window.files.open(paths or preferences.recent_projects()[:1]))
    gc.freeze()  # a full collection of all that start-up made would stall playback
    return window


def run(paths: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    start_log()
    log_crashes()
    app = QApplication(["EndoLab"])
    app.setDesktopFileName("EndoLab")
    window = open_window(paths)
    app.exec()
    window.close()
