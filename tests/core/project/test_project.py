import shutil

import pytest
from samples import labels_in, write_video

from endolab.core.errors import UserError
from endolab.core.labels import Segment
from endolab.core.project import Project
from endolab.core.project.adding import add_videos


@pytest.fixture
def labelled(project, recording):
    segments = [
        Segment(0, 10, project.classes.named("marking").id),
        Segment(10, 20, project.classes.named("injection").id),
    ]
    project.segments.change(project.own_track(recording.id), "Label", lambda _: segments)
    return project


def test_labels_and_old_models_follow_a_rename_and_a_merge(labelled, recording):
    marking, injection = labelled.classes.named("marking"), labelled.classes.named("INJECTION")
    labelled.classes.rename(injection.id, "lifting")
    labelled.classes.merge(marking.id, injection.id)
    assert labels_in(labelled, recording) == [(0, 10, "lifting"), (10, 20, "lifting")]
    assert labelled.classes.successor(marking.id, "marking").name == "lifting"


def test_a_taken_key_is_swapped(project):
    project.classes.set_key(project.classes.named("marking").id, "2")
    assert [label.key for label in project.classes.all()[:2]] == ["2", "1"]


@pytest.mark.parametrize(
    ("method", "value", "cause"),
    [
        ("rename", " Injection ", "already a class"),
        ("rename", "Unknown", "already a class"),
        ("rename", " ", "needs a name"),
        ("recolour", "#808080", "Grey"),
        ("recolour", "#ff0000", "Red"),
        ("set_key", "j", "not free"),
    ],
)
def test_confusing_classes_are_refused(project, method, value, cause):
    with pytest.raises(UserError, match=cause):
        getattr(project.classes, method)(project.classes.named("marking").id, value)


def test_a_clashing_name_gets_its_folder_in_front_and_a_bad_file_stops_nothing(project, video, tmp_path):
    for folder in ("monday", "tuesday"):
        write_video(tmp_path / "in" / folder / "VID001.mp4", 5)
    (tmp_path / "in" / "broken.mp4").write_bytes(b"nothing")
    added = add_videos(project.folder, [tmp_path / "in", video])
    assert [recording.name for recording in project.recordings.all()] == ["case01", "tuesday_VID001", "VID001"]
    assert [path.name for path in added.refused] == ["broken.mp4"]


def test_a_name_is_found_by_its_beginning_but_never_inside_a_number(project, tmp_path):
    add_videos(project.folder, [write_video(tmp_path / name, 5) for name in ("trial1_left.mp4", "trial10_left.mp4")])
    assert project.recordings.named("trial1").name == "trial1_left"
    with pytest.raises(UserError, match="several videos"):
        project.recordings.named("trial")


@pytest.mark.parametrize("with_videos", [True, False])
def test_a_moved_study_still_finds_its_videos(tmp_path, with_videos):
    video = write_video(tmp_path / "old" / "case.mp4", 5)
    Project.create(tmp_path / "old" / "study").close()
    add_videos(tmp_path / "old" / "study", [video])
    if with_videos:
        (tmp_path / "old").rename(tmp_path / "new")
    else:
        shutil.move(tmp_path / "old" / "study", tmp_path / "new" / "study")
    with Project(tmp_path / "new" / "study") as project:
        assert project.recordings.video(project.recordings.all()[0]).path.parent.name == (
            "new" if with_videos else "old"
        )


def test_a_replaced_video_is_noticed_and_the_original_is_taken_back(labelled, recording, video, tmp_path):
    original = video.rename(tmp_path / "elsewhere.mp4")
    write_video(video, 30)
    with pytest.raises(UserError, match="no longer the file that was labelled"):
        labelled.recordings.video(recording)
    assert add_videos(labelled.folder, [original]).recordings == [recording]
    assert labelled.recordings.video(recording).path == original


def test_creating_never_overwrites(project):
    with pytest.raises(UserError, match="already exists"):
        Project.create(project.folder)
