import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt

from endolab.core.errors import UserError

SQUARE = [(20, 20), (100, 20), (100, 100), (20, 100)]


def pieces(user, frame=0):
    return [
        piece for contour in user.session.project.contours.at(user.session.video.id, frame) for piece in contour.pieces
    ]


def rounded(ring):
    return [tuple(point) for point in np.round(ring).astype(int).tolist()]


def click(user, *points):
    for point in points:
        user.on_picture(point)


@pytest.fixture
def outlined(user):
    user.press("P")
    click(user, *SQUARE, SQUARE[0])
    return user


def test_pieces_holes_and_a_second_instrument(outlined):
    user = outlined
    user.on_picture((120, 20), (135, 20), (150, 20), (150, 50), (120, 50))
    user.press("H")
    user.on_picture((40, 40), (60, 40), (60, 60))
    user.press("Shift+P")
    click(user, (120, 80), (150, 80), (150, 110), (5, 5))
    user.press("Backspace", "Return")
    assert sorted((rounded(piece.outline), [rounded(hole) for hole in piece.holes]) for piece in pieces(user)) == [
        (SQUARE, [[(40, 40), (60, 40), (60, 60)]]),
        ([(120, 20), (150, 20), (150, 50), (120, 50)], []),
        ([(120, 80), (150, 80), (150, 110)], []),
    ]
    assert [len(instruments) for instruments in user.window.outlines.annotated.values()] == [2]


def test_keys_alone_draw_a_contour_and_drag_its_corner(user):
    def moved(key, steps):
        user.press(*[f"Alt+{key}"] * steps)
        return user.window.canvas.view.inverted()[0].map(user.window.pointer.place).toTuple()

    user.press("P")
    corners = []
    for key in ("Left", "Down", "Right"):
        corners.append(moved(key, 12))
        user.press("Alt+Return")
    user.press("Return")
    assert np.array(pieces(user)[0].outline) == pytest.approx(np.array(corners), abs=0.01)
    user.press("V", "Alt+Shift+Return")
    corners[-1] = moved("Up", 5)
    user.press("Alt+Shift+Return")
    assert np.array(pieces(user)[0].outline) == pytest.approx(np.array(corners), abs=0.02)


def test_a_stroke_stays_on_its_frame_when_the_playhead_moves(user):
    user.press("Shift+B", "Alt+Shift+Return", *["Alt+Up"] * 5, "Right")
    user.wait_for(lambda: user.player.frame == 1)
    assert (len(pieces(user, 0)), pieces(user, 1)) == (1, [])


def test_moving_adding_and_removing_points_while_zoomed(outlined):
    user = outlined
    user.press("Esc")
    user.window.canvas.zoom(1.2)
    user.on_picture((100, 100), (105, 100), (110, 105))
    user.on_picture((60, 20), (60, 17), (60, 14))
    user.on_picture((20, 100), button=Qt.MouseButton.RightButton)
    assert rounded(pieces(user)[0].outline) == [(20, 20), (60, 14), (100, 20), (110, 105)]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert rounded(pieces(user)[0].outline) == SQUARE


def test_delete_takes_the_selected_piece_and_spares_the_activity(outlined):
    user = outlined
    user.press("V", "1")
    click(user, (60, 60))
    user.press("Del")
    assert (pieces(user), len(user.labels)) == ([], 1)


def test_an_unfinished_outline_stays_on_its_own_frame(user):
    user.press("P")
    click(user, *SQUARE)
    user.press("Right")
    user.wait_for(lambda: user.player.frame == 1)
    assert (len(pieces(user, 0)), pieces(user, 1)) == (1, [])


def test_nothing_is_drawn_on_a_preview(user):
    user.press("P")
    user.player.feed.exact_frames.close().join()
    user.player.seek(200)
    user.wait_for(lambda: not user.player.picture.is_exact)
    click(user, *SQUARE, SQUARE[0])
    assert user.session.project.contours.count() == 0


def test_a_hole_outside_the_contour_is_refused(outlined):
    outlined.press("H")
    with pytest.raises(UserError, match=r"^Draw a hole inside"):
        outlined.on_picture((120, 40), (140, 40), (140, 60))


def test_correcting_the_region(user):
    user.press("Ctrl+R")
    user.on_picture((29.5, 19.5), (80, 60), (129.5, 99.5))
    user.on_picture((129.5, 60), (135, 60), (139.5, 60))
    assert user.session.video.region == (30, 20, 110, 80)


def test_brush_eraser_and_copying_forward(user):
    user.press("Shift+B")
    user.on_picture((20, 50), (60, 50), (110, 50))
    user.press("Shift+E")
    user.on_picture((60, 30), (60, 70))
    assert len(pieces(user)) == 2
    user.go_to(9)
    user.press("Shift+G")
    assert user.window.tools.overlay.ghost_frame == 0
    user.press("Shift+C", "Shift+C")
    assert (pieces(user, 9), user.labels) == (pieces(user), [])
    user.press("Ctrl+Z")
    assert pieces(user, 9) == []


def test_four_rough_clicks_of_the_lasso_find_a_disc(start, acted_study):
    user = start(acted_study)
    user.go_to(250)  # a disc of radius 26 around (80, 60)
    user.press("Shift+S")
    click(user, (106.5, 60), (80, 85.5), (53.5, 60), (80, 34.5))
    user.press("Return")
    [piece] = pieces(user, 250)
    assert cv2.contourArea(np.float32(piece.outline)) == pytest.approx(np.pi * 26**2, rel=0.08)


def test_brightness_changes_only_the_view(user):
    canvas, recorded = user.window.canvas, user.player.picture.pixels.copy()
    user.window.tone.gamma.setValue(10)
    assert canvas.pixels[..., :3] == pytest.approx(255 * np.sqrt(recorded[..., :3] / 255), abs=0.51)
    assert np.array_equal(user.player.picture.pixels, recorded)
