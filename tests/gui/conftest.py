import sys

import pytest
from PySide6.QtCore import QPoint, QPointF, QSettings, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from samples import labels_in

from endolab.gui.app import open_window


class User:
    """Works the window through its keys and mouse."""

    def __init__(self, window, qtbot):
        self.window, self.session, self.player = window, window.session, window.session.player
        self.wait_for = lambda condition, seconds=20: qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    @property
    def labels(self):
        return labels_in(self.session.project, self.session.video)

    @property
    def message(self):
        return "" if self.window.banner.isHidden() else self.window.banner.text.text()

    def settle(self):
        self.wait_for(lambda: self.player.is_exact)

    def press(self, *keys):
        for key in keys:
            if QApplication.activeWindow() is not self.window:
                self.window.activateWindow()
                self.wait_for(lambda: QApplication.activeWindow() is self.window)
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(key))

    def go_to(self, place):
        self.press("G", *str(place), "Return")
        self.settle()

    def label_at(self, *steps):
        for frame, key in steps:
            self.go_to(frame)
            self.press(key)

    def drag(self, widget, *points, button=Qt.MouseButton.LeftButton, before_release=None):
        QTest.mousePress(widget, button, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        if before_release:
            before_release()
        QTest.mouseRelease(widget, button, pos=points[-1])

    def on_picture(self, *points, **options):
        canvas = self.window.canvas
        self.drag(canvas, *(canvas.view.map(QPointF(*point)).toPoint() for point in points), **options)

    def on_track(self, *frames, **options):
        view, row = self.window.timeline.view, self.window.workspaces.current.track_rows[self.session.track]
        self.drag(
            view.viewport(),
            *(QPoint(int(view.time_scale.x_of(frame)) + 1, int(row.y()) + 9) for frame in frames),
            **options,
        )


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    windows, faults = [], []
    monkeypatch.setattr("traceback.print_exception", faults.append)

    def start(*paths):
        window = open_window(paths)
        windows.append(window)
        window.showNormal()
        window.resize(1366, 740)
        qtbot.waitExposed(window)
        qtbot.wait(1)
        return User(window, qtbot)

    yield start
    for window in windows:
        window.close()
        window.deleteLater()
    qtbot.wait(1)
    assert not faults


@pytest.fixture
def user(start, project):
    user = start(project.folder)
    user.settle()
    return user
