"""Where a tracker and its calibration put the instrument, frame by frame."""

from dataclasses import dataclass

import numpy as np

from ...core.clock import Clock
from ..camera import Camera
from ..instruments.linkage import Linkage, Pose
from ..mounts import Mounts
from ..tracking import Tracking
from ..views import Aperture
from .examples import Truth


@dataclass(frozen=True, slots=True, eq=False)
class TrackerTruth:
    clock: Clock
    aperture: Aperture
    camera: Camera
    linkage: Linkage
    tracking: Tracking
    mounts: Mounts
    offset: float
    is_withheld: np.ndarray

    def poses(self, frames: np.ndarray) -> Pose:
        """A stack. It means nothing for frames that are not usable."""
        markers = self.tracking.endoscope_from_instrument(self.clock.edges[frames] + self.offset)
        angles = np.tile(self.linkage.set_angles, (len(frames), 1))
        return Pose(self.mounts.camera_from_tip(markers) @ self.linkage.mounted_from_tip, angles)

    def usable(self, frames: np.ndarray) -> np.ndarray:
        """Those in which both markers were seen, the tip is in the picture, and the endoscope is in the body."""
        frames = frames[self.tracking.covers(self.clock.edges[frames] + self.offset) & ~self.is_withheld[frames]]
        if not len(frames):
            return frames
        tips = self.poses(frames).tip
        return frames[self.camera.faces(tips) & self.aperture.holds(self.camera.project(tips))]

    def at(self, frame: int) -> Truth:
        pose = Pose(self.poses(np.array([frame])).camera_from_tip[0], self.linkage.set_angles)
        mask = self.linkage.silhouette(self.camera, pose).mask() & self.aperture.mask
        return Truth(mask.view(np.uint8), [pose], self.camera, self.aperture)
