"""Processes that work until they are killed, or their disk is full."""

import random

from sample_studies import Study

from endolab.core.errors import message_for


def run_job(folder, job, pipe):
    pipe.send("begun")
    Study(folder).run(job)


def run_job_with_room(folder, job, room, pipe):
    """No file can grow past that many bytes. It sends what the user would be told."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        Study(folder).run(job)
    except Exception as error:
        pipe.send(message_for(error) or repr(error))
    else:
        pipe.send("")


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
