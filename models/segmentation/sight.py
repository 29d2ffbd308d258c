"""The endoscope's region of one picture, on a small grid, so that outlining costs the same at any resolution.

A field is a number for each cell of the grid, above zero on the instrument.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from ...core.contour_edits import Pieces, scaled
from ...core.labels import Point, Region
from ...core.mask_tidying import tidied
from ...core.raster import mask_of, traced
from ...core.video.aperture import aperture_mask, aperture_of
from .network import resized

_CELLS_ACROSS = 768
_TOLERANCES = (0.9, 1.3, 1.8)
"""In cells: the first that leaves few enough points to edit."""
_FEW_POINTS = 70
_DARK_GAIN = 2
"""A shaft in a dark corner must not be taken for the surround."""


class Sight:
    def __init__(self, rgb: np.ndarray, region: Region | None = None) -> None:
        left, top, width, height = region or (0, 0, *rgb.shape[1::-1])
        shrinking = _CELLS_ACROSS / max(width, height)
        self.size = max(round(width * shrinking), 1), max(round(height * shrinking), 1)
        self._cell = np.array([width, height]) / self.size
        self._origin = np.array([left, top]) + self._cell / 2 - 0.5
        self.rgb = resized(rgb[top : top + height, left : left + width], (_CELLS_ACROSS,) * 2)
        brightest = np.maximum.reduce(cv2.split(resized(self.rgb, self.size)))
        corners = aperture_of([cv2.convertScaleAbs(brightest, alpha=_DARK_GAIN)])
        self.is_lit = aperture_mask(corners, self.size) > 0
        # One or two black corners are more likely shafts than the surround.
        self.is_lit |= self.is_lit[[0, 0, -1, -1], [0, -1, 0, -1]].sum() >= 2

    def place_of(self, point: Point) -> np.ndarray:
        """On the grid."""
        return (point - self._origin) / self._cell

    def point_at(self, place: np.ndarray) -> Point:
        x, y = (place * self._cell + self._origin).tolist()
        return x, y

    def cell_of(self, point: Point) -> tuple[int, int]:
        """Its row and column."""
        column, row = self.place_of(point).round().clip(0, np.array(self.size) - 1).astype(int).tolist()
        return row, column

    def field_of(self, logits: np.ndarray) -> np.ndarray:
        return cv2.resize(logits, self.size, interpolation=cv2.INTER_LINEAR)

    def mask_of(self, pieces: Pieces) -> np.ndarray:
        return mask_of(scaled(pieces, 1 / self._cell, -self._origin / self._cell), self.size)

    def outline(self, field: np.ndarray, inside: Sequence[Point] = (), outside: Sequence[Point] = ()) -> Pieces:
        """In the picture's own pixels, with few points and no specks, and not in the black surround."""
        kept = ([self.cell_of(point)[::-1] for point in points] for points in (inside, outside))
        mask = tidied((field > 0) & self.is_lit, *kept)
        field = np.where(mask == (field > 0), field, -field)
        for tolerance in _TOLERANCES:
            pieces = traced(field, tolerance)
            if sum(len(piece.outline) for piece in pieces) <= _FEW_POINTS:
                break
        return scaled(pieces, self._cell, self._origin)
