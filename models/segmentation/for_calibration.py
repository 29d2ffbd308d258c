"""The job that outlines a calibration's frames, with the projected CAD model as the prompt."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from ...calibration.in_project import problem_in
from ...calibration.problem import Estimate, Problem
from ...calibration.silhouette import Silhouette
from ...calibration.solving.attempt import attempt
from ...calibration.solving.diagnosis import check_before
from ...calibration.stored import StoredCalibration
from ...calibration.views import View
from ...core.contour_edits import Pieces
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.project import Project
from ...core.proposals import UNLIKE, Proposal
from ...core.raster import pieces_of
from ..devices import memory_explained
from . import shapes
from .sam import Encoded, Sam
from .sight import Sight
from .tracker import Tracker

_LEAST_IOU, _CLOSE_IOU = 0.8, 0.9
_LEAST_LIKENESS, _SURE_LIKENESS = 0.45, 0.7


@memory_explained()
def outline_for_calibration(
    folder: Path,
    video: str,
    instrument: str,
    frames: Sequence[int],
    weights: Path | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> list[Proposal]:
    """One outline teaches the instrument's look, by which it is found in every frame. Those are the partial results.

    The model is fitted to them, and where it then lies elsewhere than the outline, it prompts that frame again.
    """
    progress(0, "Getting ready to outline")
    with Project(folder) as project:
        stored = StoredCalibration(project)
        setup = stored.setup
        problem, footage = problem_in(stored, setup)
        take = [one.video for one in setup.recording].index(video)
        region, own = stored.recording(setup.recording[take]).region, footage[take]
    views = [View(take, frame, own.clock.time_of(frame), (), own.aperture) for frame in sorted(frames)]
    with own.video.open() as reader:
        sights = {frame: Sight(reader.picture(frame), region) for frame in sorted([*frames, *islice(own.outlines, 1)])}
    sam, tracker = cache(lambda: Sam(weights, device)), Tracker(weights, device)
    encoded = cache(lambda frame: Encoded(sam(), sights[frame]))
    frame, example = next(iter(own.outlines.items()), None) or _first_outline(
        problem, views, encoded, progress.part(0, 0, "Looking for the instrument")
    )
    tracker.advance(sights[frame], {instrument: example})
    found = []
    for view, step in progress.part(0, 0.9, "Outlining").over(views):
        sight = sights[view.frame]
        found.append(replace(view, pieces=sight.outline(tracker.advance(sight, {})[instrument].field)))
        step(1, partial=[_proposal(instrument, found[-1], matches=False)])
    outlined = sorted([*problem.views, *(view for view in found if view.pieces)], key=lambda view: view.take)
    estimate = _fitted(replace(problem, views=outlined))
    if estimate is None:
        return [_proposal(instrument, view, matches=False) for view in found]
    proposals = []
    for view, step in progress.part(0.9, 1, "Comparing with the model").over(found):
        sight = sights[view.frame]
        expected = _projected(problem, estimate, view, sight)
        offers = [tuple(view.pieces)]
        if expected.any() and shapes.iou(sight.mask_of(offers[0]), expected) < _CLOSE_IOU:
            offers += map(sight.outline, shapes.upon(encoded(view.frame), expected))
        overlap, pieces = max(((shapes.iou(sight.mask_of(one), expected), one) for one in offers), key=itemgetter(0))
        proposals.append(_proposal(instrument, replace(view, pieces=pieces), overlap >= _LEAST_IOU))
        step(1, partial=proposals[-1:])
    return proposals


def _first_outline(
    problem: Problem, views: Sequence[View], encoded: Callable[[int], Encoded], progress: Progress
) -> tuple[int, Pieces]:
    """In a frame where something near the projected model has its shape."""
    best, found = _LEAST_LIKENESS, None
    for view, _ in progress.over(views):
        seen = encoded(view.frame)
        if (expected := _projected(problem, problem.start, view, seen.sight)).any():
            likeness, field = shapes.near(seen, expected)
            if likeness > best:
                best, found = likeness, (view.frame, seen.sight.outline(field))
        if best >= _SURE_LIKENESS:
            break
    if found is None:
        raise UserError(
            "Nothing near the projected model looks like it. Outline the instrument in one frame, with Shift+A and a "
            "click, and try again."
        )
    return found


def _proposal(instrument: str, view: View, matches: bool) -> Proposal:
    return Proposal(instrument, view.frame, tuple(view.pieces), "projected", "" if matches else UNLIKE)


def _projected(problem: Problem, estimate: Estimate, view: View, sight: Sight) -> np.ndarray:
    pose = replace(problem, views=[view]).camera_from_tip(estimate)[0]
    return sight.mask_of(pieces_of(Silhouette(problem.mesh, problem.camera, pose).mask() & view.aperture.mask))


def _fitted(problem: Problem) -> Estimate | None:
    with suppress(UserError):  # such as too few contours, which solving will say
        check_before(problem)
        found = attempt(problem)
        return found.fit.estimate if np.isfinite(found.typical_error) else None
    return None
