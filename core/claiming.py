"""Whose a clicked outline is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import shapely

from .brushing import pieces_in, shape_of
from .contour_edits import Pieces
from .labels import Contour, Point

_SAME_FROM_IOU, _NEAR_FROM_IOU = 0.6, 0.3
_SMALLEST_SHARE = 0.03


@dataclass(frozen=True, slots=True)
class Claim:
    instrument: str | None
    """None for a new one."""
    pieces: Pieces
    replaces: Contour | None = None


def claim_for(
    pieces: Pieces,
    clicks: Sequence[Point],
    here: Sequence[Contour],
    nearby: Sequence[Contour],
    in_turn: Collection[str],
) -> Claim:
    """An instrument that is outlined there already, or one that lies there in `nearby`, or else the first that is free.

    It leaves out what the others have, unless that was clicked.
    """
    shape, taken = shape_of(pieces), {one: shape_of(one.pieces) for one in here}
    same = next((one for one, other in taken.items() if _iou(shape, other) > _SAME_FROM_IOU), None)
    for other in (other for one, other in taken.items() if one is not same and other.intersects(shape)):
        if not any(other.contains(shapely.Point(click)) for click in clicks):
            pieces = pieces_in(shape := shape - other, _SMALLEST_SHARE * shape.area)
    if same:
        return Claim(same.instrument, pieces, same)
    overlaps = {one: _NEAR_FROM_IOU for one in in_turn if all(one != contour.instrument for contour in here)}
    for near in (one for one in nearby if one.instrument in overlaps):
        overlaps[near.instrument] = max(overlaps[near.instrument], _iou(shape, shape_of(near.pieces)))
    return Claim(max(overlaps, key=overlaps.__getitem__, default=None), pieces)


def _iou(one: shapely.Geometry, other: shapely.Geometry) -> float:
    return (one & other).area / max((one | other).area, 1e-9)
