"""Solves a problem, checks the answer, and says how far to trust it."""

import time
from dataclasses import dataclass

import numpy as np

from ...core.jobs.progress import SILENT, Progress
from ..mounts import PARAMETERS, SHOWN_PER_UNIT
from ..objective import Target
from ..problem import Estimate, Problem
from ..result import FrameCheck, RecordingCheck, Result, SolverName, Status
from ..silhouette import Silhouette
from . import ternary
from .attempt import Attempt, attempt, errors_at
from .diagnosis import SUSPICIOUS_EXCESS, SUSPICIOUS_OVERREACH, check_after, check_before, outside_log
from .uncertainty import loose_directions, tip_uncertainty

_ENOUGH_CONTOURS = 10
_GOOD_MM = 0.3


@dataclass(frozen=True, slots=True)
class Step:
    """While a solver runs."""

    estimate: Estimate
    measure: str
    value: float


def solve(problem: Problem, solver: SolverName = "contour", progress: Progress = SILENT) -> Result:
    """`none` only checks the starting values.

    The contour solver always runs, since it is what the others are judged by.
    """
    check_before(problem)
    started, share = time.perf_counter(), 0.05 if solver == "ternary" else 0.8
    fitting, searching = progress.part(0, share, "Solving"), progress.part(share + 0.02, 1, "Searching")

    def report(done: float, estimate: Estimate, pixels: float) -> None:
        fitting(done, partial=Step(estimate, "distance in pixels", pixels) if solver == "contour" else None)

    found = attempt(problem, report)
    check_after(found, progress.part(share, share + 0.02, "Looking for the cause"))
    if solver == "contour":
        result = _assessed(found, solver, found.fit.estimate)
        return result.model_copy(update={"solve_seconds": time.perf_counter() - started})
    started, estimate = time.perf_counter(), problem.start
    if solver == "ternary":
        estimate = ternary.search(
            problem, lambda done, best, value: searching(done, partial=Step(best, "objective", value))
        )
    seconds = time.perf_counter() - started
    return _assessed(found, solver, estimate).model_copy(update={"solve_seconds": seconds})


def _assessed(found: Attempt, solver: SolverName, estimate: Estimate) -> Result:
    problem, is_own = found.problem, solver == "contour"
    is_tracked, poses = problem.is_tracked(estimate.offsets), problem.camera_from_tip(estimate)
    errors = found.errors if is_own else errors_at(problem, poses, is_tracked)
    nominal_poses = problem.camera_from_tip(Estimate(np.zeros(12), problem.start.offsets))
    frames, objectives = [], []
    for place, view in enumerate(problem.views):
        status: Status = (
            "held out" if problem.is_held_out[place] else "rejected" if is_own and found.fit.is_wrong[place] else "used"
        )
        if not is_tracked[place]:
            frames.append(FrameCheck(recording=view.take, frame=view.frame, status="untracked"))
            continue
        target = Target(view)
        before, after = (
            target.overlap(Silhouette(problem.mesh, problem.camera, own[place]).mask())
            for own in (nominal_poses, poses)
        )
        pixels, millimetres = (float(error) if np.isfinite(error) else None for error in errors[place])
        frames.append(
            FrameCheck(
                recording=view.take,
                frame=view.frame,
                status=status,
                iou_before=before.iou,
                iou_after=after.iou,
                error_px=pixels,
                error_mm=millimetres,
            )
        )
        objectives += [(before.objective, after.objective)] if status == "used" else []

    def numbers(status: Status, take: int | None = None) -> list[int]:
        return [one.frame for one in frames if one.status == status and take in (None, one.recording)]

    def typical_error(status: Status) -> float | None:
        chosen = [errors[place, 1] for place, one in enumerate(frames) if one.status == status]
        return min(float(np.median(chosen)), 1e3) if chosen else None

    mounts, loose = problem.nominal.corrected(estimate.corrections), loose_directions(problem, found.fit)
    objective_before, objective_after = np.mean(objectives or [(0, 0)], axis=0)
    result = Result(
        marker_from_tip=mounts.marker_from_tip.tolist(),
        marker_from_camera=mounts.marker_from_camera.tolist(),
        time_offset=estimate.offsets[0],
        rejected_frames=numbers("rejected"),
        untracked_frames=numbers("untracked"),
        tip_uncertainty_mm=tip_uncertainty(problem, found.fit, estimate),
        solver=solver,
        corrections=dict(zip(PARAMETERS, estimate.corrections * SHOWN_PER_UNIT, strict=True)),
        left_out_error_mm=typical_error("used") or 0.0,
        held_out_error_mm=typical_error("held out"),
        objective_before=objective_before,
        objective_after=objective_after,
        loose_directions=list(loose),
        record_next=list(dict.fromkeys(loose.values())),
        warnings=[],
        recordings=[
            RecordingCheck(
                name=video.name,
                time_offset=offset,
                held_out=video.held_out,
                rejected_frames=numbers("rejected", take),
                untracked_frames=numbers("untracked", take),
            )
            for take, (video, offset) in enumerate(zip(problem.videos, estimate.offsets, strict=True))
        ],
        frames=frames,
    )
    _add_cautions(result, found)
    return result


def _add_cautions(result: Result, found: Attempt) -> None:
    used = int(found.is_used.sum())
    is_outside, coverage = outside_log(found.problem, found.fit.estimate.offsets)
    if used < _ENOUGH_CONTOURS:
        result.warnings.append(
            f"Too few contours ({used}) to be sure of this, or to notice a wrong one. About 20 are needed."
        )
    if is_outside.any():
        result.warnings.append(coverage)
    if found.overreach > SUSPICIOUS_OVERREACH:
        result.warnings.append(
            f"A correction is {found.overreach:.1f} times the stated mount error. "
            "Check the nominal mounts and the intrinsics."
        )
    if found.fit.excess > SUSPICIOUS_EXCESS:
        result.warnings.append(
            f"The contours miss the model by {found.fit.excess:.0f} times what the tracker's noise explains. "
            "The intrinsics, the time "
            "offset or the CAD model may be off, or the instrument may bend, "
            "and then the tip is further off than stated."
        )
    if result.held_out_error_mm and result.held_out_error_mm > 3 * result.left_out_error_mm + _GOOD_MM:
        result.warnings.append(
            "The recording kept aside does not agree. A mount may have moved between the recordings."
        )
        result.tip_uncertainty_mm = max(result.tip_uncertainty_mm, result.held_out_error_mm)
    if result.solver == "contour" and result.tip_uncertainty_mm > _GOOD_MM:
        result.record_next.append("outline more of the suggested frames.")
