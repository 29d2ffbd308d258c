"""Fits an instrument to a contour: many rough starts, of which the best few are settled in full."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...core.contour_edits import Pieces
from ...core.errors import UserError
from ..camera import Camera
from ..framing import Framing
from ..instruments.linkage import GRIPPER, Linkage, Pose
from ..objective import Target
from ..transforms import lengths
from ..views import Aperture, View
from .ambiguity import ambiguities, rivals_of
from .head_search import HeadSearch
from .settling import Comparison, Expectation, Settled
from .shaft_edges import Axis, axes_from_edges, axes_from_width

_WORKING_SIDE = 640
_FEWEST_POINTS = 12
_FROM_AFAR = (24, 16, 10, 7, 5)
_ROUGHLY = (10, 7, 5, 3.5)
_CLOSER = (3.5, 2.5, 2.5, 2)
_FINELY = (2, 2, 1.5)
"""The reach of each step, in the contour's precision."""
_EXPECTED_SHARE, _EXPECTED_RADIANS = 0.1, 0.25
_STILL_FOLLOWING = 1.35
_GOOD_ENOUGH = 1.3


@dataclass(frozen=True, slots=True)
class Effort:
    """How many poses go into each round."""

    rough: int
    closer: int
    fine: int


THOROUGH, QUICK = Effort(24, 8, 4), Effort(8, 3, 1)


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    pose: Pose
    iou: float
    cost: float
    ambiguities: list[str]
    rivals: list[Pose] = field(default_factory=list)
    """Other poses that fit about as well."""


class Fitter:
    def __init__(self, linkage: Linkage) -> None:
        self.linkage, self._search = linkage, HeadSearch(linkage)

    def fit(self, camera: Camera, pieces: Pieces, aperture: Aperture) -> Fit:
        """With no starting pose."""
        framing = Framing(camera, aperture, _WORKING_SIDE if max(camera.frame) > _WORKING_SIDE else None)
        view = View(0, 0, 0.0, framing.pieces(pieces), framing.aperture)
        if not pieces or len(view.points) < _FEWEST_POINTS:
            raise UserError("The mask has no edge inside the picture, so there is nothing to fit.")
        comparison = Comparison(framing.camera, view, max(framing.camera.frame) / _WORKING_SIDE)
        fit = self._searched(comparison, [], THOROUGH)
        iou = Target(View(0, 0, 0.0, pieces, aperture)).iou(self.linkage.silhouette(camera, fit.pose).mask())
        return Fit(fit.pose, iou, fit.cost, fit.ambiguities, fit.rivals)

    def refine(self, camera: Camera, view: View, pixel: float, guess: Pose, before: Fit | None = None) -> Fit | None:
        """From a network's guess, or from the frame before for as long as that fits. None if the contour is no help."""
        if not view.pieces or len(view.points) < _FEWEST_POINTS:
            return None
        expectation = Expectation(guess, _EXPECTED_SHARE * float(lengths(guess.tip)), _EXPECTED_RADIANS)
        comparison, rough = Comparison(camera, view, pixel, expectation), self.linkage.rough
        starts = []
        if before:
            followed = comparison.settle(rough, before.pose, (*_ROUGHLY, *_FINELY))
            if followed.cost < _STILL_FOLLOWING * before.cost:
                fit = self._described(comparison, followed, [])
                # Its cost stays that of the last search, so that a slow drift is noticed too.
                return Fit(fit.pose, fit.iou, before.cost, fit.ambiguities)
            starts.append(followed.pose)
        return self._searched(comparison, [*starts, comparison.settle(rough, guess, _FROM_AFAR).pose], QUICK)

    def _searched(self, comparison: Comparison, starts: list[Pose], effort: Effort) -> Fit:
        camera, view, radius = comparison.camera, comparison.view, self.linkage.radius
        axes = axes_from_edges(camera, view, radius, comparison.pixel)
        if starts:
            own = Axis(starts[-1].tip, starts[-1].direction)
            axes = [own, *(axis for axis in axes if axis.direction @ own.direction > 0)]
        found = self._rough_round(comparison, axes, starts, effort)
        if not starts and (not found or found[0].cost > _GOOD_ENOUGH * comparison.pixel):
            others = self._rough_round(comparison, axes_from_width(camera, view, radius, comparison.pixel), [], effort)
            found = sorted(found + others, key=lambda one: one.cost)
        found = _round(comparison, self.linkage.rough, [one.pose for one in found[: effort.closer]], _CLOSER)
        poses = [found[0].pose, self._half_turned(found[0].pose), *(one.pose for one in found[1 : effort.fine])]
        found = _round(comparison, self.linkage, poses, _FINELY)
        return self._described(comparison, found[0], found[1:])

    def _half_turned(self, pose: Pose) -> Pose:
        """Most instruments look much the same like that, with the wrist bent the other way."""
        angles = np.where(self.linkage.freedoms == GRIPPER, pose.angles, -pose.angles).clip(*self.linkage.limits.T)
        return Pose(pose.camera_from_tip @ np.diag([-1.0, -1, 1, 1]), angles)

    def _rough_round(
        self, comparison: Comparison, axes: Sequence[Axis], starts: list[Pose], effort: Effort
    ) -> list[Settled]:
        tried = self._search.starts(comparison.camera, comparison.view, axes, effort.rough) if axes else []
        return _round(comparison, self.linkage.rough, starts + tried, _ROUGHLY)

    def _described(self, comparison: Comparison, best: Settled, others: Sequence[Settled]) -> Fit:
        rivals = rivals_of(best, others, self.linkage, comparison.pixel)
        iou = Target(comparison.view).iou(self.linkage.rough.silhouette(comparison.camera, best.pose).mask())
        found = ambiguities(best, rivals, iou, self.linkage.rough, comparison)
        return Fit(best.pose, iou, best.cost, found, [rival.pose for rival in rivals])


def _round(comparison: Comparison, linkage: Linkage, poses: Sequence[Pose], reaches: Sequence[float]) -> list[Settled]:
    return sorted((comparison.settle(linkage, pose, reaches) for pose in poses), key=lambda one: one.cost)
