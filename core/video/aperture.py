"""Finds the lit picture inside its black surround and on-screen text."""

from collections.abc import Iterable

import cv2
import numpy as np

_BRIGHTEST_BLACK = 24
_ABOVE_BLACK = 12
_SMALLEST_SHARE = 0.08


def aperture_of(grey_pictures: Iterable[np.ndarray]) -> np.ndarray:
    """The hull of the largest solid area that is lit in at least a quarter of the pictures."""
    lit_in = [
        picture > min(np.percentile(picture[::4, ::4], 2), _BRIGHTEST_BLACK) + _ABOVE_BLACK for picture in grey_pictures
    ]
    height, width = lit_in[0].shape
    lit = np.asarray(np.sum(lit_in, axis=0, dtype=np.uint8) * 4 >= len(lit_in), np.uint8)
    wider_than_text = np.ones((height // 80 * 2 + 3,) * 2, np.uint8)
    solid = cv2.morphologyEx(lit, cv2.MORPH_OPEN, wider_than_text)
    largest = max(
        cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea, default=None
    )
    if largest is None or cv2.contourArea(largest) < _SMALLEST_SHARE * width * height:
        return whole_frame((width, height))
    return cv2.convexHull(largest).reshape(-1, 2)


def whole_frame(size: tuple[int, int]) -> np.ndarray:
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.int32) * (np.array(size, np.int32) - 1)


def aperture_mask(corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """1 inside, as bytes."""
    return cv2.fillConvexPoly(np.zeros(size[::-1], np.uint8), corners, (1,))
