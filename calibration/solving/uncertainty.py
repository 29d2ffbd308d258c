"""What the fit's covariance means at the tip, and which directions it leaves loose."""

import numpy as np

from ..mounts import sensitivity
from ..problem import Estimate, Problem
from ..transforms import adjoint, inverse, lengths
from .fine import FineFit

_MOMENTS = 200
_LOOSE_SHARE = 0.6
_LOOSE_MM = 0.5
_MORE_SIDES = "bring the instrument in from several sides, and roll it about its shaft."
_MORE_DEPTHS = "move the tip near to the lens and far from it, and out to the picture's edges."


def tip_uncertainty(problem: Problem, fit: FineFit, estimate: Estimate) -> float:
    """The root-mean-square error expected over the recordings.

    An estimate other than the fit's adds its distance from it.
    """
    fitted, other = problem.nominal.corrected(fit.estimate.corrections), problem.nominal.corrected(estimate.corrections)
    squares = []
    for take, video in enumerate(problem.videos):
        outlined = [view.time for view in problem.views if view.take == take]
        times = np.append(np.linspace(0, video.clock.duration, _MOMENTS), outlined) + fit.estimate.offsets[take]
        times = times[video.tracking.covers(times)]
        if not len(times):
            continue
        markers = video.tracking.endoscope_from_instrument(times)
        effects = np.zeros((len(times), 3, len(fit.covariance)))
        effects[..., :12] = sensitivity(problem.nominal, fit.estimate.corrections, markers)[:, :3]
        if outlined:
            effects[..., 12 + take] = fitted.at_tip(video.tracking.velocity(times))[:, :3]
        tips = fitted.camera_from_tip(markers)[:, :3, 3]
        apart = lengths(tips - other.camera_from_tip(markers)[:, :3, 3])
        shared = problem.shared_error * problem.pixel * lengths(tips) / problem.camera.focal_length
        squares.append(np.einsum("nij,jk,nik->n", effects, fit.covariance, effects) + apart**2 + shared**2)
    return float(np.sqrt(np.concatenate(squares).mean()))


def loose_directions(problem: Problem, fit: FineFit) -> dict[str, str]:
    """Each direction in which the mounts are known little better than before, with the motion that would fix it."""
    mounts, loose = problem.nominal.corrected(fit.estimate.corrections), {}
    parts = (
        ("the tip", "its shaft", mounts.marker_from_tip, problem.mesh.shaft_direction, np.s_[:6], _MORE_SIDES),
        ("the lens", "its axis", mounts.marker_from_camera, np.array([0.0, 0, 1]), np.s_[6:12], _MORE_DEPTHS),
    )
    for part, line, marker_from_part, axis, own, advice in parts:
        lever, along = adjoint(inverse(marker_from_part)), np.outer(axis, axis)
        after = lever @ fit.covariance[own, own] @ lever.T
        before = lever @ np.diag(fit.prior_deviations[own] ** 2) @ lever.T
        directions = {
            f"{part}'s position along {line}": (np.s_[:3], along),
            f"{part}'s position across {line}": (np.s_[:3], np.eye(3) - along),
            f"{part}'s roll about {line}": (np.s_[3:], along),
            f"{part}'s tilt": (np.s_[3:], np.eye(3) - along),
        }
        for name, (kind, onto) in directions.items():
            left, had = (
                np.sqrt(np.linalg.eigvalsh(onto @ one[kind, kind] @ onto)[-1].clip(0)) for one in (after, before)
            )
            if left > _LOOSE_SHARE * had or (kind == np.s_[:3] and left > _LOOSE_MM):
                loose[name] = advice
    if (roll := "the tip's roll about its shaft") in loose:
        loose[roll] = (
            "nothing shows the roll of a round instrument; with jaws or a bend, keep them in view and roll it."
        )
    return loose
