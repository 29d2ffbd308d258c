"""Keeps each instrument's number from frame to frame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..fitting.fitter import Fit
from ..transforms import lengths, unit
from .detections import Detection
from .track import PoseTrack

_FOLLOWED_FOR_SECONDS = 0.5
_JUMP = 0.5


class Identities:
    """An instrument that comes back takes the number of the one that was last seen most like it."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[float, Detection]] = {}

    def numbered(self, found: Sequence[Detection]) -> list[Detection]:
        known = list(self._last)
        costs = np.reshape(
            [[_apart(one, self._last[number][1]) for number in known] for one in found], (len(found), len(known))
        )
        numbers = {place: known[other] for place, other in zip(*linear_sum_assignment(costs), strict=True)}
        fresh = iter(range(len(known) + 1, len(known) + len(found) + 1))
        return [replace(one, instrument=numbers.get(place) or next(fresh)) for place, one in enumerate(found)]

    def last_fit(self, one: Detection, time: float) -> Fit | None:
        """If it is recent and near enough to start from."""
        then, last = self._last.get(one.instrument, (-np.inf, one))
        return last.fit if time - then <= _FOLLOWED_FOR_SECONDS and _apart(one, last) < _JUMP else None

    def remember(self, found: Sequence[Detection], time: float) -> None:
        self._last |= {one.instrument: (time, one) for one in found}

    def go_on_from(self, track: PoseTrack) -> None:
        """Keeps only what a stored track holds, so that a resumed run does the same as one that never stopped."""
        for number, row in {int(number): row for row, number in enumerate(track.instruments)}.items():
            self._last[number] = -np.inf, Detection(1.0, np.zeros(4), track.pose(row), instrument=number)
        self._last = dict(sorted(self._last.items()))


def _apart(one: Detection, other: Detection) -> float:
    """About in radians. A shaft keeps its direction better than its tip keeps its place."""
    return float(
        lengths(unit(one.pose.tip) - unit(other.pose.tip)) + lengths(one.pose.direction - other.pose.direction)
    )
