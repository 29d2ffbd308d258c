"""Names the likely cause when a calibration cannot be right.

Each suspect is tried, and convicted only if it then fits.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.errors import UserError
from ...core.jobs.progress import Progress
from ...core.words import counted
from ..instruments.mesh import Mesh
from ..mounts import Mounts
from ..problem import Problem
from ..tracking import Tracking
from ..transforms import Transform, inverse, reordered, scaled, twist_of
from .attempt import Attempt, attempt
from .coarse import GOOD_MISS, fit_coarsely

FEWEST_CONTOURS = 3
_SUSPICIOUS_MM = 0.4
_HOPELESS_MM = 3.0
_LEAST_LAG_SECONDS = 0.01
"""A smaller error in the time offset is no reason to refuse a calibration."""
SUSPICIOUS_OVERREACH = 2.5
SUSPICIOUS_EXCESS = 3.0
_HOPELESS_OVERREACH = 10.0
_LEAST_SHIFT_MM, _LEAST_TURN_DEGREES = 1.5, 3.0
_MOST_TRIALS = 5


def check_before(problem: Problem) -> None:
    count = int((~problem.is_held_out).sum()) if problem.views else 0
    if count < FEWEST_CONTOURS:
        raise UserError(
            f"There are too few contours: {count}. Outline about 20 frames, and at least {FEWEST_CONTOURS}."
        )


def outside_log(problem: Problem, offsets: np.ndarray) -> tuple[np.ndarray, str]:
    """Which views lie beyond their log's ends, and that in words."""
    spans = np.array([video.tracking.span for video in problem.videos]) - offsets[:, None]
    times = np.array([view.time for view in problem.views])
    is_outside = (times < spans[problem.takes, 0] - 1e-4) | (times > spans[problem.takes, 1] + 1e-4)
    take = problem.takes[is_outside.argmax()]
    video = problem.videos[take]
    return is_outside, (
        "The tracker's log does not cover the video: "
        f"it runs from {spans[take, 0]:.1f} to {spans[take, 1]:.1f} s of {video.name}, "
        f"which lasts {video.clock.duration:.1f} s, and misses {counted(int(is_outside.sum()), 'contour')}. "
        "Check that they are one recording, and the time offset."
    )


def check_after(found: Attempt, progress: Progress) -> None:
    problem, fit = found.problem, found.fit
    is_outside, coverage = outside_log(problem, fit.estimate.offsets)
    usable = fit.is_tracked & ~problem.is_held_out
    if is_outside[~problem.is_held_out].mean() > 0.6:
        raise UserError(coverage)
    if usable.sum() < FEWEST_CONTOURS:
        raise UserError(
            f"There are too few contours on tracked frames: {usable.sum()}. "
            "The tracker had lost a marker in the others."
        )
    if found.typical_error > _SUSPICIOUS_MM or found.overreach > SUSPICIOUS_OVERREACH or fit.excess > SUSPICIOUS_EXCESS:
        _try_suspects(found, progress)
    _check_motion(problem.camera_from_tip(fit.estimate)[usable])
    if (
        found.typical_error > _HOPELESS_MM
        or found.overreach > _HOPELESS_OVERREACH
        or found.is_used.sum() < FEWEST_CONTOURS
    ):
        few = "too few contours, " if usable.sum() < 3 * FEWEST_CONTOURS else ""
        raise UserError(
            f"The model cannot be made to sit on the contours, so there is no calibration. Likely causes: {few}"
            "a nominal mount further off than the stated mount error, "
            "the model of another instrument, "
            "intrinsics for another lens or crop, or a log or contours from another recording."
            + (f" {coverage}" if is_outside.any() else "")
        )


def _check_motion(camera_from_tip: Transform) -> None:
    twists = twist_of(inverse(camera_from_tip[0]) @ camera_from_tip)
    shift, turn = (float(np.sqrt(part.var(axis=0).sum())) for part in (twists[:, :3], np.degrees(twists[:, 3:])))
    if shift < _LEAST_SHIFT_MM and turn < _LEAST_TURN_DEGREES:
        raise UserError(
            f"The instrument hardly moved between the outlined frames (about {shift:.1f} mm and {turn:.1f}°), "
            "so the two mounts "
            "cannot be told apart. Record it near and far, from several sides, and rolled about its shaft."
        )


