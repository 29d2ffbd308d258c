"""From a click in the window to its outline on screen: python benchmarks/clicking.py VIDEO"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.gui.app import open_window


def wait(condition):
    """Returns the milliseconds between turns of the event loop meanwhile."""
    loop, timer, turns = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]
    timer.timeout.connect(lambda: (turns.append(time.perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    return list(1000 * np.diff(turns))


def measure(folder):
    window, random = open_window([folder]), np.random.default_rng(0)
    session, tool, canvas = window.session, window.tools.click, window.canvas
    wait(lambda: session.player.is_exact and not session.jobs.running)
    window.tools.use("click")
    turns, clicks = [], [[], [], []]
    for frame in np.linspace(0, session.video.frames - 1, 6).astype(int).tolist():
        session.player.seek(frame)
        turns += wait(lambda: tool.hint.startswith("Click the"))
        for _ in range(4):
            for times in clicks:
                place = QPointF(*random.uniform(0.1, 0.9, 2) * (session.video.width, session.video.height))
                started = time.perf_counter()
                QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.view.map(place).toPoint())
                wait(lambda: tool.hint.startswith("Enter"))
                canvas.repaint()
                times.append(1000 * (time.perf_counter() - started))
            tool.take_back(), tool.take_back(), tool.take_back()
            wait(lambda: tool.hint.startswith("Click the"))
    print(
        f"Clicks 1 to 3: median {np.median(clicks, axis=1).round()} ms, 95th percentile {np.percentile(clicks, 95):.0f}"
    )
    print(f"While encoding, 99% of turns are under {np.percentile(turns, 99):.0f} ms, at most {max(turns):.0f}")
    window.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    video, app = parser.parse_args().video, QApplication([])
    with tempfile.TemporaryDirectory() as temporary, Project.create(Path(temporary) / "study") as project:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, temporary)
        add_videos(project.folder, [video])
        measure(project.folder)
