import random
import shutil

import pytest
from samples import contents, every_label, label, write_video

from endolab.core.labels import Piece
from endolab.core.project import Project
from endolab.core.project.adding import add_videos
from endolab.core.study.handing_out import hand_out
from endolab.core.study.history import history_of
from endolab.core.study.merging import merge_copy


def triangle(side):
    return (Piece(((0, 0), (side, 0), (0, side))),)


@pytest.fixture
def copy_for(project, recording, tmp_path):
    label(project, recording, "AB", (0, 50, "marking", "a secret note"))
    copies = []

    def copy_for(rater, blind=False):
        hand_out(project.folder, tmp_path / rater, rater, blind)
        copies.append(Project(tmp_path / rater))
        return copies[-1]

    yield copy_for
    for copy in copies:
        copy.close()


def test_a_blind_copy_holds_nothing_of_the_others_and_comes_back_once(endolab, project, recording, copy_for, tmp_path):
    copy = copy_for("CD", blind=True)
    stored = (copy.folder / "project.sqlite").read_bytes()
    assert (b"secret" in stored, str(tmp_path).encode() in stored, every_label(copy)) == (False, False, [])
    assert copy.recordings.video(recording).path.is_file()
    label(copy, recording, "CD", (0, 60, "marking"), (60, 90, "New Class"), lane="Steps")
    label(project, recording, "AB", (100, 120, "newclass"), lane="steps")
    before = contents(project)
    assert endolab("merge", project.folder, copy.folder, "--dry-run", "--json").json["segments"] == 2
    assert contents(project) == before

    assert merge_copy(project.folder, copy.folder).conflicts == []
    assert merge_copy(project.folder, copy.folder).edits == 0
    project.classes.rename(project.classes.named("newclass").id, "renamed")
    label(copy, recording, "CD", (55, 95, "New Class"), lane="Steps")
    merge_copy(project.folder, copy.folder)
    assert [one[1:6] for one in every_label(project)][2:] == [
        ("steps", "CD", 0, 55, "marking"),
        ("steps", "CD", 55, 95, "renamed"),
    ]
    assert [one.description for one in history_of(project, 2, "CD")] == ["Label", "Label"]
    for _ in range(3):
        project.store.undo()
    assert contents(project) == before


def test_where_both_changed_one_raters_work_both_versions_are_kept(project, recording, copy_for):
    instrument = project.contours.add_instrument(recording.id).id
    for frame in (1, 2):
        project.contours.add(instrument, frame, triangle(10))
    copy = copy_for("AB")
    for one, stop, side in ((project, 60, 20), (copy, 70, 30)):
        label(one, recording, "AB", (40, stop, "injection"))
        one.contours.change(instrument, 1, "Mend", lambda _, side=side: triangle(side))
        one.recordings.rename(recording, f"case {side}")
    copy.contours.change(instrument, 2, "Mend", lambda _: triangle(40))
    assert len(merge_copy(project.folder, copy.folder).conflicts) == 3
    assert [one[2:5] for one in every_label(project)] == [
        ("AB", 0, 40),
        ("AB", 40, 60),
        ("AB (copy)", 0, 40),
        ("AB (copy)", 40, 70),
    ]
    assert {(one.frame, one.rater, one.pieces) for one in project.contours.of_recording(recording.id)} == {
        (1, "AB", triangle(20)),
        (1, "AB (copy)", triangle(30)),
        (2, "AB", triangle(40)),
    }


def test_removing_things_on_one_side_loses_nothing_of_the_other(project, recording, copy_for):
    tidy, busy = copy_for("CD"), copy_for("EF")
    tidy.recordings.remove(recording)
    before = every_label(project)
    merge_copy(project.folder, tidy.folder)
    assert every_label(project) == before
    label(busy, recording, "EF", (5, 9, "injection"))
    project.recordings.remove(recording)
    project.classes.delete(project.classes.named("injection").id)
    assert len(merge_copy(project.folder, busy.folder).conflicts) == 2
    assert [one[2:6] for one in every_label(project)] == [("EF", 5, 9, "injection")]
    assert project.recordings.video(recording).path.is_file()


def test_a_video_added_on_both_sides_of_a_plain_copy_is_one(project, tmp_path):
    video = write_video(tmp_path / "later.mp4")
    with Project(shutil.copytree(project.folder, tmp_path / "plain")) as copy:
        for one, rater in ((project, "AB"), (copy, "CD")):
            [recording] = add_videos(one.folder, [video]).recordings
            label(one, recording, "same", (0, 5, "marking"))
            label(one, recording, rater, (0, 9, "marking"))
        merge_copy(project.folder, copy.folder)
    assert [one[::2][:2] for one in every_label(project)] == [("later", "AB"), ("later", "CD"), ("later", "same")]


@pytest.mark.parametrize("seed", range(4))
def test_any_work_by_different_raters_merges_to_the_union(project, recording, copy_for, seed):
    chance, copies = random.Random(seed), {"AB": project, "CD": copy_for("CD"), "EF": copy_for("EF", blind=True)}
    for _ in range(40):
        rater, start = chance.choice(list(copies)), chance.randrange(200)
        one, action = copies[rater], chance.random()
        if action < 0.2 and rater != "AB":
            assert merge_copy(project.folder, one.folder).conflicts == []
        elif action < 0.35 and one.store.undo_description() == "Label":
            one.store.undo()
        else:
            label(one, recording, rater, (start, start + chance.randrange(1, 50), chance.choice("xyz")))
    for rater in ("CD", "EF"):
        merge_copy(project.folder, copies[rater].folder)
    assert every_label(project) == sorted(
        row for rater, one in copies.items() for row in every_label(one) if row[2] == rater
    )
