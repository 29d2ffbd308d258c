"""Times the real window on a video, beside cv2.VideoCapture in the same run: python benchmarks/window.py VIDEO

Each time runs from the command to the picture having been painted. Use a long 1080p file, and a display or Xvfb.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from endolab.core.jobs.job import Job
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.gui.app import open_window
from endolab.gui.window import Window

SEEKS = 30


def wait(seconds: float) -> None:
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


def until_painted(window: Window, act: Callable[[], object], exact_frame: int | None = None) -> float:
    """Milliseconds until the next picture, or until exactly that frame."""
    player, loop = window.session.player, QEventLoop()

    def check() -> None:
        if exact_frame is None or (player.is_exact and player.frame == exact_frame):
            loop.quit()

    player.shown.connect(check)
    started = time.perf_counter()
    act()
    loop.exec()
    window.canvas.repaint()
    elapsed = time.perf_counter() - started
    player.shown.disconnect(check)
    return 1000 * elapsed


def opencv_seek(capture: cv2.VideoCapture, frame: int) -> float:
    started = time.perf_counter()
    capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
    assert capture.read()[0]
    return 1000 * (time.perf_counter() - started)


def report(name: str, times: list[float], baseline: list[float] | None = None) -> None:
    ratios = np.percentile(baseline or times, (50, 95)) / np.percentile(times, (50, 95))
    ratio = "{:6.1f}× and {:.1f}× faster".format(*ratios) if baseline else ""
    print(f"{name:44}{np.median(times):7.1f} ms median{np.percentile(times, 95):8.1f} ms p95  {ratio}", flush=True)


def drag(window: Window, chance: random.Random) -> list[float]:
    """With the mouse, to places all over the video."""
    view = window.timeline.view
    left, right = int(view.time_scale.x_of(0)) + 2, int(view.time_scale.right) - 2
    places = [QPoint(x, 10) for x in chance.sample(range(left, right), 101)]
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=places[0])
    wait(0.3)
    times = [until_painted(window, lambda place=place: QTest.mouseMove(view.viewport(), place)) for place in places[1:]]
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=places[-1])
    return times


def seeks(window: Window, video: Path, chance: random.Random) -> list[float]:
    """The two programs take turns on the same frames, each while the other is at rest. Returns OpenCV's times."""
    player, capture = window.session.player, cv2.VideoCapture(str(video))
    theirs, ours, theirs_back, first_back = [], [], [], []
    for frame in chance.sample(range(400, player.clock.frames), SEEKS):
        theirs.append(opencv_seek(capture, frame))
        theirs_back.append(opencv_seek(capture, frame - 1))
        ours.append(until_painted(window, lambda frame=frame: player.seek(frame), frame))
        first_back.append(until_painted(window, lambda: player.step(-1), frame - 1))
        wait(1.5)
    held = []
    for _ in range(300):
        held.append(until_painted(window, lambda: player.step(-1), player.frame - 1))
        wait(max(1 / 30 - held[-1] / 1000, 0))
    report("cv2.VideoCapture, random seek", theirs)
    report("cv2.VideoCapture, step back", theirs_back)
    report("Exact cold seek", ours, theirs)
    report("Step back, straight after that seek", first_back, theirs_back)
    report("Step back, key held for 300 frames", held, theirs_back)
    return theirs


def play(window: Window, seconds: float, speed: float = 1, title: str = "Play", start: int = 100) -> None:
    player, painted = window.session.player, set()
    until_painted(window, lambda: player.seek(start), start)

    def note(painter: object) -> None:
        painted.add(player.picture.number if player.picture else None)

    window.canvas.overlays.append(note)
    player.set_speed(speed)
    player.play()
    wait(seconds)
    reached = player.frame
    player.pause()
    window.canvas.overlays.remove(note)
    due = player.clock.frame_at(player.clock.time_of(start) + seconds * speed) - start
    pace = (player.clock.time_of(reached) - player.clock.time_of(start)) / seconds
    dropped = f", {100 * max(1 - len(painted) / due, 0):.2f}% dropped" if speed <= 1 else ""
    print(f"{title} at {speed:g}×: {len(painted) / seconds:.1f} pictures a second, at {pace:.2f}×{dropped}", flush=True)


def during(window: Window, job: Job, seconds: float, edits: bool) -> str:
    """How late a 5 ms timer fires while the job runs, the video plays, and a key labels or undoes every second."""
    session, ticks, loop = window.session, [], QEventLoop()
    probe, keys = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer), QTimer(interval=1000)
    probe.timeout.connect(lambda: ticks.append(time.perf_counter()))
    unknown = list(session.classes.values())[-1]
    presses = cycle((partial(window.workspaces.current.activities.label, unknown), window.commands["undo"].trigger))
    keys.timeout.connect(lambda: next(presses)())
    running = session.jobs.start("Timed", job)
    if edits:
        session.waiting.come_after(running)
    running.ended.connect(loop.quit)
    running.failed.connect(print)
    QTimer.singleShot(round(1000 * seconds), loop, loop.quit)
    session.player.seek(0)
    session.player.play()
    probe.start()
    keys.start()
    loop.exec()
    keys.stop()
    if session.project.store.undo_description() == f"Start {unknown.name}":  # so that a kept study stays as it was
        window.commands["undo"].trigger()
    pace = f"{running.report.fraction:.0%} done after" if running in session.jobs.running else "done after"
    # An event posted at any moment waits for the rest of the gap that it falls in.
    moments = np.arange(ticks[0], ticks[-1], 0.001)
    delays = 1000 * (np.array(ticks)[np.searchsorted(ticks, moments)] - moments)
    waits = f"99% of events within {np.percentile(delays, 99):.0f} ms, all within {delays.max():.0f}"
    return f"{pace} {ticks[-1] - ticks[0]:.1f} s; {waits}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--work", type=Path, help="keep the project and its previews here, for the next run")
    parser.add_argument("--all-previews", action="store_true", help="wait for them, and drag again")
    arguments, chance = parser.parse_args(), random.Random(0)
    app = QApplication([])
    with tempfile.TemporaryDirectory() as temporary:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, temporary)
        folder = (arguments.work or Path(temporary)) / "benchmark.endolab"
        is_new = not folder.exists()
        if is_new:
            Project.create(folder, "dreams").close()
            started = time.perf_counter()
            add_videos(folder, [arguments.video])
            print(f"Adding the video: {time.perf_counter() - started:.1f} s")
        window = open_window([folder])
        wait(1)
        print(f"{app.platformName()}, window {window.width()}×{window.height()}, {window.session.video.frames} frames")
        drags = {"Drag, in the first seconds": drag(window, chance)} if is_new else {}
        if window.session.jobs.running:
            wait(30)
            drags["Drag, after half a minute"] = drag(window, chance)
        if arguments.all_previews:
            started = time.perf_counter()
            while window.session.jobs.running:
                wait(1)
            print(f"The previews took {time.perf_counter() - started:.0f} s more")
            drags["Drag, with all previews"] = drag(window, chance)
        window.session.jobs.cancel_all(wait=True)
        baseline = seeks(window, arguments.video, chance)
        for name, times in drags.items():
            report(name, times, baseline)
        play(window, 20)
        play(window, 5, speed=4)
        play(window, 5, speed=16)
        window.close()


if __name__ == "__main__":
    main()
