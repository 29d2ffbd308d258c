"""Smooths one instrument's poses over time, with a robust line through each one's neighbours, so nothing lags."""

import numpy as np

from ..instruments.linkage import Pose
from ..transforms import assembled, lengths, unit

_ACROSS_THE_PICTURE = 0.25
"""The picture fixes a tip's direction far better than its distance, so that is smoothed for this share of the time."""
_NEIGHBOURS = 12
_AT_ONCE = 4096
_TYPICAL_RAY, _TYPICAL_DISTANCE, _TYPICAL_TURN = 0.01, 0.03, 0.08
"""Errors, beyond which a neighbour counts less."""
_SAME_SPIN = np.cos(np.radians(40))


def each_smoothed(times: np.ndarray, instruments: np.ndarray, poses: Pose, seconds: float) -> Pose:
    """Rows of several instruments, in order of time."""
    result = Pose(poses.camera_from_tip.copy(), poses.angles.copy())
    for own in (np.flatnonzero(instruments == number) for number in np.unique(instruments)):
        for first in range(0, len(own), _AT_ONCE):
            start = max(first - _NEIGHBOURS, 0)
            rows, kept = own[start : first + _AT_ONCE + _NEIGHBOURS], slice(first - start, first - start + _AT_ONCE)
            part = smoothed(times[rows], Pose(poses.camera_from_tip[rows], poses.angles[rows]), seconds)
            result.camera_from_tip[rows[kept]] = part.camera_from_tip[kept]
            result.angles[rows[kept]] = part.angles[kept]
    return result


def smoothed(times: np.ndarray, poses: Pose, seconds: float) -> Pose:
    """`poses` is a stack, in order of time."""
    if not seconds or len(times) < 3:
        return poses
    near = np.arange(len(times))[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)
    exists, near = (near >= 0) & (near < len(times)), near.clip(0, len(times) - 1)
    lags = (times[near] - times[:, None]) / seconds
    weights, across = exists * np.exp(-(lags**2) / 2), poses.camera_from_tip[:, :3, 0]
    rays = _fitted(unit(poses.tip)[near], lags, weights ** (_ACROSS_THE_PICTURE**-2), _TYPICAL_RAY)
    distances = np.exp(_fitted(np.log(lengths(poses.tip))[near, None], lags, weights, _TYPICAL_DISTANCE))
    along = unit(_fitted(poses.direction[near], lags, weights, _TYPICAL_TURN))
    # A half turn about the shaft often looks the same, and its average with the truth would not.
    weights = weights * (np.einsum("nki,ni->nk", across[near], across) > _SAME_SPIN)
    turning = _fitted(np.hstack([across, poses.angles])[near], lags, weights, 2 * _TYPICAL_TURN)
    upward = unit(np.cross(along, turning[:, :3]))
    rotation = np.stack([np.cross(upward, along), upward, along], -1)
    return Pose(assembled(rotation, unit(rays) * distances), turning[:, 3:])


def _fitted(values: np.ndarray, lags: np.ndarray, weights: np.ndarray, typical: float) -> np.ndarray:
    """`values` are by pose, neighbour and channel."""
    basis, trust = np.stack([np.ones_like(lags), lags], -1), np.ones_like(weights)
    for _ in range(4):
        weighted = (basis * (weights * trust)[..., None]).swapaxes(1, 2)
        line = np.linalg.solve(weighted @ basis + np.diag([0, 1e-9]), weighted @ values)
        trust = 1 / (1 + (lengths(values - basis @ line) / typical) ** 2)
    return line[:, 0]
