"""The job that outlines a calibration's frames, with the projected CAD model as the prompt."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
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

_LEAST_IOU = 0.8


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
    """Rough outlines come as partial results. The model is then fitted to them, and prompts them again from there."""
    progress(0, "Getting ready to outline")
    with Project(folder) as project:
        stored = StoredCalibration(project)
        setup = stored.setup
        problem, footage = problem_in(stored, setup)
        take = [one.video for one in setup.recording].index(video)
        region, own = stored.recording(setup.recording[take]).region, footage[take]
    views = [View(take, frame, own.clock.time_of(frame), (), own.aperture) for frame in sorted(frames)]
    sam, encoded, found = Sam(weights, device), dict[int, Encoded](), dict[int, Pieces]()
    with own.video.open() as reader:
        example = next(iter(own.outlines.items()), None)
        recognise = example and _recogniser(Sight(reader.picture(example[0]), region), example[1], weights, device)
        for view, step in progress.part(0, 0.92, "Outlining").over(views):
            seen = encoded[view.frame] = Encoded(sam, Sight(reader.picture(view.frame), region))
            expected = _projected(problem, problem.start, view, seen.sight)
            alike = recognise(seen.sight) if recognise else None
            field = shapes.near(seen, expected, alike) if expected.any() else alike
            found[view.frame] = () if field is None else seen.sight.outline(field)
            step(1, partial=[_proposal(instrument, view.frame, found[view.frame], True)])
    outlined = [replace(view, pieces=found[view.frame]) for view in views if found[view.frame]]
    estimate = _fitted(replace(problem, views=sorted(problem.views + outlined, key=lambda view: view.take)))
    proposals = []
    for view, _ in progress.part(0.92, 1, "Comparing with the model").over(views):
        seen, sight = encoded[view.frame], encoded[view.frame].sight
        expected = _projected(problem, estimate or problem.start, view, sight)
        offers = [
            found[view.frame],
            *map(sight.outline, shapes.upon(seen, expected) if estimate and expected.any() else ()),
        ]
        overlaps = [shapes.iou(sight.mask_of(pieces), expected) for pieces in offers]
        proposals.append(_proposal(instrument, view.frame, offers[np.argmax(overlaps)], max(overlaps) >= _LEAST_IOU))
    return proposals


def _proposal(instrument: str, frame: int, pieces: Pieces, matches: bool) -> Proposal:
    return Proposal(instrument, frame, pieces, "projected", "" if pieces and matches else UNLIKE)


def _projected(problem: Problem, estimate: Estimate, view: View, sight: Sight) -> np.ndarray:
    pose = replace(problem, views=[view]).camera_from_tip(estimate)[0]
    return sight.mask_of(pieces_of(Silhouette(problem.mesh, problem.camera, pose).mask() & view.aperture.mask))


def _recogniser(sight: Sight, pieces: Pieces, weights: Path | None, device: str) -> Callable[[Sight], np.ndarray]:
    """Finds what looks like one outline, even where the mounts are too rough to say where that is."""
    tracker = Tracker(weights, device)
    tracker.advance(sight, {"": pieces})
    return lambda other: tracker.advance(other, {})[""].field


def _fitted(problem: Problem) -> Estimate | None:
    with suppress(UserError):  # such as too few contours, which solving will say
        check_before(problem)
        found = attempt(problem)
        return found.fit.estimate if np.isfinite(found.typical_error) else None
    return None
