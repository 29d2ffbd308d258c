"""The contour solver's second stage: Gauss-Newton on the distance between each contour and the model's outline.

The tracker's noise, carried out along both shafts, moves the tip by many pixels. So each view has a small slip of its
own, which a Schur complement eliminates. A view that needs a large slip loses its say in the mounts.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..mounts import sensitivity
from ..problem import Estimate, Problem
from ..transforms import of_twist
from .matching import INDEPENDENT_POINTS, match

_REACHES = (30, 22, 15, 10, 7, 5, 3.5, 2.5, 2, 2, 2, 2)
"""Pixels of a 640-wide picture, in each step."""
_OFFSET_DEVIATION = 0.1
_BIAS_DEVIATION = 1.0
_TYPICAL_SURPRISE = 5.0
_USUAL_SURPRISE = 20.0
_WRONG_SURPRISE = 60.0
_STEPS_WITHOUT_WRONG_VIEWS = 2


@dataclass(frozen=True, slots=True, eq=False)
class FineFit:
    """The unknowns are the twelve corrections, each video's offset, and how far outside the true edge contours are
    drawn.
    """

    estimate: Estimate
    covariance: np.ndarray
    prior_deviations: np.ndarray
    is_tracked: np.ndarray
    is_wrong: np.ndarray
    roughness: np.ndarray
    """Each contour's typical distance from the model after its own slip, in pixels."""
    excess: float
    """How many times further the contours are from the model than the noise in the log and the drawing explains."""
    without_each: np.ndarray
    """For each view, the change to the unknowns if it were left out."""


def fit_finely(problem: Problem, start: Estimate, report: Callable[[float, Estimate, float], None]) -> FineFit:
    """`report` gets the share done, the estimate and the typical distance in pixels."""
    solver = _Solver(problem, start)
    for step, reach in enumerate(_REACHES):
        if step == len(_REACHES) - _STEPS_WITHOUT_WRONG_VIEWS:
            solver.leave_out_wrong_views()
        solver.step(reach * problem.pixel, looseness=(reach / _REACHES[-1]) ** 3)
        report((step + 1) / len(_REACHES), solver.estimate, solver.typical(solver.roughness))
    return solver.result()


