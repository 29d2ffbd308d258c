import numpy as np
import pytest
from samples import label, number_on, numbered, write_pictures, write_video

from endolab.core.project.adding import add_videos


def test_files_in_a_row_are_one_recording_that_is_found_again(endolab, project, tmp_path):
    spans = {"part10.mp4": range(70, 100), "part2.mp4": range(30, 70), "part1.mp4": range(30)}
    for name, span in spans.items():
        write_video(tmp_path / "split" / name, map(numbered, span))
    for paths in (sorted((tmp_path / "split").iterdir()), [tmp_path / "split"]):
        assert endolab("add", project.folder, *paths, "--join").status == 0
    recording = project.recordings.named("part1")
    assert (len(project.recordings.all()), recording.frames, recording.duration) == (2, 100, 4)

    (tmp_path / "disk").mkdir()
    moved = (tmp_path / "split").rename(tmp_path / "disk" / "cases")
    (moved / "part2.mp4").rename(moved / "renamed.mp4")
    assert project.recordings.missing() == {recording.id}
    assert "Found 1 video" in endolab("locate", project.folder, tmp_path / "disk").err
    order = np.random.default_rng(0).permutation(100).tolist()
    with project.recordings.video(recording).open() as reader:
        assert [number_on(reader.picture(frame)) for frame in order] == order


def test_parts_of_different_sizes_are_refused(endolab, project, video, tmp_path):
    small = write_video(tmp_path / "small.mp4", [np.zeros((64, 64, 3), np.uint8)] * 5)
    assert "not parts of one recording" in endolab("add", project.folder, video, small, "--join").err


def test_pictures_keep_their_numbers(endolab, project, tmp_path):
    folder = write_pictures(tmp_path / "VID73", [49, 56, 70, 270], "t80_")
    [recording] = add_videos(project.folder, [folder], rate=2).recordings
    with project.recordings.video(recording).open() as reader:
        assert [number_on(reader.picture(frame)) for frame in (3, 0, 2)] == [270, 49, 70]
        assert reader.index.clock.edges == pytest.approx(project.recordings.clock(recording).edges)
    label(project, recording, "AB", (1, 3, "marking"))
    endolab("export", project.folder, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "VID73,activity,AB,marking,56,270,3.500,110.500"
    assert endolab("frames", folder, "--at", "70", "-o", tmp_path / "out").status == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["000070.png"]
    write_pictures(folder, [56], "other_")
    assert "two pictures numbered 56" in endolab("add", project.folder, folder).err
