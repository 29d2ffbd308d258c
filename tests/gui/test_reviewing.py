import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from sample_predictions import predict

from endolab.core.project import Project
from endolab.core.ribbons import REJECTED


@pytest.fixture
def user(start, acted_study):
    with Project(acted_study) as project:
        predict(project)
    user = start(acted_study)
    user.press("Ctrl+2")
    user.review = user.window.workspaces.current
    user.wait_for(lambda: user.review.state.review)
    return user


def current(user):
    stretch = user.review.cursor.current
    assert user.session.video.name == stretch.recording.name
    return stretch.recording.name, stretch.start, stretch.stop


def show_figure(user, title):
    user.review.tabs.setCurrentIndex(2)
    user.review.figures.choice.setCurrentText(title)
    return user.review.figures.figure


def test_one_key_decides_and_moves_on_and_undo_comes_back(user):
    user.press("Down")
    assert current(user) == ("three", 285, 375)
    user.press("3")
    assert current(user) == ("two", 200, 250)
    user.press("Return")
    assert current(user) == ("three", 225, 265)
    user.press("U")
    assert user.labels == [(225, 265, "unknown"), (285, 375, "rinse")]
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait_for(lambda: user.review.cursor.current and current(user) == ("two", 200, 250))
    assert user.labels[1] == (125, 250, "cut")


def test_a_stretch_plays_in_a_loop_beside_similar_moments(user):
    user.press("Down", "Down", "Down")
    frames = []
    user.player.moved.connect(frames.append)
    user.wait_for(lambda: (np.diff(frames) < 0).any())
    assert (min(frames), max(frames), current(user)) == (225, 264, ("three", 225, 265))
    strip = user.review.queue.strip
    user.wait_for(lambda: strip.stills and (strip.stills[0].recording, strip.stills[0].frame) in strip.pictures)
    assert strip.stills[0].caption == "rinse"


def test_a_key_applies_to_what_is_on_screen_and_its_ends_can_be_set(user):
    user.press("Down", "K")
    user.go_to(150)
    assert current(user) == ("three", 125, 225)
    user.press("I")
    user.go_to(239)
    user.press("O", "2")
    assert (user.labels, current(user)) == ([(150, 240, "lift")], ("three", 240, 265))
    user.press("Shift+Return")
    assert len(user.labels) == 4


def test_an_end_can_be_dragged_and_esc_returns_from_a_similar_moment(user):
    user.press("Down", "Down", "K")
    assert (user.review.stretch.accept.text(), user.review.stretch.keep.text()) == ("Accept lift  ⏎", "Keep label  1")
    view, y = user.window.timeline.view, int(user.review.ribbons.labels.y()) + 9
    user.drag(view.viewport(), *(QPoint(int(view.time_scale.x_of(frame)) + 1, y) for frame in (200, 190, 180)))
    assert current(user) == ("two", 180, 250)
    strip = user.review.queue.strip
    user.wait_for(lambda: strip.stills)
    QTest.mouseClick(strip, Qt.MouseButton.LeftButton, pos=QPoint(10, 10))
    assert current(user) != ("two", 180, 250)
    user.press("Esc")
    assert current(user) == ("two", 180, 250)


def test_arrows_stay_in_a_group_or_a_narrowed_queue(user):
    user.review.queue.filter.setCurrentText("Disagreements")
    user.press("Down", "Down")
    assert current(user) == ("two", 350, 375)
    user.press("Ctrl+Tab")
    QTest.mouseClick(user.review.groups.strip, Qt.MouseButton.LeftButton, pos=QPoint(10, 10))
    user.press("Down", "Down")
    assert user.review.cursor.current == user.review.groups.groups[0][1]


def test_dragging_the_threshold_recolours_before_the_release(user):
    user.press("Down", "K")
    ribbons, view = user.review.ribbons, user.window.timeline.view
    [model], row, during = ribbons.models.values(), ribbons.threshold, []
    assert model.ribbon.shade_at(110) == REJECTED
    points = (QPoint(400, round(row.y() + row.ys_of(score))) for score in (0.5, 0.6, 0.7))
    user.drag(view.viewport(), *points, before_release=lambda: during.append(model.ribbon.shade_at(110).name))
    assert during == ["cut"]
    user.wait_for(lambda: sum(stretch.is_rejected for stretch in user.review.cursor.listing.stretches) == 2)
    user.press("Ctrl+1")
    assert user.window.workspaces.current.shown.ribbon.shade_at(110).name == "cut"


def test_a_click_on_each_figure_goes_to_its_frames(user):
    def click(figure, x, y):
        user.wait_for(figure.plot.isVisible)
        QTest.qWait(30)
        point = figure.plot.mapFromScene(figure.plot.getViewBox().mapViewToScene(QPointF(x, y)))
        QTest.mouseClick(figure.plot.viewport(), Qt.MouseButton.LeftButton, pos=point)

    for title, cell, expected in (
        ("Confusion matrix", (2, 0), ("two", 350, 375)),
        ("By class", (0, 1), ("two", 200, 250)),
        ("By video", (0, 3), ("three", 285, 375)),
    ):
        table = show_figure(user, title).table
        QTest.mouseClick(
            table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualItemRect(table.item(*cell)).center()
        )
        assert current(user) == expected
    click(show_figure(user, "ROC curve"), 20, 100)
    assert current(user) == ("two", 125, 200)
    click(show_figure(user, "OSCR curve"), 97, 80)
    assert current(user) == ("two", 250, 350)
    click(show_figure(user, "Score histograms"), 0.595, 5)
    assert current(user) == ("three", 100, 125)
    figure = show_figure(user, "Map of embeddings")
    user.wait_for(lambda: figure.places is not None, 60)
    click(figure, *figure.places[0])
    assert user.review.cursor.current.truth == user.review.state.review.classes.index(figure.moments[0].label)


def test_a_group_becomes_a_class_without_its_unticked_stretches(user, monkeypatch):
    monkeypatch.setattr("endolab.gui.review.groups_panel.ask_text", lambda *given: given[4]("suction"))
    user.press("Ctrl+Tab")
    groups = user.review.groups
    left_out = [stretch.start for stretch in groups.groups[0]].index(225)
    groups.tree.topLevelItem(0).child(left_out).setCheckState(0, Qt.CheckState.Unchecked)
    user.press("Down", "N")
    assert (user.labels, "Train again" in user.message) == ([(285, 375, "suction")], True)


def test_imported_predictions_get_a_ribbon_beside_the_models(user, tmp_path):
    (tmp_path / "one.csv").write_text("start_frame,stop_frame,label\n0,375,<b>lift\n")
    user.window.files.exchange.import_files([tmp_path / "one.csv"], kind="predictions")
    user.wait_for(lambda: user.review.state.review.card.title == "one")
    assert [row.ribbon.shade_at(300).name for row in user.review.ribbons.models.values()].count("lift") == 1
    assert len(user.review.ribbons.models) == 2
    user.press("Down")
    assert "Predicted <b>lift" in user.review.stretch.what.text()


def test_the_review_is_there_when_its_project_is_opened_again(user, acted_study):
    user.press("Down", "Ctrl+W")
    user.window.files.open([acted_study])
    user.wait_for(lambda: user.review.cursor.listing.total == 8, 3)