class _Solver:
    def __init__(self, problem: Problem, start: Estimate) -> None:
        self.problem, views, videos = problem, len(problem.views), len(problem.videos)
        self.unknowns = np.concatenate([start.corrections, start.offsets, [0.0]])
        self.expected = np.concatenate([np.zeros(12), start.offsets, [0.0]])
        self.deviations = np.concatenate(
            [problem.limits, np.full(videos, _OFFSET_DEVIATION), [_BIAS_DEVIATION * problem.pixel]]
        )
        self.is_free = np.concatenate([~problem.is_locked, [video.finds_offset for video in problem.videos], [True]])
        self.slips, self.doubts = np.zeros((views, 6)), np.ones(views)
        self.roughness, self.surprise = np.full(views, np.inf), np.zeros(views)
        self.is_tracked, self.is_wrong = problem.is_tracked(start.offsets), np.zeros(views, bool)
        self.noise_factor = 1.0

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.unknowns[:12].copy(), self.unknowns[12:-1].copy())

    def typical(self, values: np.ndarray) -> float:
        is_used = self.is_tracked & ~self.is_wrong & ~self.problem.is_held_out
        return float(np.median(values[is_used])) if is_used.any() else np.inf

    def step(self, reach: float, looseness: float) -> None:
        self.is_tracked = self.problem.is_tracked(self.estimate.offsets)
        effects, noise, camera_from_tip = self._chain()
        hessians, gradients = self._compare(camera_from_tip @ of_twist(self.slips), reach)
        # From here on a slip is measured from nothing, not from where it stood.
        gradients += (hessians[:, :, :6] @ self.slips[..., None])[..., 0]
        for _ in range(4):
            stiffness = np.linalg.inv(noise * (looseness * self.noise_factor * self.doubts)[:, None, None])
            change = self._solve(hessians, gradients, effects, stiffness)
            left = gradients[:, :6] - (hessians[:, :6] @ effects @ change)
            self.slips = np.linalg.solve(hessians[:, :6, :6] + stiffness, left[..., None])[..., 0]
            self._weigh(hessians[:, :6, :6], left, noise * looseness)
        self.unknowns += change

    def leave_out_wrong_views(self) -> None:
        is_rough = self.roughness > max(3 * self.typical(self.roughness), 2 * self.problem.pixel)
        self.is_wrong = self.is_tracked & (is_rough | (self.surprise > _WRONG_SURPRISE))

    def result(self) -> FineFit:
        information, pull = self._information.sum(axis=0) + np.diag(self.deviations**-2), self._pulls
        covariance = np.linalg.inv(information) * np.outer(self.is_free, self.is_free)
        without_each = -np.linalg.solve(information - self._information, pull[..., None])[..., 0]
        return FineFit(
            self.estimate,
            covariance,
            self.deviations,
            self.is_tracked,
            self.is_wrong & self.is_tracked,
            self.roughness,
            self.noise_factor**0.5,
            without_each,
        )

    def _chain(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How the unknowns change each view's twist and the bias, the covariance of its slip, and its pose."""
        problem, estimate = self.problem, self.estimate
        markers, mounts = (
            problem.endoscope_from_instrument(estimate.offsets),
            problem.nominal.corrected(estimate.corrections),
        )
        effects = np.zeros((len(markers), 7, len(self.unknowns)))
        effects[:, :6, :12], effects[:, 6, -1] = sensitivity(problem.nominal, estimate.corrections, markers), 1
        effects[problem.is_held_out] = 0
        if self.is_free[12:-1].any():
            speeds = mounts.at_tip(problem.velocity(estimate.offsets))
            effects[np.arange(len(markers)), :6, 12 + problem.takes] = speeds
        levers = (
            mounts.levers(markers) * np.array([video.tracking.noise for video in problem.videos])[problem.takes, None]
        )
        return effects * self.is_free, levers @ levers.transpose(0, 2, 1), mounts.camera_from_tip(markers)

    def _compare(self, camera_from_tip: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """The normal equations of each view's twist and the bias."""
        problem, count = self.problem, len(self.problem.views)
        hessians, gradients = np.zeros((count, 7, 7)), np.zeros((count, 7))
        # Rough contours need a wider reach than the schedule's.
        reach = max(reach, 2.5 * min(self.typical(self.roughness), 4 * problem.pixel))
        for place in np.flatnonzero(self.is_tracked & ~self.is_wrong):
            matches = match(problem.mesh, problem.camera, camera_from_tip[place], problem.views[place], reach)
            if matches is None:
                self.roughness[place] = np.inf
                continue
            weights, slopes = (
                matches.weights(reach),
                matches.slopes(camera_from_tip[place], problem.mesh.shaft_direction),
            )
            slopes, gaps = np.column_stack([slopes, np.ones(len(weights))]), matches.gaps - self.unknowns[-1]
            self.roughness[place] = np.quantile(matches.distances[matches.is_from_contour], 0.7)
            spread = max(np.average(gaps**2, weights=weights), (0.4 * problem.pixel) ** 2)
            weighted = slopes.T * weights * INDEPENDENT_POINTS / spread
            hessians[place], gradients[place] = weighted @ slopes, weighted @ gaps
        return hessians, gradients

    def _solve(
        self, hessians: np.ndarray, gradients: np.ndarray, effects: np.ndarray, stiffness: np.ndarray
    ) -> np.ndarray:
        gain = hessians[:, :, :6] @ np.linalg.inv(hessians[:, :6, :6] + stiffness)
        from_view = effects.transpose(0, 2, 1)
        self._information = from_view @ (hessians - gain @ hessians[:, :6]) @ effects
        pulls = (from_view @ (gradients[..., None] - gain @ gradients[:, :6, None]))[..., 0]
        prior = self.deviations**-2
        change = np.linalg.solve(
            self._information.sum(axis=0) + np.diag(prior),
            pulls.sum(axis=0) + prior * self.is_free * (self.expected - self.unknowns),
        )
        self._pulls = pulls - self._information @ change
        return change

    def _weigh(self, hessians: np.ndarray, gradients: np.ndarray, noise: np.ndarray) -> None:
        """A view's surprise is the chi-square of the slip that it asks for, against both kinds of noise."""
        hessians = hessians + 1e-9 * np.eye(6)
        wanted = np.linalg.solve(hessians + np.linalg.inv(noise * 1e6), gradients[..., None])
        spread = np.linalg.inv(hessians) + noise * self.noise_factor
        self.surprise = (wanted * np.linalg.solve(spread, wanted)).sum(axis=(1, 2))
        # A real tracker errs more than its jitter shows, which the typical surprise reveals.
        self.noise_factor = float(np.clip(self.noise_factor * self.typical(self.surprise) / _TYPICAL_SURPRISE, 1, 1e4))
        self.doubts = np.maximum(self.surprise / _USUAL_SURPRISE, 1) ** 2
