import cv2
import numpy as np
import pytest

from endolab.core.mask_tidying import few_points, tidied
from endolab.core.raster import mask_of


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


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
    [piece] = few_points(clean)
    assert (len(piece.outline) < 40, iou(mask_of([piece], (420, 240)), clean) > 0.97) == (True, True)
