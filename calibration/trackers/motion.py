"""A marker's pose at any moment. Neighbouring samples are averaged as far as that helps, and never across a gap."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.transform import Rotation

from ...core.errors import AnswerNeeded, UserError
from ..transforms import Transform, of_quaternion
from .log import Samples

_REACHES = (2, 3, 4, 6, 8, 12, 16, 24, 32)
_TRIALS = 400
_GAP_INTERVALS = 3.5
_LEVER_MM = 200.0
_UNSEEN_NOISE = np.array([0.02] * 3 + [np.radians(0.008)] * 3)
"""What averaging cannot remove, since a tracker's error also depends on where the marker is."""


class Motion:
    """Times count from `zero`."""

    def __init__(self, samples: Samples, zero: float) -> None:
        if samples.times is None:
            raise AnswerNeeded(
                "The tracker's log has no times.",
                "conventions",
                "Give its samples a second as tracker_rate, or --rate.",
            )
        self._samples, self._zero = samples, zero
        self.times, first = np.unique(samples.times - zero, return_index=True)
        poses, self.is_tracked = samples.world_from_marker[first], samples.is_tracked[first]
        if self.is_tracked.sum() < 2:
            raise UserError("One of the markers is lost throughout the tracker's log. Check which tools are chosen.")
        intervals = np.diff(self.times)
        self._interval = float(np.median(intervals))
        self._is_bridge = self.is_tracked[:-1] & self.is_tracked[1:] & (intervals < _GAP_INTERVALS * self._interval)
        self._stretch = np.append(0, (~self._is_bridge).cumsum())
        self._values = np.tile([0.0, 0, 0, 0, 0, 0, 1], (len(poses), 1))
        self._values[self.is_tracked] = _as_vectors(poses[self.is_tracked])
        self._reach, self.noise = self._choose_reach()
        """`noise` is the expected error of a pose, as a twist's six deviations."""

    def read_as(self, change: Callable[[Transform], Transform]) -> "Motion":
        """What the motion would be if every pose meant something else."""
        poses, is_tracked = self._samples.world_from_marker.copy(), self._samples.is_tracked
        poses[is_tracked] = change(poses[is_tracked])
        return Motion(Samples(self._samples.times, poses), self._zero)

    def covers(self, times: np.ndarray) -> np.ndarray:
        before = self._before(times)
        is_on_sample = np.abs(self.times[before] - times) < 1e-5
        is_inside = (times > self.times[0] - 1e-5) & (times < self.times[-1] + 1e-5)
        return is_inside & (self._is_bridge[before] | (is_on_sample & self.is_tracked[before]))

    def at(self, times: np.ndarray) -> Transform:
        """world_from_marker, which means nothing where `covers` is false."""
        flat = times.ravel().clip(self.times[0], self.times[-1])
        before = self._before(flat)
        places = before[:, None] + np.arange(-self._reach, self._reach + 2)
        values = self._averaged(flat, before, places, self._reach)[0].reshape(*times.shape, 7)
        return of_quaternion(values[..., 3:], values[..., :3])

    def _before(self, times: np.ndarray) -> np.ndarray:
        return (np.searchsorted(self.times, times + 1e-5) - 1).clip(0, len(self.times) - 2)

    def _averaged(
        self, times: np.ndarray, anchors: np.ndarray, places: np.ndarray, reach: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """A local cubic through the samples in the anchor's unbroken stretch. Also each sample's share in it."""
        inside = places.clip(0, len(self.times) - 1)
        is_used = (inside == places) & (self._stretch[inside] == self._stretch[anchors][:, None])
        span = (reach + 1) * np.maximum(self._interval, self.times[anchors + 1] - self.times[anchors])[:, None]
        offsets = (self.times[inside] - times[:, None]) / span
        weights = is_used * ((1 - np.abs(offsets).clip(max=1) ** 3) ** 3 + 1e-6)
        powers = offsets[..., None] ** np.arange(4)
        weighted = (powers * weights[..., None]).transpose(0, 2, 1)
        # With few samples, the ridge lets the higher powers fade out.
        shares = np.linalg.solve(weighted @ powers + np.diag([1e-12, 1e-9, 1e-5, 1e-4]), weighted)[:, 0]
        return np.einsum("ns,nsv->nv", shares, self._values[inside]), shares

    def _choose_reach(self) -> tuple[int, np.ndarray]:
        """By how well each sample is foretold by its neighbours."""
        inner = np.flatnonzero(self._is_bridge[:-1] & self._is_bridge[1:]) + 1
        if len(inner) < 10:
            return _REACHES[0], 6 * _UNSEEN_NOISE
        trials, best = inner[:: -(-len(inner) // _TRIALS)], (np.inf, 0, _UNSEEN_NOISE)
        for reach in _REACHES:
            steps = np.arange(1, reach + 1)
            values, shares = self._averaged(
                self.times[trials], trials, trials[:, None] + np.append(-steps, steps), reach
            )
            misses = values - self._values[trials]
            # A quaternion moves by half the angle, and its four parts share three axes.
            shift, turn = np.mean(misses[:, :3] ** 2), np.mean((2 * misses[:, 3:]) ** 2) * 4 / 3
            cost, kept = shift + turn * _LEVER_MM**2, np.median((shares**2).sum(axis=1))
            if cost < best[0]:
                best = cost, reach, np.repeat([shift, turn], 3) * kept / (1 + kept)
        return best[1], np.sqrt(best[2] + _UNSEEN_NOISE**2)


def _as_vectors(poses: Transform) -> np.ndarray:
    """Position and quaternion, with signs chosen so that neighbours can be averaged."""
    quaternions = Rotation.from_matrix(poses[:, :3, :3]).as_quat()
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1, 1)
    return np.hstack([poses[:, :3, 3], quaternions * np.append(1, flips.cumprod())[:, None]])
