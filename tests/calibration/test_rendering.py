import json
from dataclasses import replace

import numpy as np
import pytest
from sample_poses import CAMERA, PICTURES, SETTINGS, drawn
from sample_rods import iou
from samples import write_video

from endolab.calibration.poses.data_set import DataSet
from endolab.calibration.rendering.backdrops import Backdrops
from endolab.calibration.rendering.collecting import Scenery
from endolab.calibration.rendering.settings import CUT_AND_PASTE, SWITCHES
from endolab.calibration.rendering.studio import Studio, Subject
from endolab.calibration.rendering.variants import SCALAR, working_variant
from endolab.core.jobs.progress import SILENT
from endolab.core.out_of_body import mark_out_of_body
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.raster import pieces_of
from endolab.core.video.writer import video_writer


def studio_for(data, variant=None, backdrops=(), **changes):
    subject = Subject(data.linkage, data.camera, data.aperture, Backdrops(backdrops, []), replace(SETTINGS, **changes))
    return Studio(subject, variant or working_variant("auto"))


def test_labels_fit_their_pictures(rendered, equipment):
    counts = set()
    for number in range(6):
        example = rendered.read(number)
        labels = json.loads((rendered.folder / "labels" / f"{number:06}.json").read_text())["instruments"]
        assert (
            iou(np.any([drawn(equipment.source, one, rendered.camera) for one in labels], 0), example.mask > 0) > 0.96
        )
        assert abs(example.coverage.sum() / 255 / np.count_nonzero(example.mask) - 1) < 0.04
        for place, label in enumerate(labels, 1):
            rows, columns = np.nonzero(example.mask == place)
            assert label["box"] == [columns.min() - 0.5, rows.min() - 0.5, columns.max() + 0.5, rows.max() + 0.5]
            assert label["gripper"] == pytest.approx(label["joints"]["upper"] - label["joints"]["lower"])
        counts.add(len(labels))
    assert counts == {1, 2}


def test_shards_and_a_resumed_run_give_the_same_pictures(endolab, rendered, equipment, tmp_path):
    def synth(*more):
        common = ["--camera", equipment.camera_file, "-o", tmp_path, "--side", 96, "--samples", 4, "--count", 5]
        return endolab("pose", "synth", equipment.source, *common, *more, "--json")

    assert synth("--shard", "1/2").json == {"rendered": 2, "pictures": 2}
    assert DataSet(tmp_path).numbers() == [1, 3]
    assert synth().json == {"rendered": 3, "pictures": 5}
    for number in range(5):
        assert np.array_equal(DataSet(tmp_path).read(number).picture, rendered.read(number).picture)
    assert "other settings (switches, seed)" in synth("--seed", 1, "--with", "gloss").err
    assert "no randomisation “glos”" in synth("--with", "glos").err
    assert len(rendered.numbers()) == PICTURES


def test_every_switch_changes_the_picture_and_none_the_pose(rendered):
    backdrops = sorted((rendered.folder / "images").glob("*.png"))

    def examples(switches):
        studio = studio_for(rendered, None, backdrops, switches=switches, instruments="2")
        return [studio.example(number) for number in range(4)]

    plain = examples(["colour"])
    for switch in SWITCHES:
        other = examples(sorted({"colour"} ^ {switch}))
        assert all(np.array_equal(one.mask, two.mask) for one, two in zip(plain, other, strict=True))
        assert any(not np.array_equal(one.picture, two.picture) for one, two in zip(plain, other, strict=True)), switch


def test_cut_and_paste_has_hard_edges_and_no_reflections(rendered):
    backdrops = sorted((rendered.folder / "images").glob("*.png"))
    one, other = (
        studio_for(rendered, None, [path], method=CUT_AND_PASTE, switches=[]).example(0) for path in backdrops[:2]
    )
    assert np.array_equal(one.coverage, (one.mask > 0) * 255)
    assert np.array_equal(one.picture[one.mask > 0], other.picture[one.mask > 0])
    one, other = (studio_for(rendered, None, [path], switches=[]).example(0) for path in backdrops[:2])
    assert not np.array_equal(one.picture[one.coverage == 255], other.picture[one.coverage == 255])


def test_without_llvm_the_same_scene_is_traced(rendered):
    slow, usual = studio_for(rendered, SCALAR).example(1), rendered.read(1)
    assert iou(slow.mask > 0, usual.mask > 0) > 0.99
    assert slow.picture[slow.mask > 0].mean() == pytest.approx(usual.picture[usual.mask > 0].mean(), rel=0.08)


def test_backgrounds_leave_out_instruments_and_the_room(tmp_path):
    rod = np.zeros((240, 320), bool)
    rod[100:130, :200] = True
    with video_writer(tmp_path / "case.mp4", (320, 240), 10) as write:
        for frame in range(12):
            picture = np.full((240, 320, 3), (200, 60, 60) if frame < 6 else (40, 200, 40), np.uint8)
            picture[rod] = (30, 30, 220)
            write(picture)
    with Project.create(tmp_path / "study.endolab", rater="AB") as project:
        [recording] = add_videos(project.folder, [tmp_path / "case.mp4"]).recordings
        instrument = project.contours.add_instrument(recording.id).id
        for frame in range(12):
            project.contours.add(instrument, frame, pieces_of(rod))
        mark_out_of_body(project, recording, 6, 12)
    patches = np.array(list(Scenery.at([tmp_path / "study.endolab"], tmp_path).patches(32, SILENT, 30)))
    assert len(patches) == 30
    assert (patches.argmax(axis=-1) == 2).mean() > 0.99


def test_the_aperture_is_that_of_a_video_from_the_same_camera(tmp_path):
    down, across = np.indices((480, 640))
    with video_writer(tmp_path / "round.mp4", CAMERA.frame, 10) as write:
        for _ in range(5):
            write(np.dstack([np.hypot(down - 240, across - 320) < 220] * 3) * np.uint8(180))
    scenery = Scenery.at([write_video(tmp_path / "other.mp4", 5), tmp_path / "round.mp4"], tmp_path)
    assert scenery.aperture(CAMERA.frame).mask.sum() == pytest.approx(np.pi * 220**2, rel=0.02)
