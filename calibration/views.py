"""One outlined frame, as the solvers compare it with the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..core.labels import Piece, Ring
from ..core.raster import depths
from ..core.video.aperture import aperture_mask, whole_frame
from .transforms import lengths, unit

_MOST_POINTS = 220
_MARGIN_SHARE = 0.007


@dataclass(frozen=True, eq=False)
class Aperture:
    """The part of the frame that shows the scene.

    Where a contour runs along its rim, that is not the instrument's edge.
    """

    corners: np.ndarray
    size: tuple[int, int]
    covered: np.ndarray | None = None
    """Where something else is in the way."""

    @classmethod
    def whole(cls, size: tuple[int, int]) -> "Aperture":
        return cls(whole_frame(size), size)

    @cached_property
    def mask(self) -> np.ndarray:
        inside = aperture_mask(self.corners, self.size).astype(bool)
        return inside if self.covered is None else inside & ~self.covered

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Whether they are clear of the rim."""
        x, y = np.round(points).astype(np.int64).clip(0, np.array(self.size) - 1).T
        return self._inner[y, x]

    @cached_property
    def _inner(self) -> np.ndarray:
        return depths(self.mask) > max(_MARGIN_SHARE * max(self.size), 3)


@dataclass(frozen=True, eq=False)
class View:
    take: int
    frame: int
    time: float
    pieces: Sequence[Piece]
    aperture: Aperture

    @cached_property
    def _samples(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rings = [
            (ring, -1 if place else 1)
            for piece in self.pieces
            for place, ring in enumerate((piece.outline, *piece.holes))
        ]
        spacing = sum(cv2.arcLength(np.array(ring, np.float32), True) for ring, _ in rings) / _MOST_POINTS
        points, normals = map(
            np.concatenate, zip(*(_resampled(ring, spacing, side) for ring, side in rings), strict=True)
        )
        return points, normals, self.aperture.holds(points)

    @cached_property
    def points(self) -> np.ndarray:
        """Evenly spaced along the instrument's own edge."""
        return self._samples[0][self._samples[2]]

    @cached_property
    def normals(self) -> np.ndarray:
        return self._samples[1][self._samples[2]]

    @cached_property
    def ends(self) -> tuple[np.ndarray, np.ndarray, bool]:
        """The far end, where the shaft enters, and whether the contour reaches the rim, without which they may be
        swapped.
        """
        points, _, is_inside = self._samples
        reaches_rim = bool((~is_inside).sum() >= 2 and is_inside.any())
        entry = (
            points[~is_inside].mean(axis=0)
            if reaches_rim
            else _last_of(points, np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0])
        )
        return _last_of(points, unit(points.mean(axis=0) - entry)), entry, reaches_rim


def _last_of(points: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """The middle of the last few points that way, which for forceps lies between the jaws."""
    along = points @ direction
    last = points[along >= along.max() - 0.08 * np.ptp(along)].mean(axis=0)
    return last + direction * (along.max() - last @ direction)


def _resampled(ring: Ring, spacing: float, side: int) -> tuple[np.ndarray, np.ndarray]:
    closed = np.array([*ring, ring[0]], float)
    travelled = np.append(0, lengths(np.diff(closed, axis=0)).cumsum())
    places = np.arange(spacing / 2, travelled[-1], spacing)

    def at(distances: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(distances % travelled[-1], travelled, axis) for axis in closed.T])

    tangents = unit(at(places + spacing) - at(places - spacing))
    turning = np.sign(cv2.contourArea(closed.astype(np.float32), oriented=True))
    return at(places), tangents[:, ::-1] * (1, -1) * turning * side
