"""The first fit, which needs no overlap: the tip meets the contour's far end, and the shaft its entry."""

from dataclasses import dataclass, replace

import numpy as np

from ..mounts import sensitivity
from ..problem import Estimate, Problem
from ..transforms import Transform, cross_matrix, lengths, unit

_SCALES = (0.4, 0.2, 0.1, 0.06, 0.04, 0.03, 0.03)
"""Of the robust loss in each step, in radians."""
_NEAR_OFFSETS = np.linspace(-1, 1, 41)
_MOST_OFFSETS = 1200
_VIEWS_FOR_OFFSET = 24
GOOD_MISS = 0.075


@dataclass(frozen=True, slots=True)
class CoarseFit:
    estimate: Estimate
    miss: float
    """The typical angle between model and contour, in radians."""


def fit_coarsely(problem: Problem) -> CoarseFit:
    offsets = problem.start.offsets.copy()
    for take, video in enumerate(problem.videos):
        if video.finds_offset and (problem.takes == take).any():
            offsets[take] = _find_offset(problem, take)
    is_used = problem.is_tracked(offsets) & ~problem.is_held_out
    corrections, misses = _fit(problem, problem.endoscope_from_instrument(offsets)[None], is_used[None])
    return CoarseFit(
        Estimate(corrections[0], offsets), float(np.median(misses[0, is_used])) if is_used.any() else np.inf
    )


def _find_offset(whole: Problem, take: int) -> float:
    """Near the starting value first, and over the whole log if nothing there fits."""
    views = [view for view in whole.views if view.take == take]
    problem = replace(whole, views=views[:: -(-len(views) // _VIEWS_FOR_OFFSET)])
    times, tracking = np.array([view.time for view in problem.views]), problem.videos[take].tracking

    def best_of(offsets: np.ndarray) -> tuple[float, float]:
        moments = offsets[:, None] + times
        is_tracked = tracking.covers(moments)
        misses = _fit(problem, tracking.endoscope_from_instrument(moments), is_tracked)[1]
        costs = np.where(is_tracked, misses, np.inf).clip(max=2 * GOOD_MISS).mean(axis=1)
        return float(costs.min()), float(offsets[costs.argmin()])

    cost, offset = best_of(problem.start.offsets[take] + _NEAR_OFFSETS)
    if cost > GOOD_MISS:
        earliest, latest = np.array(tracking.span) - np.median(times)
        cost, offset = min(
            (cost, offset),
            best_of(np.linspace(earliest, latest, min(int((latest - earliest) * 10) + 2, _MOST_OFFSETS))),
        )
    return best_of(offset + _NEAR_OFFSETS[::4] / 16)[1]


def _fit(problem: Problem, endoscope_from_instrument: Transform, is_used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For several guesses at the poses at once, along the first axis. Gives the corrections and each view's miss."""
    far_ends, entries, reaches_rim = map(np.array, zip(*(view.ends for view in problem.views), strict=True))
    rays = problem.camera.rays(np.stack([far_ends, entries]))
    corrections = np.tile(problem.start.corrections, (len(is_used), 1))
    stiffness, is_free = 1 / problem.limits**2, ~problem.is_locked
    for scale in _SCALES:
        camera_from_tip = problem.nominal.corrected(corrections[:, None]).camera_from_tip(endoscope_from_instrument)
        residuals, slopes = _residuals(problem, camera_from_tip, rays, reaches_rim)
        slopes = (slopes @ sensitivity(problem.nominal, corrections[:, None], endoscope_from_instrument)) * is_free
        weights = (
            is_used / (scale**2 + (residuals**2).sum(axis=-1)) / (1 + (residuals**2).sum(axis=-1) / (3 * scale) ** 2)
        )
        weighted = (slopes * weights[..., None, None]).reshape(len(is_used), -1, 12).transpose(0, 2, 1)
        gradient = weighted @ residuals.reshape(len(is_used), -1, 1) + (stiffness * is_free * corrections)[..., None]
        corrections -= np.linalg.solve(weighted @ slopes.reshape(len(is_used), -1, 12) + np.diag(stiffness), gradient)[
            ..., 0
        ]
    camera_from_tip = problem.nominal.corrected(corrections[:, None]).camera_from_tip(endoscope_from_instrument)
    return corrections, lengths(_residuals(problem, camera_from_tip, rays, reaches_rim)[0])


def _residuals(
    problem: Problem, camera_from_tip: Transform, rays: np.ndarray, reaches_rim: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Angles, which make sense behind the camera too, and their slopes for a twist of the tip."""
    rotation, end, shaft = camera_from_tip[..., :3, :3], problem.mesh.far_end, problem.mesh.shaft_direction
    tip, direction = rotation @ end + camera_from_tip[..., :3, 3], rotation @ shaft
    is_swapped = ~reaches_rim & (
        ((rays[1] - rays[0]) * (direction - unit(tip) * (unit(tip) * direction).sum(-1, keepdims=True))).sum(axis=-1)
        < 0
    )
    far_ray, entry_ray = (np.where(is_swapped[..., None], rays[1 - place], rays[place]) for place in (0, 1))
    tip_slope = rotation @ np.hstack([np.eye(3), -cross_matrix(end)])
    direction_slope = rotation @ np.hstack([np.zeros((3, 3)), -cross_matrix(shaft)])
    plane = np.cross(tip, direction)
    plane_slope = cross_matrix(tip) @ direction_slope - cross_matrix(direction) @ tip_slope
    residuals = np.concatenate([unit(tip) - far_ray, (unit(plane) * entry_ray).sum(axis=-1, keepdims=True)], -1)
    return residuals, np.concatenate(
        [_unit_slope(tip) @ tip_slope, entry_ray[..., None, :] @ _unit_slope(plane) @ plane_slope], -2
    )


def _unit_slope(vectors: np.ndarray) -> np.ndarray:
    units = unit(vectors)
    return (np.eye(3) - units[..., :, None] * units[..., None, :]) / np.maximum(lengths(vectors), 1e-6)[..., None, None]
