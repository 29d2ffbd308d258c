from dataclasses import replace

import numpy as np
import pytest
from sample_predictions import predict
from samples import contents, labels_in
from sklearn.metrics import confusion_matrix, roc_auc_score

from endolab.core.labels import Segment, Track
from endolab.core.project import Project
from endolab.core.review import Review, decisions, sources_in, tables
from endolab.core.review.likeness import Likeness
from endolab.core.review.stretches import describe, queue, stretch_at
from endolab.core.scoring import score_stored
from endolab.core.segment_edits import annotate, relabel_span
from endolab.core.words import distinguishing_parts


@pytest.fixture
def study(acted_study):
    with Project(acted_study) as project:
        predict(project)
        yield project


@pytest.fixture
def review(study):
    return Review.of_latest(study)


def listed(review):
    return [(one.recording.name, one.start, one.stop, describe(review, one)) for one in queue(review).stretches]


def labels(study, name):
    return labels_in(study, study.recordings.named(name))


def test_the_queue_holds_what_needs_a_person_with_the_most_doubtful_first(review):
    assert listed(review) == [
        ("three", 285, 375, "Rejected (nearest: cut)"),
        ("two", 200, 250, "Labelled cut, predicted lift"),
        ("three", 225, 265, "Rejected (nearest: lift)"),
        ("three", 125, 225, "Predicted lift"),
        ("three", 100, 125, "Rejected (nearest: cut)"),
        ("three", 0, 100, "Predicted cut"),
        ("three", 265, 285, "Predicted cut"),
        ("two", 350, 375, "Labelled rinse, predicted cut"),
    ]


def test_each_decision_is_one_undoable_edit_and_leaves_the_queue(study, review):
    before, (rejected, disputed, _, unsure, *_) = contents(study), queue(review).stretches
    decisions.accept(review, rejected)
    decisions.accept(review, unsure)
    decisions.label(review, disputed, study.classes.named("cut"))
    three = study.segments.of(study.own_track(rejected.recording.id))
    assert labels(study, "three") == [(125, 225, "lift"), (285, 375, "unknown")]
    assert [segment.origin for segment in three] == ["model", "model"]
    assert labels(study, "two") == [(0, 125, "lift"), (125, 250, "cut"), (250, 375, "rinse")]
    assert queue(review).total == queue(Review.of_latest(study)).total == 5
    for _ in range(3):
        study.store.undo()
    assert (contents(study), queue(Review.of_latest(study)).total) == (before, 8)


def test_accepting_a_range_takes_each_frames_prediction_and_keeps_labels_that_agree(study, review):
    two = study.recordings.named("two")
    decisions.accept(review, replace(stretch_at(review, two, 0), start=100, stop=360))
    assert labels(study, "two") == [
        *[(0, 125, "lift"), (125, 200, "cut"), (200, 250, "lift")],
        *[(250, 350, "rinse"), (350, 360, "cut"), (360, 375, "rinse")],
    ]


def test_decisions_do_not_raise_the_scores(study, review):
    before = review.scored().figures()
    for stretch in queue(review).stretches:
        if stretch.recording.name == "three":
            decisions.accept(review, stretch) if stretch.start else decisions.name_group(review, [stretch], "rinse")
    assert review.scored().figures() == before != review.scored(with_review_labels=True).figures()


def test_another_source_may_dispute_a_decision_and_is_not_the_latest_model(endolab, study, review, tmp_path):
    decisions.label(review, queue(review).stretches[1], study.classes.named("cut"))
    (tmp_path / "two.csv").write_text("start_frame,stop_frame,label\n125,200,cut\n200,230,lift\n230,250,rinse\n")
    endolab("import", study.folder, tmp_path / "two.csv", "--predictions")
    assert listed(Review.of_latest(study)) == [("two", 230, 250, "Labelled cut, predicted rinse")]
    assert score_stored(study.folder).figures.accuracy == pytest.approx(80)
    study.runs.choose_model(review.card.id)
    assert (
        study.runs.latest_prediction(study.recordings.named("two").id).card
        == Review.of_latest(study).card
        == review.card
    )


def test_relabelling_keeps_notes_and_what_already_has_the_class():
    old = annotate([Segment(0, 10, "a"), Segment(10, 14, "b"), Segment(14, 30, "c")], 12, "bleeding")
    assert relabel_span(old, Segment(5, 20, "a")) == [old[0], Segment(10, 20, "a", "bleeding"), Segment(20, 30, "c")]


def test_accepting_a_video_fills_only_what_nobody_labelled_and_is_not_scored(endolab, study):
    three, lift = study.recordings.named("three"), study.classes.named("lift").id
    others = Track(three.id, study.lanes.choose().id, "CD")
    study.segments.change(study.own_track(three.id), "", lambda _: [Segment(10, 20, lift)])
    study.segments.change(others, "", lambda _: [Segment(200, 210, lift)])
    before, scored = contents(study), Review.of_latest(study).scored().lengths.sum()
    assert endolab("review", study.folder, "--accept", "three", "--json").json["total"] == 6
    assert labels(study, "three") == [
        *[(0, 10, "cut"), (10, 20, "lift"), (20, 100, "cut")],
        *[(125, 200, "lift"), (210, 225, "lift"), (265, 285, "cut")],
    ]
    assert Review.of_latest(study).scored().lengths.sum() == scored
    study.store.undo()
    assert contents(study) == before


