import subprocess
import sys

import cv2
import pytest
from samples import number_on

LABELS = "label,start_frame,stop_frame\nmarking,0,10\ninjection,10,20\nrinsing,20,30\n"
PREDICTIONS = """frame,time,label,best_known,unknown_score
2,0.08,marking,marking,0.1
7,0.28,injection,injection,0.2
12,0.48,injection,injection,0.3
17,0.68,unknown,injection,0.7
22,0.88,marking,marking,0.5
27,1.08,unknown,marking,0.9
"""


def test_from_a_new_project_to_an_export(endolab, video, tmp_path):
    study = tmp_path / "new.endolab"
    (tmp_path / "case01.txt").write_text("80 219 G1\n")
    assert endolab("new", study, "--template", "Knot_Tying").status == 0
    assert endolab("add", study, video).status == 0
    assert endolab("import", study, tmp_path / "case01.txt", "--rater", "AB").status == 0
    assert endolab("export", study, tmp_path / "out.csv", "--format", "segments").status == 0
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "video,lane,rater,label,start_frame,stop_frame,start_time,stop_time",
        "case01,activity,AB,G1,79,219,3.160,8.760",
    ]
    assert endolab("info", study, "--json").json["videos"][0]["labelled_percent"] == 56
    assert endolab("undo", study).status == 0
    assert endolab("info", study, "--json").json["segments"] == 0


def test_info_and_frames_leave_nothing_beside_the_video(endolab, video, tmp_path):
    info = endolab("info", video, "--json").json
    assert [info[key] for key in ("frames", "width", "height", "duration")] == [250, 160, 120, 10]
    endolab("frames", video, "--at", "249,0,123", "-o", tmp_path / "out")
    assert {path.name: number_on(cv2.imread(str(path))) for path in (tmp_path / "out").iterdir()} == {
        "000000.png": 0,
        "000123.png": 123,
        "000249.png": 249,
    }
    assert {path.name for path in tmp_path.iterdir()} == {"case01.mp4", "out"}


def test_score_takes_the_nearest_row_for_each_labelled_frame(endolab, project, tmp_path):
    (tmp_path / "labels.csv").write_text(LABELS)
    endolab("import", project.folder, tmp_path / "labels.csv", "--video", "case01")
    (tmp_path / "case01.csv").write_text(PREDICTIONS)
    result = endolab("score", project.folder, tmp_path, "--json").json
    # Four known rows, one of them wrong. Of the eight pairs with an unknown row, only (0.7, 0.5) is reversed.
    assert [result[key] for key in ("accuracy", "auroc", "oscr")] == [75, 87.5, 62.5]
    assert result["unknown_classes"] == ["rinsing"]


def test_a_missing_video_does_not_stop_the_project(endolab, project, video):
    video.unlink()
    assert "is missing" in endolab("info", project.folder, "--json").json["videos"][0]["problem"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frames {video} --at 3,250 -o {out}", "has no frame 250"),
        ("frames {video} --at three -o {out}", "takes frame numbers"),
        ("info {out}", "does not exist"),
        ("new {out} --template nope", "no template"),
        ("add {out} {video}", "does not exist"),
        ("add {project} {project}/project.sqlite", "not a video"),
        ("import {project} {video}", "case01.mp4"),
        ("export {project} {out} --format xml", "no format"),
        ("export {project} {out} --rater nobody", "Nobody called"),
        ("export {project} {video}", "Will not write over"),
        ("score {project} {project}", "no predictions"),
        ("predict {video} {video} -o {out}", "not an EndoLab model"),
        ("train {project} -o {out}", "at least two classes"),
        ("train {project} -o {out} --unknown nope", "no class called"),
        ("train {project} -o {out} --method nope", "no method"),
        ("train {project} -o {out} --device tpu", "no device"),
        ("{out}.mp4", "does not exist"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(endolab, project, video, tmp_path, arguments, cause):
    run = endolab(
        *(word.format(project=project.folder, video=video, out=tmp_path / "out") for word in arguments.split())
    )
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert cause in run.err
    assert not (tmp_path / "out").exists()


def test_help_loads_nothing_heavy():
    check = "import sys, endolab.main; sys.exit(' '.join({'torch', 'PySide6', 'av', 'numpy'} & set(sys.modules)) or 0)"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stderr == ""
