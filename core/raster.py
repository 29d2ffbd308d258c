"""Between outlines and pixels. A pixel is inside a shape if its centre is."""

from collections.abc import Sequence

import contourpy
import cv2
import numpy as np

from .labels import Piece

_TRACING_TOLERANCE = 0.35
"""No pixel's centre is nearer than that to the traced line, so none changes sides."""


class Coverage:
    """How often closed chains of segments wind around each place, kept as the points where they cross each row."""

    def __init__(self, starts: np.ndarray, stops: np.ndarray, weights: np.ndarray, size: tuple[int, int]) -> None:
        self._width, self._height = size
        first, last = (np.ceil(ends[:, 1]).clip(0, self._height).astype(np.int64) for ends in (starts, stops))
        segment, step = spread(np.abs(last - first))
        rows = np.minimum(first, last)[segment] + step
        start, along = starts[segment], (stops - starts)[segment]
        places = self._places(start[:, 0] + (rows - start[:, 1]) * along[:, 0] / along[:, 1], rows)
        order = np.argsort(places)
        self._crossings = places[order]
        # Every row's crossings add up to nothing, so one running sum serves all rows.
        self._is_inside = np.append(False, (weights[segment] * np.sign(along[:, 1]))[order].cumsum() != 0)

    def at(self, points: np.ndarray) -> np.ndarray:
        return self._is_inside[
            np.searchsorted(self._crossings, self._places(points[:, 0], np.round(points[:, 1])), "right")
        ]

    def mask(self) -> np.ndarray:
        stride = self._width + 3
        lengths = np.diff(np.ceil(self._crossings).astype(np.int64), prepend=0, append=self._height * stride)
        return np.repeat(self._is_inside, lengths).reshape(self._height, stride)[:, 1:-2]

    def _places(self, across: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return rows * (self._width + 3) + across.clip(-1, self._width) + 1


def spread(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `counts[n]` things in group n: each thing's group, and its place within it."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (counts.cumsum() - counts)[groups]


def mask_of(pieces: Sequence[Piece], size: tuple[int, int]) -> np.ndarray:
    def filled(ring: np.ndarray) -> np.ndarray:
        return Coverage(ring, np.roll(ring, -1, axis=0), np.ones(len(ring)), size).mask()

    mask = np.zeros(size[::-1], bool)
    for piece in pieces:
        inside = filled(np.array(piece.outline, float))
        for hole in piece.holes:
            inside = inside & ~filled(np.array(hole, float))
        mask |= inside
    return mask


def depths(mask: np.ndarray) -> np.ndarray:
    """How far inside each pixel is. Beyond the picture's edge is outside."""
    result, (left, top, width, height) = np.zeros(mask.shape, np.float32), cv2.boundingRect(mask.astype(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    result[box] = cv2.distanceTransform(np.pad(mask[box], 1).astype(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    return result


def deepest(mask: np.ndarray) -> np.ndarray:
    """The x and y of the pixel furthest inside."""
    return np.array(np.unravel_index(depths(mask).argmax(), mask.shape)[::-1], float)


def pieces_of(mask: np.ndarray) -> tuple[Piece, ...]:
    """Traced halfway between the pixels inside and those outside."""
    return traced(mask.astype(bool) - np.float32(0.5), _TRACING_TOLERANCE)


def traced(field: np.ndarray, tolerance: float) -> tuple[Piece, ...]:
    """Where the field is above zero, to within `tolerance` pixels."""
    left, top, width, height = cv2.boundingRect((field > 0).astype(np.uint8))
    if not width:
        return ()
    left, top = max(left - 1, 0), max(top - 1, 0)
    part = field[top : top + height + 2, left : left + width + 2]
    around = -np.abs(np.pad(part, 1, "edge"))  # which closes a shape half a pixel beyond the picture
    around[1:-1, 1:-1] = part
    pieces = []
    for points, offsets in zip(
        *contourpy.contour_generator(z=around, fill_type="OuterOffset").filled(0, np.inf), strict=True
    ):
        rings = np.split(np.asarray(points + np.array([left - 1, top - 1]), np.float32), np.asarray(offsets)[1:-1])
        outline, *holes = (
            tuple(map(tuple, cv2.approxPolyDP(ring[:-1], tolerance, True)[:, 0].tolist())) for ring in rings
        )
        if len(outline) >= 3:
            pieces.append(Piece(outline, tuple(hole for hole in holes if len(hole) >= 3)))
    return tuple(pieces)
