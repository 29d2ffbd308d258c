from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog
from samples import number_on, write_video

from endolab.core.project.adding import add_videos
from endolab.core.project.classes import CLASS_KEYS


def test_a_first_label_in_three_actions(start, video):
    user, files = start(), QMimeData()
    files.setUrls([QUrl.fromLocalFile(video)])
    user.window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        )
    )
    user.settle()
    user.window.workspaces.current.classes.template_buttons[0].click()
    user.press("2")
    assert user.labels == [(0, 250, "injection")]
    assert user.session.project.folder == video.with_suffix(".endolab")


def test_keys_label_the_frame_on_screen_while_the_video_plays(user):
    user.press("1", "L")
    seen = []
    for frame, key in ((10, "2"), (20, "Esc")):
        user.wait_for(lambda frame=frame: user.player.frame >= frame)
        seen.append(number_on(user.player.picture.pixels))
        user.press(key)
    assert user.player.direction == 1
    assert user.labels == [(0, seen[0], "marking"), (seen[0], seen[1], "injection")]


def test_an_end_stays_open_until_it_is_watched_or_confirmed(user):
    user.label_at((200, "1"))
    user.go_to(230)
    assert user.session.segments[0].open_from == 201
    user.press("Return")
    assert user.session.segments[0].open_from is None
    user.press("Ctrl+Z")
    user.go_to(195)
    user.press("L", "L", "L")
    user.wait_for(lambda: not user.player.direction)
    assert (user.player.frame, user.session.project.segments.of(user.session.track)[0].open_from) == (249, None)


def test_every_command_on_segments_and_undoing_them_all(user, monkeypatch):
    monkeypatch.setattr(QInputDialog, "exec", lambda dialog: dialog.setTextValue("<b>bleeding") or True)
    user.label_at((10, "I"), (99, "O"), (99, "1"), (40, "S"), (70, "S"), (50, "R"))
    QTest.keyClick(QApplication.activePopupWidget(), "u")
    user.press("N")
    assert user.labels == [(10, 40, "marking"), (40, 70, "unknown"), (70, 100, "marking")]
    user.press("M", "Up", "Up")
    assert (user.player.frame, user.session.segments[1].note) == (10, "<b>bleeding")
    user.press("Del", "Shift+Down")
    assert (user.player.frame, user.labels) == (100, [(40, 100, "unknown")])
    user.press(*["Ctrl+Z"] * 7)
    assert user.labels == []
    user.press("Ctrl+Y")
    assert user.labels == [(10, 100, "marking")]


def test_escape_spares_finished_labels_and_typing_does_not_label(user):
    user.label_at((10, "I"), (99, "O"), (99, "1"), (50, "Esc"), (120, "2"))
    user.go_to(150)
    user.press("G", "3", "Esc", "P", "Esc", "Esc")
    assert user.labels == [(10, 100, "marking"), (120, 250, "injection")]


def test_dragging_a_shared_boundary_is_one_edit_and_the_video_follows(user):
    user.label_at((10, "1"), (100, "2"))

    def while_held():
        user.settle()
        assert (number_on(user.player.picture.pixels), user.labels[0][1]) == (140, 100)

    user.on_track(100, 120, 140, before_release=while_held)
    assert user.labels == [(10, 140, "marking"), (140, 250, "injection")]
    user.press("Ctrl+Z")
    assert user.labels[0] == (10, 100, "marking")


def test_stepping_seeking_and_playing_backward_show_the_right_frames(user):
    wrong = []
    user.player.shown.connect(
        lambda: number_on(user.player.picture.pixels) == user.player.picture.number or wrong.append(user.player.frame)
    )
    user.go_to("0:04")
    user.press(*["Left"] * 15, *["Right"] * 2)
    user.wait_for(lambda: user.player.is_exact and user.player.frame == 87)
    user.on_track(30, 200, 180)
    user.settle()
    assert user.player.picture.number == 180
    user.press(*"JJJJJ")
    assert user.player.speed == 16
    user.wait_for(lambda: not user.player.direction and user.player.is_exact)
    assert (user.player.frame, wrong) == (0, [])


def test_the_timeline_zooms_to_single_frames_around_the_playhead(user):
    user.go_to(123)
    user.press(*["="] * 8)
    frames = user.window.timeline.view.time_scale.frames
    assert 123 in frames
    assert len(frames) <= 14


def test_it_reopens_where_it_was_left(user, start, tmp_path):
    add_videos(user.session.project.folder, [write_video(tmp_path / "case02.mp4")])
    user.wait_for(lambda: user.window.videos.view.count() == 2)
    user.press("PgDown")
    user.go_to(33)
    user.window.close()
    again = start()
    again.settle()
    assert (again.session.video.name, again.player.frame) == ("case02", 33)


def test_a_second_window_sees_and_builds_on_the_first(user, start):
    other = start(user.session.project.folder)
    user.label_at((10, "1"))
    other.label_at((50, "2"))
    user.wait_for(lambda: len(user.session.segments) == 2)
    assert user.labels == [(10, 50, "marking"), (50, 250, "injection")]


def test_a_failed_write_is_shown_at_once_and_the_label_is_not(user):
    user.session.project.store.run("PRAGMA query_only = ON")
    user.press("1")
    assert "not stored" in user.message
    assert not user.session.segments


def test_a_missing_video_leaves_its_labels_in_view(project, video, start):
    moved = video.rename(video.with_name("moved.mp4"))
    user = start(project.folder)
    assert "is missing" in user.session.video_problem
    user.press("1")
    assert not user.labels
    user.window.files.open([moved])
    user.settle()
    assert user.window.videos.view.count() == 1


def test_no_two_commands_share_a_key_and_none_takes_a_class_key(user):
    keys = [key.toString() for _, action, _ in user.window.commands.listed() for key in action.shortcuts()]
    keys += [*CLASS_KEYS, "U"]
    assert len(keys) == len(set(keys))
    assert "" not in keys
