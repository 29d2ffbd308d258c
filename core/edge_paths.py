"""Paths that keep to the edges in a picture, for the lasso."""

import math

import cv2
import numpy as np

from .contour_edits import simplified
from .labels import Point

_MOST_CELLS = 50_000
"""Few enough to search on every move of the mouse."""
_MARGIN_PER_LENGTH = 0.3
_LEAST_MARGIN = 12
_FAINTEST_EDGE = 12


def path_along_edges(picture: np.ndarray, start: Point, stop: Point, tolerance: float = 1) -> list[Point]:
    """With both ends. Between two points on the picture's border it keeps to the border."""
    size, ends = np.array(picture.shape[1::-1]), np.array([start, stop])
    if ((ends <= 0) | (ends >= size - 1)).any(axis=1).all():
        return [start, stop]
    margin = max(_MARGIN_PER_LENGTH * math.dist(start, stop), _LEAST_MARGIN)
    corner, part = _part_of(picture, ends.min(axis=0) - margin, ends.max(axis=0) + margin)
    extent = np.array(part.shape[1::-1])
    cells = np.ceil(extent * min(math.sqrt(_MOST_CELLS / extent.prod()), 1)).astype(int)
    small = cv2.GaussianBlur(cv2.resize(part, cells.tolist(), interpolation=cv2.INTER_AREA), (0, 0), 1)
    first, last = ((ends - corner + 0.5) * cells / extent - 0.5).round().clip(0, cells - 1).astype(int).tolist()
    scissors = cv2.segmentation.IntelligentScissorsMB()
    scissors.setEdgeFeatureCannyParameters(24, 64).applyImage(small).buildMap(first)
    path = (scissors.getContour(last).reshape(-1, 2) + 0.5) * extent / cells - 0.5 + corner
    return [start, *simplified([start, *path.tolist(), stop], max(tolerance, *extent / cells))[1:-1], stop]


def snapped(picture: np.ndarray, point: Point, reach: float) -> Point:
    """Onto the clearest edge within reach, if there is one. A point on the picture's border stays on it."""
    size, place = np.array(picture.shape[1::-1]), np.array(point)
    if (place <= 0).any() or (place >= size - 1).any():
        return point
    corner, part = _part_of(picture, place - reach - 3, place + reach + 3)
    smooth = cv2.GaussianBlur(part.astype(np.float32), (0, 0), 1)
    strength = np.hypot(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)).max(axis=2)
    places = np.moveaxis(np.indices(strength.shape)[::-1], 0, 2) + corner
    strength *= (1 - (np.linalg.norm(places - place, axis=2) / (reach + 1)) ** 4).clip(0)
    x, y = places.reshape(-1, 2)[strength.argmax()].tolist()
    return (x, y) if strength.max() > _FAINTEST_EDGE else point


def _part_of(picture: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    (left, top), (right, bottom) = np.floor(low).clip(0).astype(int), np.ceil(high).astype(int) + 1
    return np.array([left, top]), np.ascontiguousarray(picture[top:bottom, left:right, :3])