def _try_suspects(found: Attempt, progress: Progress) -> None:
    suspects = list(_suspects(found.problem))
    misses = [fit_coarsely(problem).miss for (_, problem), _ in progress.part(0, 0.5).over(suspects)]
    likely = [place for place in np.argsort(misses)[:_MOST_TRIALS] if misses[place] < 2 * GOOD_MISS]
    trials = [(attempt(suspects[place][1]), suspects[place][0]) for place, _ in progress.part(0.5, 1).over(likely)]
    for trial, cause in sorted(trials, key=lambda pair: pair[0].typical_error):
        gains = (
            found.typical_error / 2 > trial.typical_error,
            found.overreach / 2 > trial.overreach,
            found.fit.excess / 2.5 > trial.fit.excess,
        )
        lag = np.abs(trial.fit.estimate.offsets - found.fit.estimate.offsets).max()
        is_trifling = "{offset" in cause and lag < _LEAST_LAG_SECONDS
        is_better = trial.typical_error < found.typical_error and any(gains) and not is_trifling
        if is_better and trial.typical_error < _HOPELESS_MM / 2 and trial.overreach < _HOPELESS_OVERREACH:
            cause = cause.format(offset=trial.fit.estimate.offsets[0])
            raise UserError(
                f"There is no calibration. Likely cause: {cause} With that mended, "
                f"the contours fit to {trial.typical_error:.2f} mm."
            )


def _suspects(problem: Problem) -> Iterator[tuple[str, Problem]]:
    tip, lens = problem.nominal.marker_from_tip, problem.nominal.marker_from_camera

    def with_tracking(change: Callable[[Tracking], Tracking]) -> Problem:
        return replace(problem, videos=[replace(video, tracking=change(video.tracking)) for video in problem.videos])

    def with_poses(change: Callable[[Transform], Transform]) -> Problem:
        return with_tracking(lambda old: Tracking(old.instrument.read_as(change), old.endoscope.read_as(change)))

    yield (
        "the tools are swapped. Exchange the instrument's and the endoscope's.",
        with_tracking(lambda old: Tracking(old.endoscope, old.instrument)),
    )
    yield "the log's transforms are inverted. Mend it, or for a table set tracker_direction.", with_poses(inverse)
    yield (
        "the log is in metres, not millimetres. Mend it, or for a table set tracker_units.",
        with_poses(lambda poses: scaled(poses, 1000)),
    )
    yield (
        "the log is in millimetres, not metres. Mend it, or for a table set tracker_units.",
        with_poses(lambda poses: scaled(poses, 0.001)),
    )
    for turn in (1, -1):
        yield (
            "the log's quaternions are in the other order. Mend it, or for a table set tracker_quaternion.",
            with_poses(partial(reordered, turn=turn)),
        )
    for fault, change in (
        ("inverted: the shift must be given in the marker's frame", inverse),
        ("in metres, not millimetres", lambda one: scaled(one, 1000)),
    ):
        yield f"marker_from_tip is {fault}.", replace(problem, nominal=Mounts(change(tip), lens))
        yield f"marker_from_camera is {fault}.", replace(problem, nominal=Mounts(tip, change(lens)))
        yield (
            f"marker_from_tip and marker_from_camera are both {fault}.",
            replace(problem, nominal=Mounts(change(tip), change(lens))),
        )
    yield "marker_from_tip and marker_from_camera are swapped.", replace(problem, nominal=Mounts(lens, tip))
    if not all(video.finds_offset for video in problem.videos):
        cause = 'the time offset is about {offset:z.2f} s. Set time_offset to "auto".'
        yield cause, replace(problem, videos=[replace(video, finds_offset=True) for video in problem.videos])
    camera = problem.camera
    factor = camera.frame[1] / (2 * camera.matrix[1, 2])
    if abs(np.log(factor)) > 0.2:
        for likely in sorted(
            (1 / 4, 1 / 3, 4 / 9, 1 / 2, 2 / 3, 3 / 4, 4 / 3, 3 / 2, 2, 9 / 4, 3, 4),
            key=lambda one: abs(np.log(one / factor)),
        )[:2]:
            yield (
                f"the intrinsics are for another resolution, about {1 / likely:.3g} times this video's.",
                replace(problem, camera=camera.resized(likely, camera.frame)),
            )
    for factor in (0.8, 0.9, 1.12, 1.25):
        zoomed = replace(camera, matrix=camera.matrix @ np.diag([factor, factor, 1]))
        yield (
            f"the intrinsics are for another zoom: the focal length is nearer {zoomed.focal_length:.0f}.",
            replace(problem, camera=zoomed),
        )
    for units, factor in (("inches", 25.4), ("centimetres", 10.0)):
        if problem.mesh.size.max() * factor < 1000:
            yield (
                f"the instrument's model is in {units}. Change its units.",
                replace(problem, mesh=Mesh(problem.mesh.vertices * factor, problem.mesh.faces)),
            )
