import numpy as np
from PySide6.QtCore import Qt

from endolab.core.labels import Region
from endolab.core.raster import mask_of
from endolab.gui import preferences


def test_a_click_proposes_and_enter_accepts_without_replacing(start, acted_study, sam):
    user = start(acted_study)
    project, tool = user.session.project, user.window.tools.click
    project.recordings.set_region(user.session.video, Region(40, 10, 120, 110))
    user.go_to(250)  # a disc of radius 26 around (80, 60)
    user.press("Shift+A")
    user.on_picture((80, 60))
    user.press("Return")
    user.wait_for(lambda: tool.claim.pieces, 120)
    assert not project.contours.count()
    rows, columns = np.ogrid[:120, :160]
    disc, mask = (rows - 60) ** 2 + (columns - 80) ** 2 < 26**2, mask_of(tool.claim.pieces, (160, 120))
    assert (disc & mask).sum() / (disc | mask).sum() > 0.9

    user.on_picture((150, 110), button=Qt.MouseButton.RightButton)
    assert [click.is_inside for click in tool.prompt] == [True, False]
    user.press("Backspace")
    user.wait_for(lambda: tool.hint.startswith("Enter"))
    user.press("Return")
    user.on_picture((50, 30), (110, 90))
    user.wait_for(lambda: tool.claim.pieces)
    user.press("Return")
    assert [len(contour.pieces) for contour in project.contours.at(user.session.video.id, 250)] == [1]
    assert project.store.value("SELECT group_concat(DISTINCT origin) FROM contours") == "model"

    user.press("Ctrl+Z", "Ctrl+Z", "P")
    user.on_picture(*[(80 + 26 * np.cos(turn), 60 + 26 * np.sin(turn)) for turn in np.arange(0, 6.2, 0.3)])
    drawn = project.contours.at(user.session.video.id, 250)
    user.press("Shift+A")
    user.on_picture((80, 60))
    user.wait_for(lambda: "outlined here already" in tool.hint)
    user.press("Return")
    assert project.contours.at(user.session.video.id, 250) == drawn


def test_hand_tools_work_when_the_model_cannot_load(user, tmp_path):
    preferences.remember("weights", str(tmp_path))
    user.press("Shift+A")
    user.wait_for(lambda: "has no weights" in user.message, 60)
    user.press("P")
    for point in ((20, 20), (90, 30), (60, 90)):
        user.on_picture(point)
    user.press("Return")
    assert user.session.project.contours.count() == 1
