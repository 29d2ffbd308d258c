"""The tip's place on its marker, from swinging the instrument about the tip."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.errors import UserError
from ..core.jobs.progress import SILENT, Progress
from .trackers import read_log
from .trackers.log import Conventions
from .transforms import Transform

_FEWEST_POSES = 6
_LEAST_SWING = 0.02
_LONGEST_MM = 1500
_WORST_SHARE = 0.025


@dataclass(frozen=True, slots=True)
class Pivot:
    tip: list[float]
    """In the marker's frame."""
    residual: float
    """The root mean square over coordinates, in millimetres."""
    pivot: list[float]
    samples: int


def pivot_in(paths: Sequence[Path], tool: str | None, conventions: Conventions, progress: Progress = SILENT) -> Pivot:
    return calibrate_pivot(read_log(paths, conventions).tool(tool).world_from_marker)


def calibrate_pivot(world_from_marker: Transform) -> Pivot:
    """Lost samples are passed over."""
    poses = world_from_marker[np.isfinite(world_from_marker[:, 0, 0])]
    if len(poses) < _FEWEST_POSES:
        raise UserError(f"There are too few poses: {len(poses)}. Swing the instrument about its tip for some seconds.")
    rotations, places = poses[:, :3, :3], poses[:, :3, 3]
    swings = (rotations - rotations.mean(axis=0)).reshape(-1, 3)
    tip, _, _, strengths = np.linalg.lstsq(swings, (places.mean(axis=0) - places).ravel())
    if strengths[-1] / np.sqrt(len(poses)) < _LEAST_SWING:
        raise UserError(
            "The instrument hardly moved, or turned about one axis only. Swing it in a wide cone about its tip."
        )
    tips = rotations @ tip + places
    residual = float((tips - tips.mean(axis=0)).std())
    if np.abs(places).max() < 10:
        raise UserError(
            "The marker is within 10 mm of the tracker throughout, so the log is probably in metres. Change its units."
        )
    if residual > max(_WORST_SHARE * float(np.linalg.norm(tip)), 3):
        raise UserError(
            f"The tip did not stay in one place: it strays by {residual:.1f} mm. It slipped, "
            "or the quaternions are in the other order."
        )
    if np.linalg.norm(tip) > max(float(np.linalg.norm(tips.mean(axis=0))), 700):
        raise UserError(
            f"The tip comes out {np.linalg.norm(tip):.0f} mm from its marker, "
            "so the transforms are probably inverted. Change their direction."
        )
    if np.linalg.norm(tip) > _LONGEST_MM:
        raise UserError(
            f"The tip comes out {np.linalg.norm(tip) / 1000:.1f} m from its marker, "
            "so the log's units are probably wrong."
        )
    return Pivot(tip.tolist(), residual, tips.mean(axis=0).tolist(), len(poses))
