"""The two mounts, their twelve corrections, and the chain from the tip to the camera."""

from dataclasses import dataclass

import numpy as np

from .transforms import Transform, adjoint, cross_matrix, inverse, of_twist

PARAMETERS = tuple(
    f"{mount}_{axis}" for mount in ("instrument", "endoscope") for axis in ("x", "y", "z", "rx", "ry", "rz")
)
"""Shifts along and turns about each marker's own axes."""
SHOWN_PER_UNIT = np.tile(np.repeat([1.0, np.degrees(1)], 3), 2)
"""Inside they are millimetres and radians. People see millimetres and degrees."""


@dataclass(frozen=True, slots=True, eq=False)
class Mounts:
    marker_from_tip: Transform
    marker_from_camera: Transform

    def corrected(self, corrections: np.ndarray) -> "Mounts":
        return Mounts(
            of_twist(corrections[..., :6]) @ self.marker_from_tip,
            of_twist(corrections[..., 6:]) @ self.marker_from_camera,
        )

    def camera_from_tip(self, endoscope_from_instrument: Transform) -> Transform:
        return inverse(self.marker_from_camera) @ endoscope_from_instrument @ self.marker_from_tip

    def at_tip(self, twists: np.ndarray) -> np.ndarray:
        """Twists of the instrument's marker, as the same motions in the tip's frame."""
        return twists @ adjoint(inverse(self.marker_from_tip)).T

    def levers(self, endoscope_from_instrument: Transform) -> np.ndarray:
        """How a small twist of each marker moves the tip, as a twist in the tip's frame: 6×12 for each pose."""
        from_endoscope = -adjoint(inverse(endoscope_from_instrument @ self.marker_from_tip))
        return np.concatenate(
            [np.broadcast_to(adjoint(inverse(self.marker_from_tip)), from_endoscope.shape), from_endoscope], -1
        )


def sensitivity(nominal: Mounts, corrections: np.ndarray, endoscope_from_instrument: Transform) -> np.ndarray:
    """How the corrections move the tip. A correction's turn does not swing its own shift, which a lever's would."""
    levers = nominal.corrected(corrections).levers(endoscope_from_instrument)
    for first in (0, 6):
        levers[..., first + 3 : first + 6] += levers[..., first : first + 3] @ cross_matrix(
            corrections[..., first : first + 3]
        )
    return levers
