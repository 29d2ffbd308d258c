"""From a model's mask to what a person would have drawn: few points, no specks and no pinholes."""

from collections.abc import Sequence

import cv2
import numpy as np

from .labels import Piece, Point
from .raster import pieces_of

_SMALLEST_PIECE = 0.03
_SMALLEST_HOLE = 0.01
"""Both as shares of the mask's area."""
_TOLERANCE_PER_DIAGONAL = 1e-3


def tidied(mask: np.ndarray, inside: Sequence[Point] = (), outside: Sequence[Point] = ()) -> np.ndarray:
    """A piece or a hole that somebody clicked in stays, however small."""
    area = int(mask.sum())
    solid = ~_without_specks(~mask, _SMALLEST_HOLE * area, outside)
    largest = np.bincount(cv2.connectedComponents(solid.astype(np.uint8), connectivity=4)[1][solid], minlength=1).max()
    return _without_specks(solid, min(_SMALLEST_PIECE * area, largest), inside)


def few_points(mask: np.ndarray) -> tuple[Piece, ...]:
    return pieces_of(mask, max(_TOLERANCE_PER_DIAGONAL * float(np.hypot(*mask.shape)), 0.7))


def _without_specks(mask: np.ndarray, smallest: float, kept: Sequence[Point]) -> np.ndarray:
    _, parts, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=4)
    stays = statistics[:, cv2.CC_STAT_AREA] >= smallest
    for x, y in np.round(kept).astype(int).reshape(-1, 2).clip(0, np.array(mask.shape[::-1]) - 1):
        stays[parts[y, x]] = True
    return mask & stays.take(parts.astype(int))
