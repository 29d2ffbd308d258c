import pytest
from PySide6.QtWidgets import QDialog
from samples import every_label, label, number_on, numbered, write_pictures, write_video

from endolab.core.labels import CONSENSUS, Piece
from endolab.core.project import Project
from endolab.core.project.adding import add_videos


def dialog_of(user):
    user.wait_for(lambda: any(one.isVisible() for one in user.window.findChildren(QDialog)))
    return next(one for one in user.window.findChildren(QDialog) if one.isVisible())


def test_an_import_is_shown_first_and_asks_what_it_must(user, tmp_path):
    (tmp_path / "other.csv").write_text("Phase;Start;End\nMarking;2;4\n<b>;4;5\n")
    user.window.files.open([tmp_path / "other.csv"])
    dialog = dialog_of(user)
    for question, field, answer in (
        ("seconds or a frame", dialog.units, "Seconds"),
        ("no video called", dialog.video, "case01"),
    ):
        user.wait_for(lambda question=question: question in dialog.text.toPlainText())
        field.setCurrentText(answer)
    user.wait_for(dialog.go_button.isEnabled)
    assert ("Marking → marking" in dialog.text.toPlainText(), "New classes: <b>" in dialog.text.toPlainText()) == (
        True,
        True,
    )
    assert not user.labels
    dialog.go_button.click()
    user.wait_for(lambda: user.session.segments)
    assert user.labels == [(50, 100, "marking"), (100, 125, "<b>")]


def test_exporting_takes_two_actions_and_never_replaces_by_itself(user, tmp_path):
    user.press("1")
    for name in ("study-segments.csv", "study-segments-2.csv"):
        user.press("Ctrl+E")
        dialog_of(user).accept()
        user.wait_for(lambda name=name: name in user.message)
        assert "marking" in (tmp_path / name).read_text()


@pytest.fixture
def rated(project, recording):
    label(project, recording, "AB", (0, 100, "marking"), (100, 200, "injection"))
    label(project, recording, "CD", (0, 120, "marking"), (120, 190, "injection"), (190, 200, "marking"))
    project.contours.replace(
        project.contours.add_instrument(recording.id).id, 0, (Piece(((0, 0), (9, 0), (0, 9))),), "CD"
    )
    return project


def test_one_key_settles_each_difference(rated, user):
    before = every_label(rated)
    user.session.activate(list(user.session.tracks)[1])
    assert user.session.track.rater == "AB"
    user.press("Shift+D", "1", "2", "3")
    settled = [one[3:6] for one in every_label(rated) if one[2] == CONSENSUS]
    assert (settled, every_label(rated)[:5]) == ([(100, 120, "marking"), (190, 200, "injection")], before)
    assert user.window.timeline.view.marks is None


def test_working_blind_hides_the_others_everywhere(rated, user):
    user.press("Shift+D", "Ctrl+2")
    user.window.commands["blind"].trigger()
    assert user.window.workspaces.current.differences.chip() is None
    user.go_to(0)
    assert ([one.rater for one in user.session.tracks], user.window.outlines.contours) == (["AB"], [])
    for key in ("Ctrl+2", "Ctrl+U"):
        user.window.banner.hide()
        user.press(key)
        assert ("blind" in user.message, user.window.workspaces.tabs.currentIndex()) == (True, 0)
    user.window.commands["blind"].trigger()
    user.go_to(0)
    assert (len(user.session.tracks), len(user.window.outlines.contours)) == (2, 1)


def test_the_overview_leads_to_the_frame(rated, user):
    user.press("Ctrl+U")
    study = user.window.study.window
    user.wait_for(lambda: study.ribbons.list.overview.courses)
    user.drag(study.ribbons.list, study.ribbons.list.point_of(0, 6.02).toPoint())
    assert (user.player.frame, study.isVisible()) == (150, False)
    study.transitions.table.cellClicked.emit(0, 2)
    assert user.player.frame == 120
    user.window.commands["agreement"].trigger()
    user.wait_for(lambda: study.agreement.pairs.rows)
    assert study.agreement.pairs.rows[0][:3] == ("AB and CD", 200, 85)


def test_handing_out_and_merging(user, recording, tmp_path):
    user.window.commands["hand_out"].trigger()
    dialog = dialog_of(user)
    dialog.fields["For"].setCurrentText("C. D.")
    dialog.accept()
    user.wait_for(lambda: "The copy is" in user.message)
    with Project(tmp_path / "study-CD.endolab") as copy:
        label(copy, recording, copy.rater, (0, 9, "marking"))
    user.window.study.merge(copy.folder)
    dialog = dialog_of(user)
    user.wait_for(dialog.go_button.isEnabled)
    dialog.go_button.click()
    user.wait_for(lambda: [one.rater for one in user.session.tracks] == ["AB", "C. D."])


def test_a_dropped_folder_of_pictures_keeps_its_numbers(start, tmp_path):
    user = start()
    user.window.files.open([write_pictures(tmp_path / "VID73", [49, 56, 270])])
    dialog_of(user).accept()
    user.settle()
    user.go_to(270)
    assert user.player.frame == 2


def test_playing_and_stepping_back_across_joined_files(start, tmp_path):
    parts = [write_video(tmp_path / f"{first}.mp4", map(numbered, range(first, first + 20))) for first in (10, 30)]
    with Project.create(tmp_path / "joined") as project:
        add_videos(project.folder, parts, join=True)
    user = start(project.folder)
    user.go_to(17)
    user.press("Space")
    user.wait_for(lambda: user.player.frame > 21)
    user.press("Space")
    user.go_to(21)
    for frame in (20, 19, 18):
        user.press("Left")
        user.wait_for(lambda frame=frame: user.player.frame == frame and user.player.is_exact)
        assert number_on(user.player.picture.pixels) == frame + 10
