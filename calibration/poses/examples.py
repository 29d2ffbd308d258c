"""A picture with what is known to be in it. Training and scoring take these, wherever they come from."""

from dataclasses import dataclass

import numpy as np

from ..camera import Camera
from ..instruments.linkage import Pose
from ..views import Aperture


@dataclass(frozen=True, slots=True, eq=False)
class Truth:
    mask: np.ndarray
    """At each pixel's centre, the instrument's number from 1, or 0."""
    poses: list[Pose | None]
    """For each instrument. One that is only outlined has none."""
    camera: Camera
    aperture: Aperture

    def box(self, instrument: int) -> np.ndarray:
        """Counting from 0. Nothing wide if none of it shows."""
        return box_around(self.mask == instrument + 1)


@dataclass(frozen=True, slots=True, eq=False)
class Example(Truth):
    picture: np.ndarray
    """RGB bytes."""
    coverage: np.ndarray
    """How much of each pixel any instrument covers, up to 255."""


def box_around(mask: np.ndarray) -> np.ndarray:
    """Left, top, right and bottom, along the outer edges of its pixels."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]) - 0.5 if len(rows) else np.zeros(4)


def box_overlaps(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The IoU of every pair."""
    some, others = some.reshape(-1, 1, 4), others.reshape(1, -1, 4)
    shared = (np.minimum(some[..., 2:], others[..., 2:]) - np.maximum(some[..., :2], others[..., :2])).clip(0).prod(-1)
    both = (some[..., 2:] - some[..., :2]).prod(-1) + (others[..., 2:] - others[..., :2]).prod(-1)
    return shared / np.maximum(both - shared, 1e-9)
