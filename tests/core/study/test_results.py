import datetime
from xml.etree import ElementTree

import numpy as np
import pytest
from samples import contents, label
from sklearn.metrics import cohen_kappa_score, f1_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from endolab.core.labels import CONSENSUS, Piece
from endolab.core.project import snapshots
from endolab.core.raster import mask_of
from endolab.core.study.differences import differences_in, updated
from endolab.core.truth import UNLABELLED, stored_truth


@pytest.mark.parametrize("seed", range(3))
def test_kappas_agree_with_other_libraries(endolab, project, recording, seed):
    random, frames = np.random.default_rng(seed), np.full((3, 250), "")
    for rater, own in zip("ABC", frames, strict=True):
        for start in range(0, 250, 25):
            stop, name = (
                start + random.integers(15, 26),
                "xyz"[start % 3 if random.random() < 0.7 else random.integers(3)],
            )
            own[start:stop] = name
            label(project, recording, rater, (start, int(stop), name))
    label(project, recording, CONSENSUS, (0, 250, "x"))
    found = endolab("agreement", project.folder, "--json").json
    assert found["fleiss_kappa"] == pytest.approx(
        fleiss_kappa(aggregate_raters(frames[:, (frames != "").all(axis=0)].T)[0])
    )
    pairs = [pair[:, (pair != "").all(axis=0)] for pair in frames[[[0, 1], [0, 2], [1, 2]]]]
    assert [one["cohen_kappa"] for one in found["pairs"]] == pytest.approx([cohen_kappa_score(*pair) for pair in pairs])
    pooled = np.hstack(pairs)
    for one in found["classes"]:
        assert one["percent"] == pytest.approx(100 * f1_score(*(pooled == one["name"])))
        assert one["kappa"] == pytest.approx(cohen_kappa_score(*(pooled == one["name"])))


def test_boundaries_in_seconds_and_dice(endolab, project, recording):
    label(project, recording, "AB", (0, 100, "x"), (100, 150, "y"), (150, 250, "y"))
    label(project, recording, "CD", (0, 110, "x"), (110, 220, "y"), (220, 250, "z"))
    shapes = [(Piece(((x, 0.5), (100.5, 0.5), (100.5, 80.5), (x, 80.5))),) for x in (0.5, 40.5)]
    for rater, pieces in zip(("AB", "CD"), shapes, strict=True):
        project.contours.replace(project.contours.add_instrument(recording.id).id, 7, pieces, rater)
    [pair] = endolab("agreement", project.folder, "--json").json["pairs"]
    assert (pair["boundaries"], pair["boundary_mean_seconds"], pair["unmatched_segments"]) == (2, pytest.approx(0.8), 1)
    assert pair["dice"] == pytest.approx(f1_score(*(mask_of(one, (160, 120)).ravel() for one in shapes)))


def test_training_and_exports_take_the_consensus(endolab, project, recording, tmp_path):
    label(project, recording, "AB", (0, 100, "marking"), (100, 200, "injection"))
    label(project, recording, "CD", (0, 120, "marking"), (120, 190, "injection"), (190, 200, "marking"))
    assert "--rater" in endolab("export", project.folder, tmp_path / "a.txt", "--format", "jigsaws").err
    label(project, recording, CONSENSUS, (100, 120, "marking"))
    truth = stored_truth(project, recording, project.classes.all(), project.lanes.all()[0].id)
    assert truth[[50, 110, 150, 195]].tolist() == [0, 0, 1, UNLABELLED]
    endolab("export", project.folder, tmp_path / "a.txt", "--format", "jigsaws")
    assert (tmp_path / "a.txt").read_text() == "1 120 marking \n121 190 injection \n"


def test_the_summary_and_the_figure(endolab, project, recording, tmp_path):
    label(project, recording, "AB", (0, 50, "$x^2$ <b>"), (50, 75, "y"), (100, 200, "$x^2$ <b>"))
    summary = endolab("summary", project.folder, "--json").json
    assert [(one["segments"], one["total_seconds"]) for one in summary["activities"]] == [(2, 6), (1, 1)]
    assert ([one["count"] for one in summary["transitions"]], summary["videos"][0]["labelled_percent"]) == ([1, 1], 70)
    for name, start in (("a.pdf", b"%PDF"), ("a.png", b"\x89PNG"), ("a.svg", b"<?xml")):
        assert endolab("figure", project.folder, tmp_path / name, "--codes").status == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    texts = {"".join(one.itertext()) for one in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")}
    assert {"$x^2$ <b>", recording.code} <= texts
    assert "case01" not in texts


def test_the_history_says_what_changed(endolab, project, recording):
    label(project, recording, "AB", (0, 50, "marking"))
    project.store.undo()
    edit = endolab("history", project.folder, "--json").json["edits"][0]
    assert [edit[key] for key in ("name", "rater", "video", "changes")] == [
        "Undo: Label",
        "AB",
        "case01",
        "marking 0–50 → nothing",
    ]


def test_a_snapshot_is_restored_as_an_edit_and_old_ones_are_thinned(endolab, project, recording):
    label(project, recording, "AB", (0, 50, "marking"))
    (project.folder / "snapshots").mkdir()
    for hours in range(0, 480, 6):
        time = datetime.datetime(2020, 1, 1) + datetime.timedelta(hours=hours)
        (project.folder / "snapshots" / f"{time:%Y-%m-%dT%H%M%SZ}.sqlite").touch()
    snapshots.take_if_due(project.folder)
    assert not snapshots.is_due(project)
    then, names = contents(project), endolab("snapshots", project.folder, "--json").json["snapshots"]
    assert len(names) == 4 + 5
    project.classes.rename(project.classes.named("marking").id, "other")
    label(project, recording, "AB", (20, 90, "marking"))
    project.recordings.remove(recording)
    now = contents(project)
    assert endolab("snapshots", project.folder, "--restore", names[0]).status == 0
    assert contents(project) == then
    project.store.undo()
    assert contents(project) == now


@pytest.mark.parametrize("seed", range(6))
def test_differences_kept_up_through_edits_are_those_of_the_stored_frames(project, recording, seed):
    random, known, before = np.random.default_rng(seed), [], {}
    for step in range(60):
        start = int(random.integers(220))
        label(
            project,
            recording,
            random.choice(["AB", "CD", CONSENSUS]),
            (start, start + int(random.integers(1, 30)), "xy"[step % 2]),
        )
        if step % 7 == 6:
            project.store.undo()
        tracks = {track: project.segments.of(track) for track in project.segments.tracks(recording.id)}
        known, before = updated(known, before, tracks), tracks
        assert known == differences_in(tracks)
    frames = {rater: np.full(250, "", object) for rater in ("AB", "CD", CONSENSUS)}
    for row in project.store.rows("SELECT * FROM segments"):
        frames[row["rater"]][row["start"] : row["stop"]] = row["label"]
    differs = (frames["AB"] != frames["CD"]) & (frames["AB"] != "") & (frames["CD"] != "")
    assert [frame for one in known for frame in range(one.start, one.stop)] == np.flatnonzero(differs).tolist()
