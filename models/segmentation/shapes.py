"""Finds an instrument in a picture from roughly where its CAD model falls."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...core.prompts import Box, Click
from ...core.raster import deepest, depths
from .network import resized
from .sam import Encoded

_STEPS_ASIDE = (0, -1.4, 1.4, -2.8, 2.8, -4.5, 4.5)
"""In radii of the shaft. A degree of mounting error moves it by about one."""
_SHRINKING = 6
_REACH_SHARE = 0.2
_POINTS_ALONG = 3


def near(encoded: Encoded, expected: np.ndarray) -> tuple[float, np.ndarray]:
    """The field that is most like the `expected` mask, wherever near it, after how much so from 0 to 1."""
    middle, size = deepest(expected), np.array(encoded.sight.size)
    aside = _axes(expected)[1] * depths(expected).max()
    places = [middle + step * aside for step in _STEPS_ASIDE]
    tried = (
        (guess * _likeness((field > 0) & encoded.sight.is_lit, expected), field)
        for place in places
        if (place >= 0).all() and (place < size).all()
        for field, guess in zip(*encoded.answers((Click(encoded.sight.point_at(place)),), several=True), strict=True)
    )
    return max(tried, key=lambda one: one[0])


def upon(encoded: Encoded, expected: np.ndarray) -> Iterator[np.ndarray]:
    """Fields prompted from a mask that is known to lie on the instrument."""
    places, point_at = np.argwhere(expected)[:, ::-1], encoded.sight.point_at
    along, depth = places @ _axes(expected)[0], depths(expected)[expected]
    parts = np.array_split(np.argsort(along), min(_POINTS_ALONG, len(places)))
    clicks = tuple(Click(point_at(places[part[depth[part].argmax()]])) for part in parts)
    yield encoded.answers(clicks)[0][0]
    yield encoded.answers((Box(point_at(places.min(axis=0)), point_at(places.max(axis=0))), *clicks))[0][0]


def iou(one: np.ndarray, other: np.ndarray) -> float:
    return (one & other).sum() / max(int((one | other).sum()), 1)


def _axes(mask: np.ndarray) -> np.ndarray:
    """Along it, then across."""
    return np.linalg.eigh(np.cov(np.argwhere(mask)[:, ::-1].T, bias=True))[1].T[::-1]


def _likeness(mask: np.ndarray, expected: np.ndarray) -> float:
    """Their IoU at the best shift."""
    size = max(mask.shape[1] // _SHRINKING, 1), max(mask.shape[0] // _SHRINKING, 1)
    one, other = (resized(own.astype(np.float32), size) for own in (mask, expected))
    shared = cv2.matchTemplate(np.pad(one, round(_REACH_SHARE * max(size))), other, cv2.TM_CCORR).max()
    return float(shared / max(one.sum() + other.sum() - shared, 1))
