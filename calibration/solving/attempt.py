"""One run of the contour solver, and how well it came out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..problem import Estimate, Problem
from ..transforms import Transform, lengths
from .coarse import fit_coarsely
from .fine import FineFit, fit_finely
from .matching import match

_ROUGHEST_PIXELS = 4.5
_MOST_WRONG = 0.4


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    problem: Problem
    fit: FineFit
    errors: np.ndarray
    """For each view, pixels and millimetres from the model as calibrated without it."""

    @property
    def is_used(self) -> np.ndarray:
        return self.fit.is_tracked & ~self.fit.is_wrong & ~self.problem.is_held_out

    @property
    def typical_error(self) -> float:
        """In millimetres. Infinite if the model's shape does not sit on most contours."""
        candidates = self.fit.is_tracked & ~self.problem.is_held_out
        if self.is_used.sum() < max((1 - _MOST_WRONG) * candidates.sum(), 1):
            return np.inf
        is_rough = np.median(self.fit.roughness[self.is_used]) > _ROUGHEST_PIXELS * self.problem.pixel
        return np.inf if is_rough else float(np.median(self.errors[self.is_used, 1]))

    @property
    def overreach(self) -> float:
        """The largest correction, as a multiple of what the job allows for."""
        return float((np.abs(self.fit.estimate.corrections) / self.problem.limits * ~self.problem.is_locked).max())


def attempt(problem: Problem, report: Callable[[float, Estimate, float], None] = lambda *_: None) -> Attempt:
    fit = fit_finely(problem, fit_coarsely(problem).estimate, report)
    offsets = fit.estimate.offsets[problem.takes] + fit.without_each[np.arange(len(problem.views)), 12 + problem.takes]
    mounts = problem.nominal.corrected(fit.estimate.corrections + fit.without_each[:, :12])
    return Attempt(
        problem, fit, errors_at(problem, mounts.camera_from_tip(problem.markers_with(offsets)), fit.is_tracked)
    )


def errors_at(problem: Problem, camera_from_tip: Transform, is_tracked: np.ndarray) -> np.ndarray:
    errors = np.full((len(problem.views), 2), np.inf)
    for place in np.flatnonzero(is_tracked):
        pose = camera_from_tip[place]
        if matches := match(problem.mesh, problem.camera, pose, problem.views[place], problem.pixel):
            pixels = matches.distances[matches.is_from_contour].mean()
            errors[place] = pixels, pixels * lengths(pose[:3, 3]) / problem.camera.focal_length
    return errors
