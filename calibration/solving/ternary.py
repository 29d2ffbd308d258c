"""MBAPose's solver: a ternary search for the best overlap, on one parameter at a time."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ..objective import Target
from ..problem import Estimate, Problem
from ..silhouette import Silhouette

_SWEEPS = 3
_CUTS = 8
_OFFSET_LIMIT = 0.25


def search(problem: Problem, report: Callable[[float, Estimate, float], None]) -> Estimate:
    """`report` gets the share done, the estimate and its mean objective.

    The paper has no time offset; here it is one more parameter.
    """
    targets = {place: Target(view) for place, view in enumerate(problem.views) if not problem.is_held_out[place]}

    def objective(values: np.ndarray) -> float:
        poses, is_tracked = problem.camera_from_tip(Estimate(values[:12], values[12:])), problem.is_tracked(values[12:])
        overlaps = [
            target.overlap(Silhouette(problem.mesh, problem.camera, poses[place]).mask())
            for place, target in targets.items()
            if is_tracked[place]
        ]
        return float(np.mean([overlap.objective for overlap in overlaps] or [0]))

    values = np.append(problem.start.corrections, problem.start.offsets)
    centres = np.append(np.zeros(12), problem.start.offsets)
    limits = np.append(problem.limits, np.full(len(problem.videos), _OFFSET_LIMIT))
    is_free = np.append(~problem.is_locked, [video.finds_offset and not video.held_out for video in problem.videos])
    turns, best = list(product(range(_SWEEPS), np.flatnonzero(is_free).tolist())), objective(values)
    for done, (_, parameter) in enumerate(turns, 1):
        low, high = centres[parameter] - limits[parameter], centres[parameter] + limits[parameter]
        for _ in range(_CUTS):
            lower, upper = (2 * low + high) / 3, (low + 2 * high) / 3
            low, high = (
                (lower, high)
                if objective(_but(values, parameter, lower)) < objective(_but(values, parameter, upper))
                else (low, upper)
            )
        # The objective need not have one peak, so a search may end lower than it began.
        middle = _but(values, parameter, (low + high) / 2)
        if (found := objective(middle)) > best:
            values, best = middle, found
        report(done / len(turns), Estimate(values[:12], values[12:]), best)
    return Estimate(values[:12], values[12:])


def _but(values: np.ndarray, place: int, value: float) -> np.ndarray:
    return np.where(np.arange(len(values)) == place, value, values)
