"""Finds the endoscope's picture inside its black surround and on-screen text."""

from collections.abc import Iterable

import cv2
import numpy as np

from ..labels import Region
from .picture import Converter
from .reader import VideoReader

_SAMPLES = 12
_BRIGHTEST_BLACK = 24
_ABOVE_BLACK = 12
_SMALLEST_SHARE = 0.08


def find_region(reader: VideoReader) -> Region:
    index = reader.index
    to_grey = Converter(index, "gray")
    spread = np.linspace(0, index.frames - 1, _SAMPLES + 2)[1:-1].astype(int)
    keyframes = {reader.nearest_keyframe(number) for number in spread}
    if len(keyframes) >= _SAMPLES // 3:
        return region_of(to_grey(reader.keyframe(number)) for number in sorted(keyframes))
    return region_of(to_grey(frame) for _, frame in reader.frames(spread))


def region_of(grey_pictures: Iterable[np.ndarray]) -> Region:
    """The box around the largest solid area that is lit in at least a quarter of the pictures."""
    lit_in = [
        picture > min(np.percentile(picture[::4, ::4], 2), _BRIGHTEST_BLACK) + _ABOVE_BLACK for picture in grey_pictures
    ]
    height, width = lit_in[0].shape
    lit = np.asarray(np.sum(lit_in, axis=0, dtype=np.uint8) * 4 >= len(lit_in), np.uint8)
    wider_than_text = np.ones((height // 80 * 2 + 3,) * 2, np.uint8)
    solid = cv2.morphologyEx(lit, cv2.MORPH_OPEN, wider_than_text)
    areas = cv2.connectedComponentsWithStats(solid, connectivity=4)[2][1:]
    if not len(areas) or areas[:, cv2.CC_STAT_AREA].max() < _SMALLEST_SHARE * width * height:
        return Region(0, 0, width, height)
    return Region(*map(int, areas[areas[:, cv2.CC_STAT_AREA].argmax(), :4]))
