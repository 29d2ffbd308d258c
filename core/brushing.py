"""Painting onto a contour and rubbing out of it. Points that a stroke does not touch stay where they are."""

from collections.abc import Sequence

import shapely

from .contour_edits import Pieces
from .labels import Piece, Point, Ring

_SMALLEST_AREA = 4.0
_TOLERANCE_PER_RADIUS = 0.06


def brushed(pieces: Pieces, stroke: Sequence[Point], radius: float, size: tuple[int, int], erases: bool) -> Pieces:
    """Pieces that come to touch are joined, and one that is cut through becomes two."""
    mark = shapely.LineString([stroke[0], *stroke]).buffer(radius).simplify(_TOLERANCE_PER_RADIUS * radius)
    shape = shape_of(pieces)
    if erases and not shape.intersects(mark):
        return pieces
    picture = shapely.box(-0.5, -0.5, size[0] - 0.5, size[1] - 0.5)
    return pieces_in(shape - mark if erases else shape | (mark & picture))


def pieces_in(shape: shapely.Geometry, smallest: float = _SMALLEST_AREA) -> Pieces:
    return tuple(
        Piece(_ring(part.exterior), tuple(_ring(one) for one in part.interiors if shapely.Polygon(one).area > smallest))
        for part in shapely.get_parts(shape)
        if part.area > smallest
    )


def gap_to(pieces: Pieces, stroke: Sequence[Point]) -> float:
    return shape_of(pieces).distance(shapely.LineString([stroke[0], *stroke]))


def shape_of(pieces: Pieces) -> shapely.Geometry:
    """An outline drawn by hand may cross itself."""

    def filled(ring: Ring) -> shapely.Geometry:
        return shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)

    parts = (filled(piece.outline) - shapely.union_all([filled(hole) for hole in piece.holes]) for piece in pieces)
    return shapely.union_all([shapely.Polygon(), *parts])


def _ring(ring: shapely.LinearRing) -> Ring:
    return tuple(ring.coords[:-1])