def test_a_moved_threshold_is_kept_and_changes_what_is_rejected(study, review):
    review.threshold = 0.7
    review.store_threshold()
    three = study.recordings.named("three")
    stretch = stretch_at(Review.of_latest(study), three, 110)
    assert (stretch.start, stretch.stop, stretch.is_rejected) == (0, 125, False)
    assert ("three", 100, 125, "Predicted cut") in listed(review)  # nearly rejected, so the queue sets it apart
    assert study.runs.latest_prediction(three.id).rejected.sum() == 26


def test_figures_match_scikit_learn_and_leave_out_training_videos(review):
    truth = np.repeat(["lift", "cut", "rinse"], 125)
    said = np.repeat(["lift", "cut", "lift", "unknown", "cut"], [125, 75, 50, 100, 25])
    scores = np.repeat([0.1, 0.2, 0.1, 0.8, 0.15], [125, 75, 50, 100, 25])
    scored = review.scored()
    assert (scored.figures().accuracy, scored.figures().auroc) == pytest.approx(
        (80, 100 * roc_auc_score(truth == "rinse", scores))
    )
    expected = confusion_matrix(truth, said, labels=["cut", "lift", "rinse", "unknown"])[:3, [0, 1, 3]]
    assert np.array_equal(tables.confusion(review, scored).frames, expected)
    cut, lift, rinse = tables.by_class(scored)
    assert (cut.found, cut.precision, lift.precision, rinse.found) == pytest.approx((60, 75, 100 * 125 / 175, 80))
    assert review.scored(with_training_videos=True).figures().accuracy == pytest.approx(90)
    assert [row.figures.accuracy for row in tables.by_video(review)] == [100, None, 80]


def test_similar_moments_are_labelled_and_lie_elsewhere(review):
    similar = Likeness(review).similar(queue(review).stretches[0], count=2)
    assert sorted((one.recording.name, one.label.name) for one in similar) == [("one", "rinse"), ("two", "rinse")]


def test_naming_a_group_makes_a_class_in_one_step(study, review):
    before = contents(study)
    decisions.accept(review, queue(review).stretches[0])  # what is confirmed as unknown can still be named
    alike, apart = Likeness(review).groups()
    assert (sorted(one.start for one in alike), [one.start for one in apart]) == ([225, 285], [100])
    decisions.name_group(review, alike, "suction")
    assert labels(study, "three") == [(225, 265, "suction"), (285, 375, "suction")]
    study.store.undo()
    study.store.undo()
    assert contents(study) == before


def test_long_names_keep_the_part_that_tells_them_apart():
    assert distinguishing_parts(["Knot_Tying_B001_capture1", "Knot_Tying_C001_capture1"]) == ["B001", "C001"]
    assert distinguishing_parts(["case 1", "case 1 again"]) == ["1", "1 again"]


def test_a_review_outlives_a_class_that_is_added_meanwhile(study, review):
    decisions.name_group(review, queue(review).stretches[:1], "suction")
    assert queue(review).total == 7


def test_a_damaged_prediction_does_not_hide_the_others(study, review):
    review.source.paths[study.recordings.named("three").id].write_bytes(b"damaged")
    again = Review.of_latest(study)
    assert (queue(again).total, "damaged" in again.problems[0]) == (2, True)


def test_label_files_import_as_predictions_with_their_gaps(endolab, acted_study, tmp_path):
    (tmp_path / "other tool").mkdir()
    rows = "start_frame,stop_frame,label\n0,100,Lift\n130,200,staple\n200,250,unknown\n250,375,rinse\n"
    (tmp_path / "other tool" / "two.csv").write_text(rows)
    with Project(acted_study) as project:
        before = contents(project)
        for _ in range(2):
            assert endolab("import", acted_study, tmp_path / "other tool", "--predictions").status == 0
        assert (contents(project), [one.card.title for one in sources_in(project)]) == (before, ["other tool"])
        review = Review.of_latest(project)
        assert listed(review) == [("two", 130, 200, "Labelled cut, predicted staple")]
        assert review.scored().lengths.sum() == 345
        decisions.accept(review, replace(queue(review).stretches[0], stop=150))
        assert labels(project, "two")[1:4] == [(125, 130, "cut"), (130, 150, "staple"), (150, 250, "cut")]


def test_tables_import_as_predictions_and_never_as_labels(endolab, acted_study, tmp_path):
    table = tmp_path / "three.csv"
    table.write_text(
        "frame,time,label,best_known,unknown_score\n0,0,cut,cut,1\n249,9.96,lift,lift,2\n250,10,unknown,cut,6\n"
    )
    assert "--predictions" in endolab("import", acted_study, table).err
    assert "Left out three.csv" in endolab("import", acted_study, tmp_path).err
    assert endolab("import", acted_study, table, "--predictions").status == 0
    with Project(acted_study) as project:
        review = Review.of_latest(project)
        assert (review.threshold, listed(review), review.scored().figures().oscr) == (4, [], 100)
    table.write_text("frame,best_known,unknown_score\n999,cut,1\n")
    assert "another video" in endolab("import", acted_study, table, "--predictions").err
