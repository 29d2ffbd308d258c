import csv
from pathlib import Path

import numpy as np
import pytest
import torch
import trimesh
from sample_poses import CAMERA
from scipy.spatial.transform import Rotation

from endolab.calibration.equipment import Equipment
from endolab.calibration.in_project import open_job
from endolab.calibration.instruments.linkage import Pose
from endolab.calibration.poses.detections import Detection
from endolab.calibration.poses.examples import box_around
from endolab.calibration.transforms import of_twist
from endolab.core.jobs.progress import SILENT, Cancelled, Progress
from endolab.core.model_card import ModelCard
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.raster import pieces_of
from endolab.core.video.writer import video_writer
from endolab.models.pose import estimating, following
from endolab.models.pose.detecting import Seen
from endolab.models.pose.model import PoseModel, new_card, new_network
from endolab.models.pose.prediction import predict_files
from endolab.models.pose.settings import PRESETS, Estimation


@pytest.fixture
def roughly_right(scene, tmp_path, monkeypatch):
    """A model whose network is replaced by one that sees the true mask, and poses that are off by millimetres."""
    equipment, architecture = Equipment(scene.job), PRESETS["small"].architecture
    linkage = equipment.linkage()
    card = new_card("small", architecture, [], without=[], side=160, camera=equipment.camera().as_values(), origin="")
    PoseModel(card, new_network(architecture, linkage, ()), linkage).save(tmp_path / "pose.endomodel")

    def looks(self, reader, framing, frames):
        for frame in frames:
            random = np.random.default_rng(frame)
            truth = Pose(scene.camera_from_tip[frame] @ linkage.mounted_from_tip, linkage.set_angles)
            example = framing.example(
                reader.picture(0), [linkage.silhouette(equipment.camera(), truth).mask()], [truth]
            )
            guess = Pose(truth.camera_from_tip @ of_twist(random.normal(0, (1, 1, 2, 0.08, 0.08, 1))), truth.angles)
            yield [(frame, Seen([Detection(0.9, box_around(example.mask > 0), guess)], example.coverage / 255 - 0.5))]

    monkeypatch.setattr(estimating.Estimator, "_looks", looks)
    return tmp_path / "pose.endomodel"


def test_predicted_poses_are_refined_and_written_as_a_table(endolab, scene, roughly_right, tmp_path):
    video = scene.job.with_name("tracked.mp4")
    run = endolab("pose", "predict", roughly_right, video, "-o", tmp_path / "poses", "--rate", 2, "--json")
    with Path(run.json["tables"][0]).open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["frame"], row["time"], row["instrument"]) for row in rows[:2]] == [
        ("0", "0.0", "1"),
        ("5", "0.5", "1"),
    ]

    def columns(*names):
        return np.array([[float(row[name]) for name in names] for row in rows])

    truths = scene.camera_from_tip[columns("frame")[:, 0].astype(int)]
    assert np.median(np.linalg.norm(columns("x", "y", "z") - truths[:, :3, 3], axis=1)) < 0.6
    shafts = Rotation.from_quat(columns("qx", "qy", "qz", "qw")).as_matrix()[:, :, 2]
    assert shafts == pytest.approx(columns("shaft_x", "shaft_y", "shaft_z"), abs=1e-3)
    assert np.median((shafts * truths[:, :3, 2]).sum(axis=1)) > np.cos(np.radians(1.5))


def test_scoring_against_the_tracker(endolab, scene, roughly_right):
    scores = endolab("pose", "evaluate", roughly_right, scene.job, "--rate", 1, "--json").json
    assert scores["detected_rate"] > 90
    for error in ("translation_mm", "centre_line_deg"):
        assert scores["smoothed"][error] < scores["network"][error] / 2


def test_training_fine_tuning_and_what_they_refuse(endolab, rendered, weights, scene, tmp_path):
    first, tuned, common = tmp_path / "first", tmp_path / "tuned", ["--weights", weights, "--tuning-steps", 2]
    assert endolab("pose", "train", rendered.folder, "-o", first, "--steps", 2, *common).status == 0
    scores = endolab("pose", "evaluate", first, rendered.folder, "--json").json
    assert (scores["pictures"], scores["detected_rate"]) == (16, 0)
    assert "learned from these" in scores["warnings"][0]

    mask = rendered.linkage.silhouette(CAMERA, rendered.read(0).poses[0]).mask()
    with video_writer(tmp_path / "real.mp4", CAMERA.frame, 10) as write:
        for _ in range(3):
            write(np.where(mask[..., None], 60, (200, 80, 80)).astype(np.uint8))
    with Project.create(tmp_path / "study.endolab", rater="AB") as project:
        [recording] = add_videos(project.folder, [tmp_path / "real.mp4"]).recordings
        tune = ["pose", "train", rendered.folder, "-o", tuned, "--from", first, "--project", project.folder, *common]
        assert "has no contours" in endolab(*tune).err
        project.contours.add(project.contours.add_instrument(recording.id, "Grasper").id, 1, pieces_of(mask))
        assert "no contours of Hook" in endolab(*tune, "--instruments", "Hook").err
        assert endolab(*tune).status == 0
        card = ModelCard.of_model(tuned, "pose")
        assert (card.trained_on, card.settings["real_frames"]) == ([project.recordings.fingerprint(recording)], 1)
    assert not torch.equal(*(PoseModel.load(path).network.mask.weight for path in (first, tuned)))
    assert "fine-tuned on" in endolab("pose", "evaluate", tuned, project.folder).err

    assert endolab("pose", "predict", tuned, "real", "--project", project.folder, "-o", tmp_path / "out").status == 0
    assert (tmp_path / "out" / "real.csv").read_text().startswith("frame,time,instrument,confidence,tip_x")
    assert "another instrument" in endolab("pose", "evaluate", first, scene.job).err
    assert "is a model of pose" in endolab("predict", first, tmp_path / "real.mp4", "-o", tmp_path / "out").err
    assert "not a pose data set" in endolab("pose", "train", tmp_path, "-o", tuned).err
    assert endolab("info", first, "--json").json["task"] == "pose"


def test_a_stopped_prediction_resumes_to_the_same_table(scene, roughly_right, tmp_path, monkeypatch):
    monkeypatch.setattr(following, "_FRAMES_IN_A_PIECE", 8)
    looks, looked_at = estimating.Estimator._looks, []
    monkeypatch.setattr(estimating.Estimator, "_looks", lambda *given: (looked_at.extend(given[3]), looks(*given))[1])

    def predict(name, progress=SILENT):
        looked_at.clear()
        folder, video = tmp_path / name, scene.job.with_name("tracked.mp4")
        return predict_files(roughly_right, [video], folder, folder, Estimation(rate=1), progress=progress)[
            0
        ].read_text()

    def stop(report):
        if report.fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        predict("stopped", Progress(stop))
    resumed = predict("stopped")
    assert len(looked_at) == 12
    assert resumed == predict("whole")


def test_a_model_is_refused_in_a_project_of_another_instrument(endolab, job, roughly_right, tmp_path):
    trimesh.creation.cylinder(4, 100).apply_translation((0, 0, -50)).export(job.with_name("instrument.stl"))
    Project.create(tmp_path / "study").close()
    open_job(tmp_path / "study", job)
    run = endolab("pose", "predict", roughly_right, "tracked", "--project", tmp_path / "study", "-o", tmp_path / "out")
    assert "another instrument" in run.err
