"""From a model's mask to what a person would have drawn: no specks and no pinholes."""

from collections.abc import Sequence

import cv2
import numpy as np

from .labels import Point

_SMALLEST_PIECE = 0.03
_SMALLEST_HOLE = 0.01
"""Both as shares of the mask's area."""


def tidied(mask: np.ndarray, inside: Sequence[Point] = (), outside: Sequence[Point] = ()) -> np.ndarray:
    """A piece or a hole that somebody clicked in stays, however small."""
    area = int(mask.sum())
    solid = ~_without_specks(~mask, _SMALLEST_HOLE * area, outside)
    return _without_specks(solid, _SMALLEST_PIECE * area, inside)


def _without_specks(mask: np.ndarray, smallest: float, kept: Sequence[Point]) -> np.ndarray:
    _, parts, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    areas = statistics[:, cv2.CC_STAT_AREA]
    stays = areas >= min(smallest, areas[1:].max(initial=0))
    for x, y in np.round(kept).astype(int).reshape(-1, 2).clip(0, np.array(mask.shape[::-1]) - 1):
        stays[parts[y, x]] = True
    return mask & stays.take(parts.astype(int))
