"""A mangled file is read, or refused with a message. No other exception may come of it."""

import json
import os
import random
import re
import shutil

import pytest
from sample_logs import LOGS
from sample_poses import URDF
from samples import contents, label

from endolab.calibration.camera_files import read_cameras
from endolab.calibration.equipment import Equipment
from endolab.calibration.poses.data_set import DataSet
from endolab.calibration.setup import read_setup
from endolab.calibration.trackers import read_log
from endolab.core.describing import describe
from endolab.core.errors import message_for
from endolab.core.exporting import export_labels
from endolab.core.formats import FORMATS
from endolab.core.importing import ImportOptions, import_labels
from endolab.core.importing.predictions import import_predictions
from endolab.core.labels import Piece

ROUNDS = int(os.environ.get("ENDOLAB_FUZZ_ROUNDS", 60))
AWKWARD = [
    *(b"", b"0", b"-1", b"1e999", b"1e300", b"nan", b"-inf", b"9" * 30, b"9" * 5000, b"0.5", b"null", b"true"),
    *(b"[]", b"{}", b"[[1]]", b'""', b'"x"', b"\x00", b"\xff\xfe", "²٣".encode(), b"\n", b",", b"1:99:99", b"../x"),
]


def mangled(content, chance):
    words = re.findall(rb'"[^"\n]*"|[-\w.+]+|\W', content)
    values = [place for place, word in enumerate(words) if re.match(rb'["\w-]', word)] or [0]
    for _ in range(chance.choice((1, 1, 2, 4))):
        place, way = min(chance.choice(values), len(words) - 1), chance.random()
        if way < 0.6:
            words[place] = chance.choice(AWKWARD)
        elif way < 0.8:
            words[place] = chance.choice(words)
        elif way < 0.95:
            words[place : place + chance.randint(1, 12)] = [b""]
        else:
            words[place + 1 :] = []
    return b"".join(words)


def fuzz(path, read):
    original, chance, faults = path.read_bytes(), random.Random(path.name), {}
    read()
    for _ in range(ROUNDS):
        path.write_bytes(content := mangled(original, chance))
        try:
            read()
        except Exception as error:
            if message_for(error) is None or isinstance(error, MemoryError):
                faults[type(error), str(error)[:30]] = error, content
    path.write_bytes(original)
    if faults:
        raise ExceptionGroup(
            repr([content[:600] for _, content in faults.values()]), [one for one, _ in faults.values()]
        )


@pytest.mark.parametrize("name", [name for name, one in FORMATS.items() if one.writer and name != "cholec80-1fps"])
def test_label_files(project, recording, tmp_path, name):
    label(project, recording, "AB", (0, 30, "marking", "a note"), (30, 55, "injection"))
    knife = project.contours.add_instrument(recording.id, "knife")
    project.contours.change(knife.id, 5, "Draw", lambda _: (Piece(((10, 10), (60, 12), (58, 70))),))
    out = tmp_path / "out" / (f"labels{FORMATS[name].suffixes[0]}" if FORMATS[name].file_for == "all" else "")
    export_labels(project.folder, out, name)
    before = contents(project)
    for path in [out] if out.is_file() else sorted(out.rglob("*.*")):
        fuzz(path, lambda: import_labels(project.folder, [out], ImportOptions(replace=True, dry_run=True)))
    assert contents(project) == before


@pytest.mark.parametrize(
    "content",
    [
        {"phases": [{"start": 0, "end": 2000, "label_name": "cut", "label_id": 1}], "steps": []},
        {"annotations": {"0": [[0, 1, 0]], "1": [[0, 1, 1]]}, "categories": {"phase": {"0": "a", "1": "b"}}, "fps": 1},
    ],
)
def test_data_sets_labels(project, tmp_path, content):
    (path := tmp_path / "case01.json").write_text(json.dumps(content))
    fuzz(path, lambda: import_labels(project.folder, [path], ImportOptions(dry_run=True)))


def test_predictions(project, tmp_path):
    rows = "0,0.0,cut,cut,0.1\n5,0.2,unknown,lift,0.9\n10,0.4,lift,lift,0.2\n"
    (path := tmp_path / "case01.csv").write_text("frame,time,label,best_known,unknown_score\n" + rows)
    fuzz(path, lambda: (describe(path), import_predictions(project.folder, [path], ImportOptions(dry_run=True))))


@pytest.mark.parametrize("name", LOGS)
def test_tracker_logs(tmp_path, name):
    (path := tmp_path / name).write_text(LOGS[name], encoding="latin-1")
    fuzz(path, lambda: read_log([path]))


def test_cameras_and_jobs(job):
    (ros := job.with_name("ros.yaml")).write_text(
        "image_width: 640\nimage_height: 480\ncamera_matrix:\n  data: [500, 0, 320, 0, 501, 240, 0, 0, 1]\n"
        "distortion_model: plumb_bob\ndistortion_coefficients:\n  data: [-0.2, 0.1, 0, 0, 0]\n"
    )
    for path in (job.with_name("camera.yaml"), ros):
        fuzz(path, lambda path=path: read_cameras(path))
    fuzz(job, lambda: read_setup(job))


def test_jointed_models(tmp_path):
    (path := tmp_path / "grasper.urdf").write_text(URDF)
    fuzz(path, Equipment(path).linkage)


def test_pose_data_sets(rendered, tmp_path):
    folder = shutil.copytree(rendered.folder, tmp_path / "pictures")

    def read():
        data = DataSet(folder)
        return data.origin, data.source_camera, data.read(0).poses[0].tip

    for name in ("dataset.json", "labels/000000.json", "instrument.npz"):
        fuzz(folder / name, read)


def test_videos(video):
    fuzz(video, lambda: describe(video))
