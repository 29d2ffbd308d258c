"""Everything that a solver is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.clock import Clock
from .camera import Camera
from .instruments.mesh import Mesh
from .mounts import Mounts
from .tracking import Tracking
from .transforms import Transform
from .views import View


@dataclass(frozen=True, slots=True)
class TrackedVideo:
    name: str
    clock: Clock
    tracking: Tracking
    finds_offset: bool
    held_out: bool


@dataclass(frozen=True, slots=True, eq=False)
class Estimate:
    corrections: np.ndarray
    offsets: np.ndarray
    """Seconds, for each video."""


@dataclass(frozen=True, eq=False)
class Problem:
    camera: Camera
    mesh: Mesh
    nominal: Mounts
    videos: list[TrackedVideo]
    views: list[View]
    start: Estimate
    limits: np.ndarray
    """How far each correction may plausibly go."""
    is_locked: np.ndarray
    shared_error: float = 0.0
    """In pixels of a 640-wide picture: what the contours get wrong alike, which more of them do not average out."""

    @cached_property
    def takes(self) -> np.ndarray:
        return np.array([view.take for view in self.views], int)

    @cached_property
    def is_held_out(self) -> np.ndarray:
        return np.array([video.held_out for video in self.videos])[self.takes]

    @property
    def pixel(self) -> float:
        """The size of a pixel of a 640-wide picture in this one's, so that tolerances suit any resolution."""
        return max(self.camera.frame) / 640

    def is_tracked(self, offsets: np.ndarray) -> np.ndarray:
        return self._for_each_view(Tracking.covers, offsets[self.takes])

    def endoscope_from_instrument(self, offsets: np.ndarray) -> Transform:
        return self.markers_with(offsets[self.takes])

    def markers_with(self, offset_of_view: np.ndarray) -> Transform:
        return self._for_each_view(Tracking.endoscope_from_instrument, offset_of_view)

    def velocity(self, offsets: np.ndarray) -> np.ndarray:
        return self._for_each_view(Tracking.velocity, offsets[self.takes])

    def camera_from_tip(self, estimate: Estimate) -> Transform:
        return self.nominal.corrected(estimate.corrections).camera_from_tip(
            self.endoscope_from_instrument(estimate.offsets)
        )

    def _for_each_view(
        self, ask: Callable[[Tracking, np.ndarray], np.ndarray], offset_of_view: np.ndarray
    ) -> np.ndarray:
        """Views are in the order of their videos."""
        times = np.array([view.time for view in self.views]) + offset_of_view
        return np.concatenate(
            [ask(self.videos[take].tracking, times[self.takes == take]) for take in np.unique(self.takes)]
        )
