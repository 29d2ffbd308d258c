"""A video's poses as two curves, and the frames that most deserve a look."""

from dataclasses import dataclass

import numpy as np

from ...core.clock import Clock
from ..transforms import lengths
from .scoring import errors_between
from .track import PoseTrack
from .tracker_truth import TrackerTruth

_SECONDS_APART = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    """A row for each frame and instrument. Values are not a number where none was found."""

    frames: np.ndarray
    instruments: np.ndarray
    millimetres: np.ndarray
    degrees: np.ndarray
    badness: np.ndarray
    are_errors: bool
    """Against the tracker. Otherwise they are the tip's distance and the shaft's angle to the optical axis."""

    def worst(self, clock: Clock, count: int) -> list[int]:
        """Rows, of which no two are from the same moment."""
        rows: list[int] = []
        badness, times = self.badness.copy(), clock.edges[self.frames]
        while len(rows) < count and (badness > -np.inf).any():
            rows.append(int(badness.argmax()))
            badness[np.abs(times - times[rows[-1]]) < _SECONDS_APART] = -np.inf
        return rows


def against_tracker(track: PoseTrack, truth: TrackerTruth) -> Series | None:
    """In each frame, the instrument that is nearest to the tracked one. A frame that has none is worst of all."""
    frames = truth.usable(track.looked_at)
    if not len(frames):
        return None
    rows = np.flatnonzero(np.isin(track.frames, frames))
    errors = np.full((len(frames), 2), np.nan)
    if len(rows):
        found = np.column_stack(errors_between(track.pose(rows), truth.poses(track.frames[rows])))
        order = np.lexsort((found[:, 0], track.frames[rows]))
        own, first = np.unique(track.frames[rows][order], return_index=True)
        errors[np.searchsorted(frames, own)] = found[order[first]]
    millimetres, degrees = errors.T
    return Series(frames, np.ones(len(frames), int), millimetres, degrees, np.nan_to_num(millimetres, nan=np.inf), True)


def on_its_own(track: PoseTrack) -> Series:
    """The worst are those where the model covers the network's mask least."""
    poses = track.pose(slice(None))
    degrees = np.degrees(np.arccos(poses.direction[:, 2].clip(-1, 1)))
    return Series(track.frames, track.instruments, lengths(poses.tip), degrees, 1 - np.nan_to_num(track.ious), False)
