"""Damaged, read-only and vanishing files."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from samples import every_label, label, number_on, write_video

from endolab.core.errors import UserError
from endolab.core.project import Project, snapshots
from endolab.core.project.database import DamagedDatabase
from endolab.core.video import container, indexing
from endolab.core.video.reader import VideoReader

DAMAGES = {
    "emptied": lambda content: b"",
    "cut off": lambda content: content[: len(content) // 2],
    "overwritten": lambda content: random.Random(0).randbytes(len(content)),
    "zeroed in the middle": lambda content: content[: len(content) // 3] + bytes(len(content) - len(content) // 3),
}


def damage(path, how):
    path.write_bytes(DAMAGES[how](path.read_bytes()))


@pytest.mark.parametrize("how", DAMAGES)
def test_a_damaged_database_goes_back_to_its_last_sound_snapshot(endolab, project, recording, tmp_path, how):
    label(project, recording, "AB", (0, 40, "marking"))
    snapshots.take_if_due(project.folder)
    (project.folder / "snapshots" / "2999-01-01T000000Z.sqlite").write_bytes(b"damaged too")
    assert "not damaged" in endolab("recover", project.folder).err
    before, database = every_label(project), project.store.path
    project.close()
    damage(database, how)
    damaged = database.read_bytes()
    assert "endolab recover" in endolab("export", project.folder, tmp_path / "labels.csv").err
    assert endolab("recover", project.folder).status == 0
    with Project(project.folder) as again:
        assert every_label(again) == before
    assert [path.read_bytes() for path in project.folder.glob("damaged-*")] == [damaged]


def test_no_snapshot_is_taken_of_a_damaged_database(project, recording):
    label(project, recording, "AB", (0, 40, "marking"))
    page, size = project.store.value("SELECT rootpage FROM sqlite_schema WHERE name = 'changes'"), 4096
    with project.store.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    with pytest.raises(DamagedDatabase):
        snapshots.take_if_due(project.folder)
    assert not snapshots.snapshots_of(project.folder)


@pytest.mark.parametrize("how", DAMAGES)
@pytest.mark.parametrize("job", ["frames", "previews", "predict", "find poses"])
def test_a_damaged_cache_changes_no_result(studies, job, how):
    finished, study = studies.finished(job), studies(job)
    shutil.copytree(finished.project / "cache", study.project / "cache")
    cached = [path for path in (study.project / "cache").rglob("*") if path.is_file()]
    assert cached
    for path in cached:
        damage(path, how)
    study.run(job)
    assert study.outputs() == finished.outputs()


@pytest.mark.parametrize("how", DAMAGES)
def test_a_damaged_model_is_named(endolab, studies, tmp_path, video, how):
    model = tmp_path / shutil.copy(studies.finished("train").out / "trained.endomodel", tmp_path)
    damage(model, how)
    run = endolab("predict", model, video, "-o", tmp_path / "out")
    assert (run.status, str(model) in run.err, list(tmp_path.glob("out/*"))) == (1, True, [])


@pytest.mark.skipif(os.name != "posix", reason="needs permissions on folders")
def test_a_read_only_project_can_be_read_and_says_why_it_cannot_be_changed(studies):
    study = studies("predict")
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and (not shutil.which("setpriv") or subprocess.call([*as_a_user, "true"])):
        pytest.skip("root may write anywhere")

    def endolab(*arguments):
        command = [*as_a_user, sys.executable, "-m", "endolab", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    subprocess.run(["chmod", "-R", "a-w", study.project], check=True)
    try:
        assert endolab("export", study.project, study.out, "--format", "frames").returncode == 0
        for command in (["import", study.project, study.folder / "labels.csv"], ["undo", study.project]):
            refused = endolab(*command)
            assert (refused.returncode, "read-only" in refused.stderr) == (1, True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", study.project], check=True)
    assert study.labels() == studies.original.labels()


@pytest.mark.skipif(os.name != "posix", reason="elsewhere, an open file cannot be removed")
def test_a_video_that_vanishes_while_open_stays_readable(video):
    with VideoReader(video) as reader:
        video.unlink()
        assert number_on(reader.picture(200)) == 200


def test_a_video_that_is_written_over_while_open_gives_no_picture_of_the_other(video, tmp_path):
    with VideoReader(video) as reader:
        reader.picture(0)
        video.write_bytes(write_video(tmp_path / "other.mp4", 300).read_bytes())
        with pytest.raises(UserError, match="changed while it was open"):
            reader.picture(200)


@pytest.mark.parametrize(
    ("name", "limit"), [("long.mp4", "MOST_FRAMES"), ("long.ts", "MOST_FRAMES"), ("wide.mp4", "LARGEST_SIDE")]
)
def test_a_video_past_a_limit_is_refused(endolab, tmp_path, monkeypatch, name, limit):
    for module in (container, indexing):
        monkeypatch.setattr(module, limit, 50, raising=False)
    assert "too large" in endolab("info", write_video(tmp_path / name)).err
