import cv2
import numpy as np
import pytest
from samples import write_video

from endolab.core.labels import Region
from endolab.core.video.aperture import aperture_of
from endolab.core.video.picture import Cropper
from endolab.core.video.reader import VideoReader
from endolab.core.video.region import box_around, find_region


def screen(seed, text="DOE, J. 1961", round_picture=False):
    frame = np.zeros((1080, 1920, 3), np.uint8)
    tissue = np.random.default_rng(seed).integers(40, 220, (8, 10, 3), np.uint8)
    frame[28:1052, 580:1880] = cv2.resize(tissue, (1300, 1024), interpolation=cv2.INTER_LINEAR)
    if round_picture:
        frame *= cv2.circle(np.zeros_like(frame), (1230, 540), 500, (1, 1, 1), -1)
    for line in range(8):
        cv2.putText(frame, text, (170, 100 + 60 * line), cv2.FONT_HERSHEY_SIMPLEX, 1.6, (255, 255, 255), 4)
    return frame


def test_the_picture_is_found_beside_text(tmp_path):
    with VideoReader(write_video(tmp_path / "dreams.mp4", map(screen, range(6)))) as reader:
        assert find_region(reader) == pytest.approx((580, 28, 1300, 1024), abs=4)


def test_a_round_picture_and_some_dark_frames():
    frames = [screen(seed, round_picture=True)[..., 1] * (seed % 2) for seed in range(6)]
    assert box_around(aperture_of(frames)) == pytest.approx((730, 40, 1001, 1001), abs=4)


@pytest.mark.parametrize("level", [0, 130])
def test_with_no_surround_it_is_the_whole_frame(level):
    assert box_around(aperture_of([np.full((90, 160), level, np.uint8)])) == (0, 0, 160, 90)


def test_nothing_outside_the_region_reaches_a_model(tmp_path):
    crops = []
    for surround in (0, 255):
        frame = np.full((1080, 1920, 3), (surround, 0, surround), np.uint8)
        frame[28:1052, 580:1880] = screen(0)[28:1052, 580:1880]
        with VideoReader(write_video(tmp_path / f"{surround}.mkv", [frame], "ffv1", {})) as reader:
            crops.append(Cropper(reader.index, Region(580, 28, 1300, 1024), (256, 192))(reader.frame(0, {0})))
    assert np.array_equal(*crops)
