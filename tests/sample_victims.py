"""Processes that work until they are killed."""

import random

from sample_studies import Study


def run_job(folder, job, pipe):
    pipe.send("begun")
    Study(folder).run(job)


def label_in_the_window(folder, seed, pipe):
    """After each key, it says how many edits the window has shown as stored."""
    from PySide6.QtCore import QSettings
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from endolab.gui.app import open_window

    app, chance = QApplication([]), random.Random(seed)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder.parent))
    window = open_window([folder])
    window.activateWindow()
    while not (window.session.has_project and app.activeWindow()):
        app.processEvents()
    while True:
        window.session.player.seek(chance.randrange(window.session.video.frames))
        QTest.keySequence(window.canvas, QKeySequence(chance.choice(["1", "2", "3", "S", "M", "Del", "Ctrl+Z"])))
        pipe.send(window.session.project.store.value("SELECT max(number) FROM edits"))
