import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from endolab.calibration.contour_files import read_outlines
from endolab.calibration.job_files import calibrate_mounts
from endolab.calibration.setup import read_setup
from endolab.calibration.silhouette import Silhouette
from endolab.gui.form_dialog import FormDialog


def calibrating(user):
    user.wait_for(lambda: hasattr(user.window.workspaces.current, "state"))
    workspace = user.window.workspaces.current
    return workspace, workspace.state, workspace.checklist.steps


def dialog_of(user):
    user.wait_for(lambda: any(dialog.isVisible() for dialog in user.window.findChildren(FormDialog)))
    return next(dialog for dialog in user.window.findChildren(FormDialog) if dialog.isVisible())


@pytest.fixture
def engineer(start, job):
    user = start(job)
    state = calibrating(user)[1]
    user.wait_for(lambda: state.take_rig.tracking and state.rig.model)
    user.settle()
    return user


def test_solving_a_job_then_writing_it_and_undoing(engineer, scene, tmp_path, monkeypatch):
    workspace, state, steps = calibrating(engineer)
    engineer.wait_for(lambda: workspace.scores.total)
    before, tried = workspace.scores.total.iou, set()
    state.values_changed.connect(lambda: tried.add(state.estimate.corrections[0]))
    engineer.press("F5")
    engineer.wait_for(lambda: state.result_is_current and workspace.scores.total.iou > before + 0.2)
    assert scene.tip_error(state.mounts) < 0.15
    assert min(len(tried), len(steps["Solve"].history)) > 5
    assert [steps["Check"].table.item(0, column).text() for column in (1, 2)] == ["35", "wrong"]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *arguments: (str(tmp_path / "out" / "again"), ""))
    engineer.window.commands["export_job"].trigger()
    engineer.wait_for(lambda: "Wrote" in engineer.message)
    assert workspace.checklist.standings["Export"].state == "done"
    assert scene.tip_error(calibrate_mounts(tmp_path / "out" / "again.toml", tmp_path / "work").mounts) < 0.15

    steps["Solve"].grid.fields["instrument_x"].stepUp()
    engineer.window.commands["export_result"].trigger()
    assert "Solve it" in engineer.message
    engineer.press("Ctrl+Z")
    assert state.result_is_current
    engineer.press("Ctrl+Z")
    assert (state.result, state.estimate.corrections.any()) == (None, False)


def test_a_failure_is_named_and_goes_when_its_cause_is_undone(engineer):
    workspace, state, steps = calibrating(engineer)
    state.set_instrument("Mistake", marker_from_tip=np.linalg.inv(state.setup.instrument.marker_from_tip).tolist())
    engineer.press("F5")
    engineer.wait_for(lambda: "marker_from_tip is inverted" in steps["Solve"].problem.text(), 60)
    engineer.go_to(15)
    engineer.press("Ctrl+Z", "Del")
    assert (workspace.checklist.standings["Solve"].state, len(state.outlines[state.take.video])) == ("to do", 19)


def test_dragging_moves_the_tip_with_the_mouse_and_spares_locked_values(engineer):
    _, state, steps = calibrating(engineer)

    def tip():
        return state.rig.camera.project(state.pose(state.take, engineer.player.frame)[:3, 3])

    before = tip()
    engineer.press("Shift+M")
    engineer.on_picture((300, 200), (320, 200), (340, 170))
    assert tip() - before == pytest.approx([40, -30], abs=2)
    engineer.press("Ctrl+Z")
    steps["Solve"].grid.locks["instrument_y"].click()
    engineer.on_picture((300, 200), (320, 200), (340, 170))
    assert [abs(state.setup.corrections[name]) > 1e-9 for name in ("instrument_x", "instrument_y")] == [True, False]


def test_the_shaded_model_lies_on_its_outline(engineer):
    workspace, state, _ = calibrating(engineer)
    frame = engineer.player.frame
    engineer.wait_for(lambda: workspace.overlay.shading.layer(frame) is not None or engineer.message)
    shaded = workspace.overlay.shading.layer(frame)[..., 3] > 70
    outlined = Silhouette(state.rig.model.mesh, state.rig.camera, state.pose(state.take, frame)).mask()
    assert (shaded & outlined).sum() / (shaded | outlined).sum() > 0.97


