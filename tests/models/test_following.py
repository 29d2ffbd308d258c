import numpy as np
import pytest
from sample_rods import FRAMES, GONE_FROM, outline_both, overlap, truths

from endolab.core.proposals import DOUBTFUL, LEFT
from endolab.core.raster import pieces_of
from endolab.models.segmentation.doubts import doubt_about
from endolab.models.segmentation.tracker import Sighting


def proposals_of(project, recording, instrument):
    every = (one for frame in range(FRAMES) for one in project.proposals.at(recording.id, frame))
    return {one.frame: one for one in every if one.instrument == instrument}


def test_crossing_instruments_keep_their_identity_and_one_that_leaves_is_stopped(endolab, sam, rods):
    recording, *instruments = outline_both(rods, 0)
    [stop] = endolab("follow", rods.folder, "rods", "--from", 0, "--json").json["stops"]
    assert (stop["instrument"], stop["why"]) == ("Dark", LEFT)
    assert GONE_FROM - 1 <= stop["frame"] <= GONE_FROM
    light, dark = (proposals_of(rods, recording, one) for one in instruments)
    assert (max(light), max(dark), rods.contours.count()) == (FRAMES - 1, stop["frame"], 2)
    for which, own in enumerate((light, dark)):
        assert min(overlap(one.pieces, frame, which) for frame, one in own.items() if one.pieces) > 0.8


def test_backwards_a_contour_on_the_way_stays_and_is_the_new_start(endolab, sam, rods):
    recording, first, second = outline_both(rods, 3)
    rods.contours.delete_instrument(second)
    rods.contours.add(first, 1, pieces_of(truths(1)[1]))  # somebody says that it is the other rod
    assert endolab("follow", rods.folder, "rods", "--from", 3, "--to", 0).status == 0
    found = proposals_of(rods, recording, first)
    assert sorted(found) == [0, 2]
    assert min(overlap(found[2].pieces, 2, 0), overlap(found[0].pieces, 0, 1)) > 0.8


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from", 5], "no contour in frame 5"),
        (["--from", 0, "--to", 99], "no frame 99"),
        (["--from", 0, "--to", 0], "already"),
    ],
)
def test_a_bad_route_is_named(endolab, rods, options, cause):
    outline_both(rods, 0)
    assert cause in endolab("follow", rods.folder, "rods", *options).err


@pytest.mark.parametrize(
    ("before", "now", "presence", "quality", "doubt"),
    [
        (np.s_[:400], np.s_[:420], 8, 0.9, ""),
        (np.s_[:400], np.s_[:420], 0.5, 0.9, DOUBTFUL),
        (np.s_[:400], np.s_[:420], 8, 0.2, DOUBTFUL),
        (np.s_[100:300], np.s_[400:600], 8, 0.9, DOUBTFUL),
        (np.s_[300:360], np.s_[260:460], 8, 0.9, DOUBTFUL),
        (np.s_[:20], np.s_[:0], -2, 0.0, LEFT),
    ],
)
def test_a_jump_a_sudden_growth_or_the_models_own_doubt_stops_it(before, now, presence, quality, doubt):
    masks = np.zeros((2, 432, 768), bool)
    masks[0, 200:240, before], masks[1, 200:240, now] = True, True
    sighting = Sighting(masks[1] - 0.5, presence, quality)
    assert doubt_about(sighting, masks[1], masks[0], np.ones((432, 768), bool)) == doubt
