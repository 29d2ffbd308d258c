"""Labelling while a long import, or any other program, is writing to the project."""

import sqlite3
from contextlib import closing

import pytest
from samples import label, labels_in

from endolab.core.errors import UserError
from endolab.core.importing import ImportOptions, import_labels
from endolab.core.jobs.job import Job
from endolab.core.project import Project, database
from endolab.gui import history_commands
from endolab.gui.exchange.import_dialog import ImportDialog


@pytest.fixture
def writer(user):
    with closing(sqlite3.connect(user.session.project.store.path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def shown(user):
    return [(one.start, one.stop, user.session.classes[one.label].name) for one in user.session.segments]


def test_labels_show_at_once_and_are_stored_in_order_when_it_is_free(user, writer):
    user.label_at((10, "1"), (50, "2"), (90, "3"))
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Y")
    expected = [(10, 50, "marking"), (50, 250, "injection")]
    assert (shown(user), user.labels, user.message) == (expected, [], "")
    assert "2 edits" in user.session.waiting.chip().text
    writer.rollback()
    user.wait_for(lambda: user.labels == expected)
    assert (shown(user), user.session.waiting.chip()) == (expected, None)
    user.press("Ctrl+Z")
    assert user.labels == [(10, 250, "marking")]


def test_playing_and_labelling_go_on_while_it_commits(user, writer):
    writer.rollback()
    writer.execute("BEGIN EXCLUSIVE")
    user.press("1", "Space")
    user.wait_for(lambda: user.player.frame > 5)
    user.press("2", "Space")
    assert (len(shown(user)), user.message) == (2, "")


def test_a_label_that_waits_is_stored_before_any_later_edit(user, writer):
    user.press("1")
    writer.rollback()
    store = user.session.project.store
    user.session.project.lanes.add("Later")
    assert store.undo().description == "Add lane Later"
    assert store.undo_description() == "Start marking"


def test_undo_does_not_wait_and_then_take_back_what_the_other_wrote(user, request):
    user.press("1")
    request.getfixturevalue("writer")
    user.press("Ctrl+Z")
    assert ("no undo" in user.window.statusBar().hint.text(), len(user.labels)) == (True, 1)


def test_an_edit_that_no_longer_applies_is_named_and_the_rest_are_stored(project, recording, user, request):
    label(project, recording, "AB", (0, 40, "marking"))
    user.wait_for(lambda: user.session.segments)
    writer = request.getfixturevalue("writer")
    user.label_at((20, "S"), (100, "2"))
    writer.execute("DELETE FROM segments")
    writer.commit()
    user.wait_for(lambda: user.labels == [(100, 250, "injection")])
    assert user.message.startswith("Not stored: “Split segment” in case01. ")


@pytest.mark.parametrize(("key", "is_stored"), [("Del", False), ("M", False), ("S", False), ("3", True)])
def test_an_edit_that_waits_never_falls_on_another_segment(project, recording, user, request, key, is_stored):
    label(project, recording, "AB", (0, 40, "marking"), (40, 60, "injection"))
    user.wait_for(lambda: user.session.segments)
    writer = request.getfixturevalue("writer")
    user.label_at((20, key))
    writer.execute("DELETE FROM segments WHERE start = 40")
    writer.execute("UPDATE segments SET stop = 200")
    writer.commit()
    user.wait_for(lambda: not user.session.waiting.count)
    assert (user.labels != [(0, 200, "marking")], "replaced meanwhile" not in user.message) == (is_stored, is_stored)


def test_an_activity_is_started_and_ended_while_it_waits(user, writer):
    user.label_at((20, "1"), (60, "Esc"))
    writer.rollback()
    user.wait_for(lambda: user.labels == [(20, 60, "marking")])


def test_a_polygon_closed_during_an_import_is_kept_to_close_again(user):
    user.session.edit_by_job("Importing", Job("sample_jobs:run_forever", {"listens": True}), print)
    user.press("1", "P")
    for point in ((20, 20), (100, 20), (100, 100)):
        user.on_picture(point)
    user.press("Return")
    assert ("Importing is not finished" in user.message, user.labels) == (True, [])
    user.session.jobs.cancel_all()
    user.wait_for(lambda: user.labels)
    user.press("Return")
    assert user.session.project.contours.count() == 1


def test_the_window_closes_only_once_they_are_stored(project, recording, user, writer, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_TO_WAIT_FOR_OTHERS", 0)
    user.press("1")
    assert not user.window.close()
    assert "1 edit cannot be stored yet" in user.message
    writer.rollback()
    assert user.window.close()
    with Project(project.folder) as reopened:
        assert labels_in(reopened, recording) == [(0, 250, "marking")]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "case01.csv").write_text("start_frame,stop_frame,label\n0,250,marking\n")
    return tmp_path / "case01.csv"


def test_a_label_made_just_after_an_import_was_started_comes_after_it(user, table):
    user.window.files.open([table])
    dialog = user.window.findChild(ImportDialog)
    user.wait_for(dialog.go_button.isEnabled)
    user.player.seek(100)
    dialog.accept()
    user.window.workspaces.current.activities.label(user.session.project.classes.named("injection"))
    user.wait_for(lambda: user.labels == [(0, 100, "marking"), (100, 250, "injection")])
    assert "Ctrl+Z undoes your 1 edit since, and then this." in user.message


def test_an_import_never_replaces_what_was_made_after_its_preview(project, recording, table):
    label(project, recording, "AB", (0, 40, "injection"))
    seen = import_labels(project.folder, [table], ImportOptions(dry_run=True)).last_edit
    agreed = ImportOptions(replace=True, previewed_at=seen)
    label(project, recording, "AB", (100, 140, "injection"))
    with pytest.raises(UserError, match="after its preview"):
        import_labels(project.folder, [table], agreed)
    assert (100, 140, "injection") in labels_in(project, recording)


def test_a_large_edit_is_undone_and_redone_in_the_background(user, table, monkeypatch):
    monkeypatch.setattr(history_commands, "_MOST_ROWS_AT_ONCE", 0)
    import_labels(user.session.project.folder, [table])
    for key, title, labels in (("Ctrl+Z", "Undoing", []), ("Ctrl+Y", "Redoing", [(0, 250, "marking")])):
        user.press(key)
        assert user.session.jobs.unfinished == [title]
        user.wait_for(lambda: not user.session.jobs.are_visible)
        assert shown(user) == labels


def test_a_job_that_closing_stopped_is_named_on_opening_once(user, project, start):
    user.session.jobs.start("Importing", Job("sample_jobs:run_forever", {"listens": True}))
    user.window.close()
    again = start(project.folder)
    again.wait_for(lambda: "still running: Importing" in again.message)
    again.window.close()
    assert start(project.folder).message == ""