def test_without_opengl_the_outline_stays(engineer, monkeypatch, tmp_path):
    (tmp_path / "pyrender.py").write_text("raise ImportError('no OpenGL library')")
    monkeypatch.syspath_prepend(tmp_path)
    engineer.press("Ctrl+D")
    engineer.wait_for(lambda: "work without it" in engineer.message)
    assert [engineer.window.commands[name].isChecked() for name in ("shaded", "model")] == [False, True]


def test_from_a_bare_video_to_a_calibration(start, job, scene):
    user, setup = start(job.with_name("tracked.mp4")), read_setup(job)
    user.settle()
    user.press("Ctrl+3")
    workspace, state, steps = calibrating(user)
    steps["Camera"].use(job.with_name("camera.yaml"))
    steps["Tracker"].use([job.with_name("tracker.csv")])
    steps["Instrument"].ask_for_shape()
    dialog = dialog_of(user)
    for field, value in zip(dialog.fields.values(), (3.5, 90, 0, 9, 28), strict=True):
        field.setValue(value)
    dialog.accept()
    for part, matrix in (("tip", setup.instrument.marker_from_tip), ("camera", setup.endoscope.marker_from_camera)):
        steps["Instrument"].mounts.ask_for_matrix(part)
        dialog = dialog_of(user)
        dialog.accept()
        assert "not one 4×4" in dialog.problem.text()
        dialog.fields["Matrix"].setPlainText(str(np.array(matrix)))
        dialog.accept()
    user.wait_for(lambda: [one.state for one in workspace.checklist.standings.values()][:5] == ["done"] * 4 + ["to do"])
    user.press("Ctrl+Return")
    assert (len(steps["Contours"].suggestions), user.player.frame) == (20, steps["Contours"].suggestions[0])

    for frame, pieces in list(read_outlines(job.with_name("masks"), (640, 480), None).items())[9:]:
        user.go_to(frame)
        user.on_picture(*pieces[0].outline)
    user.press("F5")
    user.wait_for(lambda: state.result_is_current or user.message)
    assert scene.tip_error(state.mounts) < 0.4


def test_a_bare_table_is_asked_about_once(engineer, tmp_path):
    _, state, steps = calibrating(engineer)
    paths = [tmp_path / f"{name}.csv" for name in ("Forceps", "Endoscope")]
    for path in paths:
        path.write_text("".join(f"{n / 10}, 0.1, 0.2, 1.5, 0, 0, 0, 1\n" for n in range(30)))
    steps["Tracker"].use(paths)
    dialog = dialog_of(engineer)
    dialog.fields["Quaternions"].setCurrentIndex(1)
    assert (
        "(100.0, 200.0, 1500.0) mm, 1.52 m from the tracker, and turned by 0°" in dialog.fields["First sample"].text()
    )
    dialog.accept()
    assert (state.setup.tracker_units, state.setup.tracker_quaternion) == ("m", "xyzw")
    steps["Tracker"].use(paths[::-1])
    engineer.wait_for(lambda: state.take.tracker[0].endswith("Endoscope.csv"))


def test_class_keys_rest_while_calibrating(user):
    user.press("Ctrl+3", "1", "Ctrl+1", "2")
    user.press("Ctrl+3", "3", "S", "Del")
    assert user.labels == [(0, 250, "injection")]


def test_the_sheet_calibrates_with_no_drawing(engineer, scene, sam, monkeypatch):
    monkeypatch.setattr("endolab.gui.calibrate.contour_step._WANTED", 11)
    workspace, state, _ = calibrating(engineer)
    contours, sheet = engineer.session.project.contours, workspace.contours.sheet
    contours.delete_instrument(state.stored.instrument(state.take))
    engineer.press("F4")
    engineer.wait_for(lambda: sheet.accept_button.isEnabled(), 280)
    assert (sheet.accept_button.text(), state.outlines[state.take.video]) == ("Accept 11 contours", {})
    sheet.tiles.item(0).setCheckState(Qt.CheckState.Unchecked)
    sheet.accept_button.click()
    assert contours.count() == 10
    engineer.press("F5")
    engineer.wait_for(lambda: state.result_is_current, 60)
    assert scene.tip_error(state.mounts) < 0.5
