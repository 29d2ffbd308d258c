"""What a further click changes. Told to drop a sliver, the model may drop the whole shaft, or ignore the click."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...core.raster import depths

Cell = tuple[int, int]
_LEVELS = (1.0, 3.0)
"""Each field is also offered raised or lowered, to put the clicked cell at these."""
_TRUST_WHEN_ADDING, _TRUST_WHEN_REMOVING = 0.6, 0.15


def corrected(before: np.ndarray, answer: np.ndarray, cell: Cell, adds: bool, opposed: Sequence[Cell]) -> np.ndarray:
    """The model's answer, or a smaller change around the cell that leaves the opposed cells as they are.

    People click near the middle of what is wrong, so a change counts for more the more that is so.
    """
    side, trust = (1, _TRUST_WHEN_ADDING) if adds else (-1, _TRUST_WHEN_REMOVING)
    old, new = side * before, side * answer
    if old[cell] > 0:
        return before

    def change_in(offer: np.ndarray) -> np.ndarray:
        parts = cv2.connectedComponents(((offer > 0) & (old <= 0)).astype(np.uint8))[1]
        return parts == parts[cell]

    def merit(offer: np.ndarray) -> float:
        depth = depths(change_in(offer))
        return depth[cell] / depth.max() + trust * (offer is new) - any(depth[one] for one in opposed)

    if new[cell] > 0 and merit(new) >= 1:  # which no other offer can beat
        return answer
    offers = [new] if new[cell] > 0 else []
    best = max(offers + [one + (level - one[cell]) for one in (new, old) for level in _LEVELS], key=merit)
    if best is new:
        return answer
    is_near = cv2.dilate(change_in(best).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return side * np.where(is_near, np.maximum(best, old), old)
