import re

import av
import cv2
import numpy as np
import pytest
from samples import label, number_on, numbered, write_video

from endolab.calibration.in_project import open_job, report_on_project, solve_in_project
from endolab.core.labels import Piece
from endolab.core.out_of_body import mark_out_of_body
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.video.reader import VideoReader

STAMPS = [n if n < 20 else 3 * n - 40 for n in range(60)]


def round_picture(number):
    """With white text in the surround, and in a corner of the box around the picture."""
    frame = np.zeros((240, 400, 3), np.uint8)
    cv2.circle(frame, (250, 120), 115, (150, 70, 60), -1)
    frame[60:180, 170:330] = numbered(number) // 4 * 3
    frame[8:11, 138:160], frame[100:103, 10:90] = 255, 255
    return frame


@pytest.fixture
def study(tmp_path):
    with Project.create(tmp_path / "study", rater="AB") as project:
        video = write_video(
            tmp_path / "Jane Doe.mkv",
            map(round_picture, range(60)),
            stamps=STAMPS,
            prepare=lambda stream: stream.container.metadata.update(title="Jane Doe"),
        )
        [recording] = add_videos(project.folder, [video]).recordings
        label(project, recording, "AB", (10, 40, "cut/../x"), (44, 48, "rinse"))
        project.set_rater("CD")
        mark_out_of_body(project, recording, 15, 30)
        mark_out_of_body(project, recording, 42, 50)
        instrument = project.contours.add_instrument(recording.id).id
        for frame in (12, 20):
            project.contours.add(instrument, frame, (Piece(((280, 100), (320, 100), (320, 140))),))
        yield project, recording


def shown(picture, recording):
    """The frame's number, after checking that no text is in it."""
    left, top = recording.region[:2]
    assert picture.shape[1] < 240
    assert picture[8 - top :][:3, : 160 - left].max() < 60
    return number_on(picture[60 - top :][:120, 170 - left :][:, :160])


def test_clips_hold_their_frames_and_nothing_that_names_the_patient(endolab, study, tmp_path):
    project, recording = study
    assert (
        "19 frames marked out of body"
        in endolab("export", project.folder, tmp_path / "out", "--format", "clips", "--codes").err
    )
    [clip] = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert (clip.parent.parent, clip.name) == (tmp_path / "out", f"{recording.code}_000010.mp4")
    assert b"Jane" not in clip.read_bytes()
    with VideoReader(clip) as reader, av.open(clip) as file:
        assert [shown(reader.picture(n), recording) for n in range(reader.index.frames)] == [
            *range(10, 15),
            *range(30, 40),
        ]
        assert np.diff(reader.index.edges)[:-1] == pytest.approx([0.04] * 5 + [0.12] * 9, abs=1e-3)
        assert len(file.streams) == 1


@pytest.mark.parametrize(
    ("options", "expected"), [(["frames", "--per-second", 2], [13, 30, 35, 39]), (["coco", "--pictures"], [12])]
)
def test_frames_are_cropped_and_none_is_from_outside_the_body(endolab, study, tmp_path, options, expected):
    project, recording = study
    assert endolab("export", project.folder, tmp_path / "out", "--format", *options).status == 0
    paths = sorted((tmp_path / "out").rglob("*.png"))
    assert (
        [shown(cv2.imread(str(path)), recording) for path in paths]
        == [int(path.stem[-6:]) for path in paths]
        == expected
    )
    assert "not empty" in endolab("export", project.folder, tmp_path / "out", "--format", *options).err


def test_the_video_shows_its_labels(endolab, study, tmp_path):
    project, recording = study
    assert endolab("export", project.folder, tmp_path / "out.mp4", "--format", "video").status == 0
    with VideoReader(tmp_path / "out.mp4") as reader:
        before, labelled, outlined = (reader.picture(frame).astype(int) for frame in (9, 11, 12))
        assert reader.index.frames == 60 - 15 - 8
    edge = 120 - recording.region.top, 320 - recording.region.left
    assert (before[2, 2].max() < 40, labelled[2, 2].max() > 150, np.abs(outlined - labelled)[edge].max() > 40) == (
        True,
    ) * 3
    assert "Will not write over" in endolab("export", project.folder, tmp_path / "Jane Doe.mkv").err


def test_codes_are_understood_on_the_way_back(endolab, study, tmp_path):
    project, _ = study
    endolab("export", project.folder, tmp_path / "out.csv", "--codes")
    assert "Jane" not in (tmp_path / "out.csv").read_text()
    assert endolab("import", project.folder, tmp_path / "out.csv", "--json").json["already_there"] == 4


def test_a_calibration_report_has_no_picture_from_outside_the_body(job, tmp_path):
    with Project.create(tmp_path / "study") as project:
        open_job(project.folder, job)
        solve_in_project(project.folder)
        mark_out_of_body(project, project.recordings.all()[0], 0, 180)
        report_on_project(project.folder, tmp_path / "report.html")
    frames = re.findall(r"frame (\d+): \w+</figcaption>", (tmp_path / "report.html").read_text(encoding="utf-8"))
    assert sorted(frames) == ["185", "195"]
