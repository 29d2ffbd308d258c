import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from samples import contents, labels_in

from endolab.core import segment_edits as edits
from endolab.core.clock import Clock
from endolab.core.contour_edits import add_piece
from endolab.core.errors import UserError
from endolab.core.labels import Region, Segment, Track
from endolab.core.project import Project
from endolab.core.video.file import VideoFile

TRIANGLE = ((0, 0), (9, 0), (0, 9))


def begin(project, recording, frame, name, rater=None):
    track = Track(recording.id, project.lanes.all()[0].id, rater or project.rater)
    label = project.classes.named(name).id
    project.segments.change(track, f"Start {name}", lambda old: edits.begin(old, frame, label, recording.frames))


def act(project, choice, frame):
    if not project.recordings.all():
        return
    recording, classes = project.recordings.all()[0], project.classes.all()
    label, other = classes[frame % len(classes)], classes[frame // 7 % len(classes)]
    change = partial(project.segments.change, project.own_track(recording.id), "Edit")
    steps = [
        *[lambda: begin(project, recording, frame, label.name)] * 3,
        *(
            lambda edit=edit: change(lambda old: edit(old, frame))
            for edit in (edits.split, edits.merge_with_next, edits.delete)
        ),
        lambda: change(lambda old: edits.end(old, frame, 50)),
        lambda: change(lambda old: edits.move_boundary(old, old[-1].start if old else 0, frame, 50)),
        lambda: project.segments.watch(project.own_track(recording.id), 0, frame),
        lambda: project.classes.rename(label.id, f"class {frame}"),
        lambda: project.classes.merge(label.id, other.id),
        lambda: project.classes.delete(label.id),
        lambda: project.classes.set_key(label.id, other.key),
        lambda: project.contours.change(
            project.contours.add_instrument(recording.id).id, frame, "Draw", partial(add_piece, outline=TRIANGLE)
        ),
        lambda: project.recordings.remove(recording),
        project.store.undo,
        project.store.redo,
    ]
    with suppress(UserError):
        steps[choice % len(steps)]()


@given(some.lists(some.tuples(some.integers(0, 16), some.integers(0, 49)), max_size=25))
def test_any_edits_can_be_undone_and_redone(steps):
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "p", "dreams") as project:
        blank = contents(project)
        project.recordings.add(
            VideoFile(Path(folder) / "v.mp4", "0", Path()), [Clock(np.arange(51.0))], (64, 64), Region(0, 0, 64, 64), ""
        )
        for step in steps:
            act(project, *step)
        edited, undone = contents(project), 0
        while project.store.undo_description():
            project.store.undo()
            undone += 1
        assert contents(project) == blank
        for _ in range(undone):
            project.store.redo()
        assert contents(project) == edited


def test_undo_outlasts_a_restart_and_a_new_edit_clears_redo(project, recording):
    begin(project, recording, 10, "marking")
    begin(project, recording, 50, "injection")
    with Project(project.folder) as again:
        assert again.store.undo().description == "Start injection"
        assert labels_in(again, recording) == [(10, 250, "marking")]
        begin(again, recording, 70, "injection")
        assert again.store.redo_description() is None


def test_the_log_keeps_deletions_and_undos(project, recording):
    begin(project, recording, 10, "marking")
    project.store.undo()
    last = project.store.rows("SELECT * FROM edits JOIN changes ON edit = number ORDER BY number DESC")[0]
    assert (last["kind"], last["rater"], last["after"]) == ("undo", "AB", None)
    assert '"start": 10' in last["before"]


def test_undo_never_tramples_another_raters_later_work(project, recording):
    track, label = project.own_track(recording.id), project.classes.named("marking").id
    project.segments.change(track, "Label", lambda _: [Segment(0, 50, label)])
    project.segments.change(track, "Delete", lambda _: [])
    project.set_rater("CD")
    begin(project, recording, 20, "injection", rater="AB")
    project.set_rater("AB")
    with pytest.raises(UserError, match="another rater"):
        project.store.undo()
    assert labels_in(project, recording) == [(20, 250, "injection")]


def test_watching_is_kept_through_undo(project, recording):
    track = project.own_track(recording.id)
    begin(project, recording, 10, "marking")
    project.segments.watch(track, 10, 60)
    begin(project, recording, 100, "injection")
    project.store.undo()
    assert project.segments.of(track)[0].open_from == 60
    assert project.store.undo().description == "Start marking"
