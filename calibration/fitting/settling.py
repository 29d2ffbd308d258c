"""The contour solver for one frame, with the joints set free: Gauss-Newton from a pose that is roughly right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..camera import Camera
from ..instruments.linkage import ALONG, Linkage, Pose
from ..solving.matching import INDEPENDENT_POINTS, Matches, match
from ..transforms import adjoint, inverse, of_twist, twist_of
from ..views import View

_STEP_RADII = 2.0
_STEP_RADIANS = 0.5
_COST_PIXELS = 3.0


@dataclass(frozen=True, slots=True, eq=False)
class Settled:
    pose: Pose
    cost: float
    """About the mean distance between contour and model, in pixels, with large ones counting less."""
    information: np.ndarray
    """What the contour alone says of the tip's twist and the angles."""


@dataclass(frozen=True, slots=True, eq=False)
class Expectation:
    """Where else the shaft is thought to be, for what the contour leaves open."""

    pose: Pose
    millimetres: float
    radians: float


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    camera: Camera
    view: View
    pixel: float
    """How precise the contour is, in its own pixels."""
    expectation: Expectation | None = None

    def settle(self, linkage: Linkage, pose: Pose, reaches: Sequence[float]) -> Settled:
        """One step for each reach. The cost is that before the last."""
        count = 6 + len(pose.angles)
        # These keep a step short where the contour says little.
        damping = np.diag(np.where(np.arange(count) < 3, _STEP_RADII * linkage.radius, _STEP_RADIANS) ** -2.0)
        cost, information = np.inf, np.zeros((count, count))
        for reach in np.array(reaches) * self.pixel:
            matches = self.matches(linkage, pose, reach)
            if matches is None:
                return Settled(pose, np.inf, information)
            slopes, weights = _slopes(linkage, pose, matches), matches.weights(reach)
            spread = max(np.average(matches.gaps**2, weights=weights), (0.4 * self.pixel) ** 2)
            weighted = slopes.T * weights * INDEPENDENT_POINTS / spread
            information, scale = weighted @ slopes, _COST_PIXELS * self.pixel
            cost = float(matches.shares @ (scale * np.log1p(matches.distances / scale)))
            stiffness, pull = self._expected(pose)
            step = np.linalg.solve(information + np.diag(stiffness) + damping, weighted @ matches.gaps + pull)
            angles = (pose.angles + step[6:]).clip(*linkage.limits.T)
            pose = Pose(pose.camera_from_tip @ of_twist(step[:6]), angles)
        return Settled(pose, cost, information)

    def matches(self, linkage: Linkage, pose: Pose, reach: float) -> Matches | None:
        return match(linkage.parts, self.camera, linkage.camera_from_parts(pose), self.view, reach)

    def _expected(self, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        stiffness, pull = np.zeros((2, 6 + len(pose.angles)))
        if expected := self.expectation:
            stiffness[:3], stiffness[3:5] = expected.millimetres**-2, expected.radians**-2
            tip_from_expected = inverse(pose.camera_from_tip) @ expected.pose.camera_from_tip
            pull[:3], pull[3:6] = twist_of(tip_from_expected)[:3], np.cross(ALONG, tip_from_expected[:3, 2])
        return stiffness, stiffness * pull


def _slopes(linkage: Linkage, pose: Pose, matches: Matches) -> np.ndarray:
    """How the tip's twist and each freedom move the model along its normals."""
    carriers = pose.camera_from_tip @ linkage.bodies(pose.angles)[linkage.parent_of_joint]
    screws = (adjoint(carriers) @ linkage.screws[..., None])[..., 0]
    of_joints = np.hstack([matches.pushes, np.cross(matches.points, matches.pushes)]) @ screws.T
    of_freedoms = (of_joints * linkage.moves_part[matches.parts]) @ linkage.joints_from_freedoms
    return np.hstack([matches.slopes(pose.camera_from_tip, ALONG), of_freedoms])
