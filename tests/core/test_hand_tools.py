import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as some

from endolab.core.brushing import brushed
from endolab.core.claiming import claim_for
from endolab.core.edge_paths import path_along_edges, snapped
from endolab.core.labels import Contour, Piece
from endolab.core.raster import mask_of

SIZE = (120, 100)
POINTS = some.tuples(some.integers(0, 119), some.integers(0, 99))


@given(
    some.lists(
        some.tuples(some.lists(POINTS, min_size=1, max_size=3), some.integers(4, 15), some.booleans()), max_size=4
    )
)
def test_strokes_agree_with_painting_pixels(strokes):
    pieces, painted = (), np.zeros(SIZE[::-1], np.uint8)
    for stroke, radius, erases in strokes:
        pieces = brushed(pieces, stroke, radius, SIZE, erases)
        cv2.polylines(painted, [np.array([stroke[0], *stroke])], False, int(not erases), 2 * radius)
    differences = (mask_of(pieces, SIZE) != painted).astype(np.uint8)
    assert not cv2.erode(differences, np.ones((5, 5)), borderValue=0).any()


def test_the_eraser_cuts_holes_and_pieces_and_moves_no_other_point():
    square = (Piece(((10.25, 10.5), (90, 10), (90, 90), (10, 90))),)
    [holed] = brushed(square, [(50, 50)], 8, SIZE, erases=True)
    assert (set(holed.outline), len(holed.holes)) == (set(square[0].outline), 1)
    assert len(brushed(square, [(50, 0), (50, 99)], 4, SIZE, erases=True)) == 2
    bow_tie = (Piece(((10, 10), (90, 90), (90, 10), (10, 90))),)
    assert (mask_of(brushed(bow_tie, [(110, 50)], 5, SIZE, erases=False), SIZE) >= mask_of(bow_tie, SIZE)).mean() > 0.99


def test_the_lasso_keeps_to_a_curved_edge_and_to_the_border():
    picture = np.random.default_rng(0).integers(150, 170, (600, 800, 4), np.uint8)
    cv2.circle(picture, (400, 300), 200, (60, 60, 60, 255), -1)
    start, stop = snapped(picture, (604, 300), 7), snapped(picture, (400, 104), 7)
    path = np.array(path_along_edges(picture, start, stop))
    middles = (path[1:] + path[:-1]) / 2
    assert np.abs(np.linalg.norm(np.vstack([path, middles]) - (400, 300), axis=1) - 200).max() < 3.5
    assert path_along_edges(picture, (-0.5, 100), (-0.5, 500)) == [(-0.5, 100), (-0.5, 500)]


def test_a_clicked_outline_goes_to_what_lay_there_and_spares_the_others():
    def box(left, right):
        return (Piece(((left, 0), (right, 0), (right, 10), (left, 10))),)

    here, before = [Contour("a", 1, "", box(0, 30))], [Contour("c", 0, "", box(32, 70))]
    claim = claim_for(box(0, 70), [(50, 5)], here, before, "abc")
    assert (claim.instrument, claim.replaces, {x for x, _ in claim.pieces[0].outline}) == ("c", None, {30, 70})
    assert [claim_for(box(*span), [], here, before, "abc").instrument for span in ((0, 28), (90, 99))] == ["a", "b"]
