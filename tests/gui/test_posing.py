import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QFileDialog

from endolab.calibration.equipment import Equipment
from endolab.calibration.in_project import solve_in_project
from endolab.calibration.instruments.linkage import Pose
from endolab.calibration.poses.detections import Detection
from endolab.calibration.poses.track import PoseTrack
from endolab.core.labels import new_id
from endolab.gui import preferences
from endolab.gui.form_dialog import FormDialog
from endolab.gui.pose.plot_rows import colour_of
from endolab.models.pose.model import PoseModel


@pytest.fixture
def engineer(start, job):
    user = start(job)
    user.wait_for(lambda: hasattr(user.window.workspaces.current, "state"))
    user.press("Ctrl+4")
    user.workspace = user.window.workspaces.current
    user.poses, user.steps = user.workspace.poses, user.workspace.checklist.steps
    user.wait_for(lambda: user.poses.calibration.rig.linkage)
    user.settle()
    return user


def test_predicted_poses_are_laid_beside_the_trackers_and_the_worst_are_a_key_away(
    engineer, scene, tmp_path, monkeypatch
):
    project, equipment = engineer.session.project, Equipment(scene.job)
    linkage, found = equipment.linkage(), []
    for frame in range(0, 200, 2):
        pose = scene.camera_from_tip[frame] @ linkage.mounted_from_tip
        pose[0, 3] += 9 if frame == 120 else 2
        detection = Detection(0.9, np.zeros(4), Pose(pose, linkage.set_angles), instrument=1)
        found.append((frame, [] if frame == 40 else [detection]))
    PoseTrack.of(linkage, equipment.camera(), found).save(project.runs.pose_track(engineer.session.video.id))
    engineer.wait_for(lambda: engineer.poses.series)
    assert not engineer.poses.series.are_errors

    solve_in_project(project.folder)
    engineer.wait_for(lambda: engineer.poses.series.are_errors)
    assert np.nanmedian(engineer.poses.series.millimetres) == pytest.approx(2, abs=0.2)
    for frame in (40, 120):
        engineer.press("F8")
        engineer.settle()
        assert engineer.player.frame == frame

    def shows_prediction():
        image, wanted = engineer.window.canvas.grab().toImage(), QColor(colour_of(1)).rgb()
        return (np.frombuffer(image.constBits(), np.uint32) == wanted).sum() > 300

    assert shows_prediction()
    engineer.press("Ctrl+M")
    assert not shows_prediction()

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *arguments: (str(tmp_path / "poses"), ""))
    engineer.window.commands["pose_table"].trigger()
    assert len((tmp_path / "poses.csv").read_text().splitlines()) == 100


def test_the_model_is_fitted_to_a_contour(engineer, scene):
    frame = scene.outlined[1]
    engineer.go_to(frame + 1)
    engineer.press("F5")
    engineer.wait_for(lambda: "no contour" in engineer.message)
    engineer.go_to(frame)
    engineer.press("F5")
    engineer.wait_for(lambda: engineer.workspace.fits.at(frame))
    [fit] = engineer.workspace.fits.at(frame)[2]
    assert fit.iou > 0.9
    assert np.linalg.norm(fit.pose.tip - scene.camera_from_tip[frame, :3, 3]) < 4
    engineer.press("Ctrl+Shift+C")
    assert (
        json.loads(QApplication.clipboard().text())["fitted"][0]["camera_from_tip"] == fit.pose.camera_from_tip.tolist()
    )


def test_from_the_preview_to_poses_in_the_video(engineer, weights):
    pytest.importorskip("mitsuba")
    preferences.remember("weights", str(weights))
    engineer.press("Ctrl+P")
    assert "no pose model yet" in engineer.message

    engineer.window.commands["pose_synth"].trigger()
    dialog = engineer.steps["Pictures"].dialog
    engineer.wait_for(lambda: not dialog.tiles[-1].pixmap().isNull(), 90)
    dialog.count.setValue(10)
    dialog.accept()
    engineer.wait_for(lambda: engineer.workspace.checklist.standings["Pictures"].remark == "10", 90)

    engineer.press("Ctrl+T")
    [form] = [one for one in engineer.window.findChildren(FormDialog) if one.isVisible()]
    form.fields["Steps"].setValue(2)
    form.accept()
    engineer.wait_for(lambda: engineer.poses.models and not engineer.session.jobs.are_visible, 90)

    engineer.steps["Predict"].rate.setValue(1)
    engineer.press("Ctrl+P")
    engineer.wait_for(lambda: engineer.poses.track, 90)
    assert engineer.poses.track.looked_at.tolist() == list(range(0, 200, 10))
    assert engineer.workspace.checklist.standings["Predict"].remark.endswith("poses")

    [path] = engineer.poses.models
    model = PoseModel.load(path)
    PoseModel(replace(model.card, id=new_id()), model.network, model.linkage).save(path.with_stem("newer"))
    engineer.wait_for(lambda: engineer.workspace.checklist.standings["Predict"].remark == "by another model")
