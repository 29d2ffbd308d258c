"""Opening and editing a large study: python benchmarks/study.py VIDEO [--keep DIR]

It has 500 videos, 100,000 segments by two raters, and 100,000 contours. One video holds a tenth of each.
"""

import argparse
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from endolab.core.contour_edits import shift_piece
from endolab.core.labels import Piece, Segment, Track
from endolab.core.project import Project, is_project
from endolab.core.project.adding import add_videos
from endolab.core.study.agreement import agreement_of
from endolab.core.study.overview import overview_of
from endolab.gui.app import open_window

VIDEOS, LABELS = 500, 100_000


def build(folder, video):
    random, turns = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 50, endpoint=False)
    with Project.create(folder, "cholec80", "AB") as project:
        [first] = add_videos(folder, [video]).recordings
        file, clock, lane = project.recordings.video(first), project.recordings.clock(first), project.lanes.all()[0].id
        classes = [one.id for one in project.classes.trainable()]
        for place in range(VIDEOS):
            count = LABELS // 10 if place == 0 else -(-LABELS * 9 // 10 // (VIDEOS - 1) // 2) * 2 + 2
            with project.store.edit("Label a video"):
                one = (
                    project.recordings.add(file, [clock], (first.width, first.height), first.region, "")
                    if place
                    else first
                )
                for rater in ("AB", "CD"):
                    edges = np.sort(random.choice(one.frames, count // 2 + 1, replace=False)).tolist()
                    new = [Segment(*span, random.choice(classes)) for span in pairwise(edges)]
                    project.segments.change(Track(one.id, lane, rater), "", lambda _, new=new: new)
                instrument = project.contours.add_instrument(one.id).id
                for frame in range(count):
                    ring = random.uniform(300, 600, 2) + np.column_stack([250 * np.cos(turns), 60 * np.sin(turns)])
                    project.contours.add(instrument, frame, (Piece(tuple(map(tuple, ring.tolist()))),))


def timed(app, act):
    started = time.perf_counter()
    act()
    app.processEvents()
    app.processEvents()
    return 1000 * (time.perf_counter() - started)


def wait(app, condition):
    while not condition():
        time.sleep(0.002)
        app.processEvents()


def measure(app, folder):
    started, window = time.perf_counter(), open_window([folder])
    session, outlines = window.session, window.outlines
    for what, condition in (("labels", lambda: session.segments), ("exact frame", lambda: session.player.is_exact)):
        wait(app, condition)
        print(f"The window shows its {what} after {time.perf_counter() - started:.2f} s.")
    session.jobs.cancel_all(wait=True)
    recordings, classes = session.project.recordings.all(), list(session.classes.values())
    recordings.sort(key=lambda one: -len(session.project.contours.annotated(one.id)))
    activities = window.workspaces.current.activities
    for title, recording in (("the full video", recordings[0]), ("a usual video", recordings[1])):
        session.show(recording)
        session.jobs.cancel_all(wait=True)
        times = {"label": [], "contour": [], "undo": []}
        for step in range(40):
            session.player.seek(100 + step)
            wait(app, lambda: session.player.is_exact)
            time.sleep(0.4)  # the decoder reads ahead meanwhile, as it does while a person looks
            app.processEvents()
            other = next(one for one in classes if not activities.current or one.id != activities.current.label)
            times["label"].append(timed(app, partial(activities.label, other)))
            times["contour"].append(
                timed(app, lambda: outlines.edit("Move", session.player.frame, lambda old: shift_piece(old, 0, 1, 1)))
            )
            times["undo"].append(timed(app, window.commands["undo"].trigger))
        figures = (f"{kind} {np.median(own):.1f} ({np.percentile(own, 95):.1f})" for kind, own in times.items())
        print(f"Milliseconds until stored and shown in {title}, median (95th percentile): {', '.join(figures)}")
    window.close()
    for job in (overview_of, agreement_of):
        print(f"{job.__name__}: {timed(app, lambda job=job: job(folder)) / 1000:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path, help="of at least 10,000 frames")
    parser.add_argument("--keep", type=Path, help="where to build the study, or find it from the last run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, temporary)
        study = arguments.keep or Path(temporary) / "study"
        if not is_project(study):
            build(study, arguments.video)
        measure(QApplication([]), study)
