"""What belongs to no one workspace: the list of commands, the cache, recovery, the log and the icon."""

import os
import shlex
import subprocess
import sys
from configparser import ConfigParser

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as some
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import label, number_on, write_video

from endolab.core.jobs.job import Job
from endolab.core.log import bug_report, start_log
from endolab.core.project import Project, snapshots
from endolab.core.project.adding import add_videos
from endolab.gui.cache_dialog import CacheDialog
from endolab.gui.command_list import CommandList
from endolab.gui.item_list import ItemList


def search(user, words):
    user.press("F1")
    dialog = user.window.findChildren(CommandList)[-1]
    user.wait_for(dialog.isActiveWindow)
    QTest.keyClicks(dialog.search, words)
    return dialog


def test_a_command_is_found_by_its_words_or_key_and_run_in_its_own_workspace(user):
    user.press("1")
    user.go_to(50)
    QTest.keyClick(search(user, "split").search, Qt.Key.Key_Return)
    assert len(user.labels) == 2
    dialog = search(user, "f5")
    assert dialog.rows.currentItem().text(1) == "F5"
    dialog.reject()
    QTest.keyClick(search(user, "worst next").search, Qt.Key.Key_Return)
    assert user.window.workspaces.tabs.currentIndex() == 3
    user.wait_for(lambda: "no poses" in user.message)


def test_listing_every_command_leaves_the_keys_to_the_workspace_in_use(user):
    search(user, "nothing is called this").reject()
    listed = user.window.commands.listed()
    keys = [key.toString() for _, action, _ in listed if action.isEnabled() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert {"Review", "Calibration", "Pose"} <= {menu for *_, menu in listed}


def test_tab_reaches_a_list_whose_keys_then_act_until_escape(user):
    for _ in range(30):
        if not isinstance(user.window.focusWidget(), ItemList):
            user.press("Tab")
    user.press("Down", "Return")
    assert (user.labels, user.player.frame) == ([(0, 250, "injection")], 0)
    user.press("Esc", "Right")
    user.wait_for(lambda: user.player.frame == 1)
    assert len(user.labels) == 1


def test_the_highlighted_video_is_the_open_one_also_by_keyboard(user, tmp_path):
    add_videos(user.session.project.folder, [write_video(tmp_path / "case02.mp4")])
    user.wait_for(lambda: user.window.videos.view.count() == 2)
    user.press("Shift+Tab", "Down", "Esc")
    assert (user.window.videos.view.currentRow(), user.session.video.name) == (1, "case02")


def test_the_cache_shows_its_size_and_takes_a_limit(user):
    user.wait_for(lambda: not user.session.jobs.running)
    (user.session.project.cache.root / "old").write_bytes(bytes(7 * 10**6))
    user.window.commands["cache"].trigger()
    dialog = user.window.findChild(CacheDialog)
    user.wait_for(lambda: dialog.size_now.text() == "7 MB")
    dialog.empty.click()
    user.wait_for(lambda: dialog.size_now.text() == "0 MB")
    dialog.limit.setValue(2.5)
    dialog.accept()
    assert user.session.project.cache.limit == 2_500_000_000


def test_a_damaged_project_is_offered_its_last_snapshot(project, recording, start):
    label(project, recording, "AB", (0, 40, "marking"))
    snapshots.take_if_due(project.folder)
    project.close()
    os.truncate(project.store.path, 10_000)
    user = start(project.folder)
    user.wait_for(lambda: user.window.recovery.dialog)
    user.window.recovery.dialog.accept()
    user.wait_for(lambda: user.session.recording)
    assert user.labels == [(0, 40, "marking")]
    assert "cancelled" not in user.window.statusBar().hint.text()


def test_the_demo_never_takes_the_place_of_the_project_in_use_unasked(user, tmp_path, monkeypatch):
    def make(title, job, then):
        Project.create(study := tmp_path / "demo" / "demo.endolab").close()
        study.with_name("ribbons.png").touch()
        then((study, ["Trained."]))

    monkeypatch.setattr("endolab.gui.preferences.documents", lambda: tmp_path)
    monkeypatch.setattr(user.session.jobs, "start", make)
    for name in ("study", "demo"):
        user.window.commands["demo"].trigger()
        assert user.session.project.name == name


def test_the_log_says_what_was_done_and_where_it_failed_but_names_nothing(user, tmp_path):
    start_log()
    project, private = user.session.project, "Meier_1961"
    project.classes.rename(project.classes.all()[0].id, private)
    project.recordings.rename(user.session.video, private)
    project.set_rater(private)
    user.press("1", "Ctrl+Z")
    user.session.jobs.start(private, Job("endolab.core.describing:describe", {"path": tmp_path / private}))
    user.wait_for(lambda: private in user.message and "does not exist" in user.message)
    try:
        {}[private]
    except KeyError as error:
        user.session.report(error)
    report = bug_report()
    assert all(
        word in report for word in ("undo", "FileNotFoundError", "endolab.core.describing:", "KeyError", "torch")
    )
    assert not any(word in report for word in (private, tmp_path.name, "case01", "study.endolab", "marking"))


def test_a_video_that_changes_while_open_is_named_and_its_labels_stay(user, video, tmp_path):
    user.press("1")
    user.wait_for(lambda: not user.session.jobs.running)
    video.write_bytes(write_video(tmp_path / "other.mp4", 300).read_bytes())
    user.player.seek(200)
    user.wait_for(lambda: "changed while it was open" in user.message)
    assert len(user.labels) == 1


def test_closing_the_window_in_a_job_that_has_children_leaves_no_process(user):
    before = set(psutil.Process().children(recursive=True))
    job = Job(
        "endolab.core.jobs.together:run_together", {"jobs": [Job("sample_jobs:run_forever", {"listens": False})] * 2}
    )
    user.session.jobs.start("Running", job)
    user.wait_for(lambda: len(set(psutil.Process().children(recursive=True)) - before) >= 3)
    started = set(psutil.Process().children(recursive=True)) - before
    user.window.close()
    user.wait_for(lambda: all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in started))


MOVES = some.one_of(
    some.tuples(some.just("seek"), some.integers(-5, 260)),
    some.tuples(some.just("drag"), some.integers(0, 249)),
    some.tuples(some.just("step"), some.sampled_from([-13, -1, -1, 1, 1, 13])),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(some.lists(some.tuples(MOVES, some.booleans()), min_size=1, max_size=8))
def test_any_seeks_end_on_the_right_frame(user, moves):
    player, wanted = user.player, user.player.frame
    for (kind, amount), waits in [*moves, (("step", 0), True)]:
        player.step(amount) if kind == "step" else player.seek(amount, kind == "drag")
        wanted = min(max(wanted + amount if kind == "step" else amount, 0), 249)
        if waits:
            user.wait_for(lambda wanted=wanted: player.is_exact and player.frame == wanted)
            assert number_on(player.picture.pixels) == wanted


@pytest.mark.skipif(sys.platform != "linux", reason="reads a desktop entry")
def test_the_desktop_icon_starts_endolab_with_no_terminal(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "SUDO_"))}
    subprocess.run([sys.executable, "-m", "endolab", "icon"], env=environment | {"HOME": str(tmp_path)}, check=True)
    (entry := ConfigParser()).read(tmp_path / "Desktop" / "EndoLab.desktop")
    entry = entry["Desktop Entry"]
    assert (entry["Terminal"], (tmp_path / entry["Icon"]).read_bytes()[1:4]) == ("false", b"PNG")
    assert b"opens the window" in b" ".join(
        subprocess.check_output([*shlex.split(entry["Exec"]), "-h"], cwd=entry["Path"]).split()
    )
