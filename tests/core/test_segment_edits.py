from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as some

from endolab.core import segment_edits as edits
from endolab.core.errors import UserError
from endolab.core.labels import Segment

FRAMES = 100
TWO = [Segment(10, 30, "a", "first"), Segment(30, 50, "b", "second")]


def spans(segments):
    return [(s.start, s.stop, s.label, s.open_from) for s in segments]


def test_a_key_ends_the_previous_activity_and_leaves_its_own_end_open():
    segments = edits.begin(edits.begin([], 10, "a", FRAMES), 40, "b", FRAMES)
    assert spans(segments) == [(10, 40, "a", None), (40, 100, "b", 41)]
    assert spans(edits.end(segments, 70, FRAMES)) == [(10, 40, "a", None), (40, 70, "b", None)]
    assert spans(edits.end(segments, 99, FRAMES))[1] == (40, 100, "b", None)


def test_a_key_runs_only_to_the_next_boundary():
    assert spans(edits.begin(TWO, 2, "c", FRAMES))[0] == (2, 10, "c", 3)
    assert spans(edits.begin(TWO, 20, "c", FRAMES)) == [(10, 20, "a", None), (20, 30, "c", None), (30, 50, "b", None)]
    assert spans(edits.begin(TWO, 30, "c", FRAMES))[1] == (30, 50, "c", None)


def test_only_unbroken_watching_confirms_an_open_end():
    segments = edits.begin([], 10, "a", FRAMES)
    assert edits.watch(segments, 10, 30)[0].open_from == 30
    assert edits.watch(segments, 50, 100)[0].open_from == 11
    assert edits.watch(segments, 5, 100)[0].open_from is None


def test_labelling_a_stretch_inside_an_open_end_leaves_the_rest_open():
    segments = edits.paint([Segment(10, 100, "a", open_from=20)], [Segment(40, 60, "b")])
    assert spans(segments) == [(10, 40, "a", 20), (40, 60, "b", None), (60, 100, "a", 61)]


def test_a_shared_boundary_moves_both_and_never_swallows_one():
    assert spans(edits.move_boundary(TWO, 30, 35, FRAMES)) == [(10, 35, "a", None), (35, 50, "b", None)]
    assert spans(edits.move_boundary(TWO, 30, 90, FRAMES)) == [(10, 49, "a", None), (49, 50, "b", None)]
    assert edits.move_boundary(TWO, 50, 500, FRAMES)[1].stop == FRAMES


def test_merging_keeps_both_notes():
    assert edits.merge_with_next(TWO, 12) == [Segment(10, 50, "a", "first\nsecond")]
    with pytest.raises(UserError, match="no later segment"):
        edits.merge_with_next(TWO, 40)


def test_gaps_include_open_ends():
    assert edits.gaps(edits.begin(TWO, 70, "c", FRAMES), FRAMES) == [0, 50, 71]


@given(some.lists(some.tuples(some.integers(0, FRAMES - 1), some.integers(1, 40), some.sampled_from("ab "))))
def test_painting_and_erasing_agree_with_a_list_of_frames(strokes):
    segments, expected = [], [" "] * FRAMES
    for start, length, label in strokes:
        stop = min(start + length, FRAMES)
        expected[start:stop] = label * (stop - start)
        segments = (
            edits.erase(segments, start, stop) if label == " " else edits.paint(segments, [Segment(start, stop, label)])
        )
    assert [getattr(edits.segment_at(segments, frame), "label", " ") for frame in range(FRAMES)] == expected
    assert all(earlier.stop <= later.start for earlier, later in pairwise(segments))
    assert len({segment.id for segment in segments}) == len(segments)
