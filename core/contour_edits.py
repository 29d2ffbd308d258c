"""Every edit of a contour, as a function from its pieces to new ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .errors import UserError
from .labels import Piece, Point, Ring

Pieces = tuple[Piece, ...]
Outlines = Mapping[int, Pieces]
"""One instrument's, by frame."""


class RingPlace(NamedTuple):
    """Ring 0 of a piece is its outline, and the rest are its holes."""

    piece: int
    ring: int


class Nearest(NamedTuple):
    distance: float
    place: RingPlace
    position: int
    """The point's place in its ring. For an edge, where a new point would be inserted."""


def rings(pieces: Pieces) -> Iterator[tuple[RingPlace, Ring]]:
    for piece_number, piece in enumerate(pieces):
        for ring_number, ring in enumerate((piece.outline, *piece.holes)):
            yield RingPlace(piece_number, ring_number), ring


def ring_at(pieces: Pieces, place: RingPlace) -> Ring:
    return dict(rings(pieces))[place]


def simplified(stroke: Sequence[Point], tolerance: float) -> list[Point]:
    """As few points as keep the stroke within `tolerance` pixels."""
    return [
        (x, y)
        for x, y in cv2.approxPolyDP(np.array(stroke, np.float32), tolerance, closed=False).reshape(-1, 2).tolist()
    ]


def as_ring(points: Sequence[Point]) -> Ring:
    array = np.array(points, np.float32).reshape(-1, 2)
    if len(array) < 3 or cv2.contourArea(cv2.convexHull(array)) < 1:
        raise UserError("A contour needs at least three points around some area.")
    return tuple((round(float(x), 2), round(float(y), 2)) for x, y in array)


def add_piece(pieces: Pieces, outline: Ring) -> Pieces:
    return (*pieces, Piece(outline))


def add_hole(pieces: Pieces, hole: Ring) -> Pieces:
    points_inside = [sum(_encloses(piece.outline, point) for point in hole) for piece in pieces]
    if max(points_inside, default=0) * 2 <= len(hole):
        raise UserError("Draw a hole inside the instrument's contour.")
    host = int(np.argmax(points_inside))
    return (*pieces[:host], Piece(pieces[host].outline, (*pieces[host].holes, hole)), *pieces[host + 1 :])


def with_ring(pieces: Pieces, place: RingPlace, ring: Ring) -> Pieces:
    """With fewer than three points the ring goes, and an outline takes its holes along."""
    piece = pieces[place.piece]
    kept = (ring,) if len(ring) >= 3 else ()
    if place.ring == 0:
        new = tuple(Piece(outline, piece.holes) for outline in kept)
    else:
        new = (Piece(piece.outline, (*piece.holes[: place.ring - 1], *kept, *piece.holes[place.ring :])),)
    return (*pieces[: place.piece], *new, *pieces[place.piece + 1 :])


def splice(pieces: Pieces, place: RingPlace, start: int, stop: int, *points: Point) -> Pieces:
    """Replace points `start` up to `stop` of a ring, which moves, inserts or removes them."""
    ring = ring_at(pieces, place)
    return with_ring(pieces, place, (*ring[:start], *points, *ring[stop:]))


def shift_piece(pieces: Pieces, number: int, right: float, down: float) -> Pieces:
    return (*pieces[:number], *scaled(pieces[number : number + 1], 1, (right, down)), *pieces[number + 1 :])


def scaled(pieces: Pieces, factors: ArrayLike, offset: ArrayLike) -> Pieces:
    def moved(ring: Ring) -> Ring:
        return tuple(map(tuple, (np.multiply(ring, factors) + offset).tolist()))

    return tuple(Piece(moved(piece.outline), tuple(map(moved, piece.holes))) for piece in pieces)


def ring_around(pieces: Pieces, point: Point) -> RingPlace | None:
    """The topmost ring that encloses the point: a hole before its outline, a later piece before an earlier one."""
    return next((place for place, ring in reversed(list(rings(pieces))) if _encloses(ring, point)), None)


def nearest_point(pieces: Pieces, point: Point) -> Nearest:
    return min(_nearest(np.array(ring) - point, place) for place, ring in rings(pieces))


def nearest_edge(pieces: Pieces, point: Point) -> Nearest:
    def offsets_to_edges(ring: Ring) -> np.ndarray:
        ends = np.array(ring) - point
        along = np.roll(ends, 1, axis=0) - ends
        share = -(ends * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9)
        return ends + along * share.clip(0, 1)[:, None]

    return min(_nearest(offsets_to_edges(ring), place) for place, ring in rings(pieces))


def _nearest(offsets: np.ndarray, place: RingPlace) -> Nearest:
    distances = np.linalg.norm(offsets, axis=1)
    return Nearest(float(distances.min()), place, int(distances.argmin()))


def _encloses(ring: Ring, point: Point) -> bool:
    return cv2.pointPolygonTest(np.array(ring, np.float32), point, measureDist=False) >= 0
