"""An instrument that a network has found in a picture, and what later steps made of it."""

from dataclasses import dataclass

import numpy as np

from ..fitting.fitter import Fit
from ..instruments.linkage import Pose

STAGES = ("network", "refined", "smoothed")


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    confidence: float
    box: np.ndarray
    pose: Pose
    fit: Fit | None = None
    smoothed: Pose | None = None
    instrument: int = 0
    """The same from frame to frame, counting from 1. Nothing for a doubtful one."""

    def after(self, stage: str) -> Pose:
        """A step that was left out changes nothing."""
        refined = self.fit.pose if self.fit else self.pose
        return (self.pose, refined, self.smoothed or refined)[STAGES.index(stage)]
