import cv2
import numpy as np
import pytest
from sample_rods import iou

from endolab.core.labels import Region
from endolab.core.mask_tidying import tidied
from endolab.core.raster import mask_of
from endolab.models.segmentation.corrections import corrected
from endolab.models.segmentation.sight import Sight


def rod(start, stop):
    return cv2.line(np.zeros((240, 420), np.uint8), start, stop, 1, 34) > 0


@pytest.fixture
def picture(tmp_path):
    pixels = np.random.default_rng(0).integers((60, 60, 160), (80, 80, 190), (240, 420, 3), np.uint8)
    pixels[rod((0, 30), (150, 120))], pixels[rod((419, 220), (270, 110))] = 215, 30
    cv2.imwrite(str(tmp_path / "frame.png"), pixels)
    return tmp_path / "frame.png"


@pytest.mark.parametrize(
    ("prompt", "ends"),
    [
        (["--point", "345,165", "--exclude", "75,75"], ((419, 220), (270, 110))),
        (["--box", "170,140,0,10"], ((0, 30), (150, 120))),
    ],
)
def test_the_instrument_that_is_pointed_at_is_outlined(endolab, sam, picture, prompt, ends):
    assert endolab("segment", picture, *prompt, "-o", picture.with_name("mask.png")).status == 0
    assert iou(cv2.imread(str(picture.with_name("mask.png")), cv2.IMREAD_UNCHANGED) == 255, rod(*ends)) > 0.9


@pytest.mark.parametrize(
    ("prompt", "cause"),
    [
        ([], "--point X,Y"),
        (["--point", "12"], "2 numbers"),
        (["--box", "1,2,nan,4"], "4 numbers"),
        (["--point", "420,5"], "420×240"),
    ],
)
def test_a_bad_prompt_is_named(endolab, picture, prompt, cause):
    assert cause in endolab("segment", picture, *prompt, "-o", picture.with_name("mask.png")).err


def test_the_picture_is_not_written_over_and_other_weights_are_refused(endolab, picture, weights):
    assert "would replace" in endolab("segment", picture, "--point", "5,5", "-o", picture).err
    refused = endolab("segment", picture, "--point", "5,5", "-o", picture.with_name("mask.png"), "--weights", weights)
    assert "not those of" in refused.err


def test_specks_and_pinholes_go_unless_clicked():
    clean = rod((0, 30), (150, 120))
    mask = clean.copy()
    mask[200:204, 300:304], mask[74:77, 74:77] = True, False
    assert np.array_equal(tidied(mask), clean)
    assert np.array_equal(tidied(mask, inside=[(301, 201)], outside=[(75, 75)]), mask)
    assert not tidied(np.zeros_like(mask)).any()


@pytest.mark.parametrize("region", [Region(0, 0, 420, 240), Region(30, 20, 300, 200)])
def test_an_outline_has_few_points_and_lies_where_the_field_does(region):
    sight, disc = Sight(np.full((240, 420, 3), 128, np.uint8), region), np.array([200.3, 110.6])
    places = np.dstack(np.indices(sight.size[::-1], np.float32)[::-1])
    field = 60 - np.linalg.norm((places + 0.5) * region[2:] / sight.size + region[:2] - 0.5 - disc, axis=2)
    [piece] = sight.outline(field)
    assert len(piece.outline) < 40
    assert np.linalg.norm(piece.outline - disc, axis=1) == pytest.approx(60, abs=0.05)


def test_the_black_surround_is_left_out_but_not_a_black_shaft_in_a_corner():
    def covered(rgb):
        sight = Sight(rgb)
        return mask_of(sight.outline(np.ones(sight.size[::-1], np.float32)), (420, 240))

    disc = cv2.circle(np.zeros((240, 420, 3), np.uint8), (210, 120), 150, (150, 80, 70), -1)
    assert iou(covered(disc), disc.any(axis=2)) > 0.98
    assert covered(cv2.line(np.full((240, 420, 3), 150, np.uint8), (0, 239), (200, 120), (0, 0, 0), 90)).all()


def test_a_click_is_obeyed_whatever_the_model_answers_and_a_sliver_does_not_take_the_shaft():
    rows, columns = np.indices((100, 200), np.float32)
    shaft = np.minimum(20 - np.abs(rows - 50), 150 - columns)
    assert corrected(shaft, shaft, (50, 156), True, [])[50, 156] > 0
    after = corrected(shaft, np.full_like(shaft, -8), (32, 75), False, [(50, 75)]) > 0
    assert not after[32, 75]
    assert after[38:62, :140].all()
    jaws = np.maximum(shaft, np.minimum(10 - np.abs(rows - 50), 190 - columns))
    assert np.array_equal(corrected(shaft, jaws, (45, 154), True, []) > 0, jaws > 0)
