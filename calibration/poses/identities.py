"""Keeps each instrument's number from frame to frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..fitting.fitter import Fit
from ..instruments.linkage import Pose
from ..transforms import lengths, unit
from .detections import Detection
from .track import PoseTrack

_FOLLOWED_FOR_SECONDS = 0.5
_JUMP = 0.5


class _Sighting(NamedTuple):
    pose: Pose
    time: float = -np.inf
    fit: Fit | None = None


class Identities:
    """An instrument that comes back takes the number of the one that was last seen most like it."""

    def __init__(self) -> None:
        self._last: dict[int, _Sighting] = {}

    def numbered(self, found: Sequence[Detection]) -> list[Detection]:
        known = list(self._last)
        costs = np.reshape(
            [[_apart(one.pose, self._last[number].pose) for number in known] for one in found], (len(found), len(known))
        )
        numbers = {place: known[other] for place, other in zip(*linear_sum_assignment(costs), strict=True)}
        fresh = iter(range(len(known) + 1, len(known) + len(found) + 1))
        return [replace(one, instrument=numbers.get(place) or next(fresh)) for place, one in enumerate(found)]

    def last_fit(self, one: Detection, time: float) -> Fit | None:
        """If it is recent and near enough to start from."""
        last = self._last.get(one.instrument, _Sighting(one.pose))
        return last.fit if time - last.time <= _FOLLOWED_FOR_SECONDS and _apart(one.pose, last.pose) < _JUMP else None

    def remember(self, found: Sequence[Detection], time: float) -> None:
        self._last |= {one.instrument: _Sighting(one.pose, time, one.fit) for one in found}

    def go_on_from(self, track: PoseTrack) -> None:
        """Keeps only what a stored track holds, so that a resumed run does the same as one that never stopped."""
        rows = {int(number): row for row, number in enumerate(track.instruments)}
        self._last |= {number: _Sighting(track.pose(row)) for number, row in rows.items()}
        self._last = dict(sorted(self._last.items()))


def _apart(one: Pose, other: Pose) -> float:
    """About in radians. A shaft keeps its direction better than its tip keeps its place."""
    return float(lengths(unit(one.tip) - unit(other.tip)) + lengths(one.direction - other.direction))
