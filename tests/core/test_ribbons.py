import numpy as np

from endolab.core.colours import MISSED_RED, PALETTE, UNKNOWN_GREY, checked_colour, least_used_colour
from endolab.core.labels import LabelClass, Segment
from endolab.core.predictions import Prediction
from endolab.core.ribbons import predicted_ribbon
from endolab.core.truth import UNLABELLED, truth_of

CLASSES = [LabelClass("k", "known", PALETTE[0]), LabelClass("w", "withheld", PALETTE[1])]


def test_grey_where_rejected_and_red_only_where_a_true_unknown_was_accepted():
    rejected = np.array([False, True, False, True, False])
    prediction = Prediction(("known",), np.arange(0, 15, 3) + 1, np.zeros(5, int), np.zeros(5), rejected, np.ones(5))
    truth = truth_of([[Segment(0, 6, "k"), Segment(6, 12, "w")]], CLASSES, 15)
    ribbon = predicted_ribbon(prediction, np.array([0]), CLASSES, truth)
    assert [ribbon.shades[kind].colour for kind in ribbon.kinds] == [
        PALETTE[0],
        UNKNOWN_GREY,
        MISSED_RED,
        UNKNOWN_GREY,
        PALETTE[0],
    ]
    assert ribbon.starts.tolist() == [0, 3, 6, 9, 12]


def test_open_ends_and_disagreements_are_unlabelled():
    tracks = [[Segment(0, 6, "k", open_from=4)], [Segment(1, 2, "w"), Segment(2, 3, "k")], [Segment(1, 2, "k")]]
    assert truth_of(tracks, CLASSES, 6).tolist() == [0, UNLABELLED, 0, 0, UNLABELLED, UNLABELLED]


def test_no_colour_of_the_palette_looks_grey_or_red():
    assert tuple(map(checked_colour, PALETTE)) == PALETTE


def test_dozens_of_classes_each_get_a_colour_that_is_neither_grey_nor_red():
    colours = []
    for _ in range(50):
        colours.append(checked_colour(least_used_colour(colours)))
    assert len(set(colours)) == 50
