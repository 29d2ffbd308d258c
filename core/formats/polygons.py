"""Polygons as other programs write them: measured from the picture's corner, not its first pixel, and with no holes."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

import numpy as np
from numpy.typing import ArrayLike

from ..brushing import pieces_in, shape_of
from ..contour_edits import Pieces, scaled
from ..errors import UserError
from ..labels import Piece
from ..numbered_pictures import split_name
from ..raster import pieces_of

_NOT_NAMES = ("", "frame", "img", "image", "mask", "picture")
_FURTHEST = 1e6
LARGEST_SIDE = 16384


def pieces_from(path: Path, numbers: ArrayLike) -> Pieces:
    """From x and y in turn. A seam that leads in to a hole and out again is taken out."""
    flat = np.ravel(numbers).astype(float)
    if len(flat) % 2 or not (np.abs(flat) < _FURTHEST).all():
        raise UserError(f"{path}: a polygon's points are not pairs of pixel positions.")
    ring = [(x - 0.5, y - 0.5) for x, y in flat.reshape(-1, 2).tolist()]
    ring = [point for point, coming in zip(ring, ring[1:] + ring[:1], strict=True) if point != coming]
    if len(set(ring)) < 3:
        return ()
    pieces = (Piece(tuple(ring)),)
    edges = set(zip(ring, ring[1:] + ring[:1], strict=True))
    has_seam = any((stop, start) in edges for start, stop in edges)
    mended = pieces_in(shape_of(pieces), smallest=0) if has_seam else ()
    return mended if any(piece.holes for piece in mended) else pieces


def pieces_in_box(mask: np.ndarray, left: float, top: float) -> Pieces:
    return scaled(pieces_of(mask), 1, (left, top))


def polygon_of(piece: Piece) -> list[list[float]]:
    """Each hole is joined to the outline by a seam, which fills nothing."""
    ring = np.array(piece.outline)
    for hole in map(np.array, piece.holes):
        hole = hole[::-1] if _turning(hole) == _turning(np.array(piece.outline)) else hole
        distances = np.linalg.norm(ring[:, None] - hole, axis=2)
        outer, inner = np.unravel_index(distances.argmin(), distances.shape)
        ring = np.vstack([ring[: outer + 1], hole[inner:], hole[: inner + 1], ring[outer:]])
    return (ring + 0.5).round(2).tolist()


def place_of_picture(path: Path, name: str) -> tuple[str, int]:
    """Its video, if its name or its folder's gives one, and its frame."""
    parts = split_name(name)
    if parts is None:
        raise UserError(
            f"{path}: the picture “{name}” needs its frame's number in its name, such as case01_000123.png."
        )
    folder = PureWindowsPath(name).parent.name
    return parts[0] if parts[0].lower() not in _NOT_NAMES else folder * any(map(str.isdigit, folder)), parts[1]


def left_out(kinds: Sequence[str]) -> Iterable[str]:
    """A note on shapes that are no outlines."""
    counts = ", ".join(f"{kind} ({kinds.count(kind)})" for kind in sorted(set(kinds)))
    return [f"Left out what is no contour: {counts}."] if kinds else []


def _turning(ring: np.ndarray) -> bool:
    return bool((ring[:, 0] * np.roll(ring[:, 1], -1) - ring[:, 1] * np.roll(ring[:, 0], -1)).sum() > 0)
