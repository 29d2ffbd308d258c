"""An instrument whose joints move. The window unpickles it, so nothing here may import trimesh.

All is in the tip's frame: z runs along the shaft's axis towards the jaws, and the origin lies on that axis.
"""

import io
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ..camera import Camera
from ..silhouette import Silhouette
from ..transforms import Transform, assembled, cross_matrix
from .mesh import Mesh
from .thinning import thinned

GRIPPER = "gripper"
"""The freedom that is the angle between the jaws."""
ALONG = np.array([0.0, 0, 1])
_ROUGH_FACES = 3000
_EVERYWHERE_MM = 1e4
_ALIKE_MM = 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    camera_from_tip: Transform
    angles: np.ndarray
    """One for each of the linkage's freedoms: radians, or millimetres for one that slides."""

    @property
    def tip(self) -> np.ndarray:
        return self.camera_from_tip[..., :3, 3]

    @property
    def direction(self) -> np.ndarray:
        """Of the centre line, towards the jaws."""
        return self.camera_from_tip[..., :3, 2]


@dataclass(frozen=True, eq=False)
class Linkage:
    """Joint n moves body n + 1, and body 0 is the shaft. A freedom drives one joint or several, such as both jaws."""

    parts: tuple[Mesh, ...]
    body_of_part: np.ndarray
    parent_of_joint: np.ndarray
    screws: np.ndarray
    """Each joint's motion at rest, as a twist."""
    joints_from_freedoms: np.ndarray
    freedoms: np.ndarray
    """Their names."""
    limits: np.ndarray
    file_joints: np.ndarray
    """The names of the joints that the instrument's file lets one set."""
    file_joints_from_freedoms: np.ndarray
    tip_from_root: Transform
    mounted_from_tip: Transform
    """From this frame to the one that a calibration's marker_from_tip refers to."""
    set_angles: np.ndarray
    """As a calibration has them."""
    radius: float
    """Of the shaft."""

    def bodies(self, angles: np.ndarray) -> Transform:
        """tip_from_body for each, as they stand for one set of angles or a stack."""
        values = (angles @ self.joints_from_freedoms.T)[..., None, None]
        turn, shift = cross_matrix(self.screws[:, 3:]), self.screws[:, :3, None]
        square, sine, versine = turn @ turn, np.sin(values), 1 - np.cos(values)
        travel = (np.eye(3) * values + versine * turn + (values - sine) * square) @ shift
        motions = assembled(np.eye(3) + sine * turn + versine * square, travel[..., 0])
        bodies = [np.broadcast_to(np.eye(4), (*angles.shape[:-1], 4, 4))]
        for joint, parent in enumerate(self.parent_of_joint):
            bodies.append(bodies[parent] @ motions[..., joint, :, :])
        return np.stack(bodies, -3)

    def camera_from_parts(self, pose: Pose) -> Transform:
        return pose.camera_from_tip @ self.bodies(pose.angles)[self.body_of_part]

    def silhouette(self, camera: Camera, pose: Pose) -> Silhouette:
        return Silhouette(self.parts, camera, self.camera_from_parts(pose))

    def joints_at(self, angles: np.ndarray) -> dict[str, float]:
        """In the file's own names and units."""
        return dict(zip(self.file_joints.tolist(), (self.file_joints_from_freedoms @ angles).tolist(), strict=True))

    def gripper_at(self, angles: np.ndarray) -> float | None:
        return dict(zip(self.freedoms.tolist(), angles.tolist(), strict=True)).get(GRIPPER)

    def is_like(self, other: "Linkage") -> bool:
        """Whether both are the same instrument, perhaps with other triangles."""
        if not np.array_equal(self.freedoms, other.freedoms) or self.screws.shape != other.screws.shape:
            return False
        ours, theirs = (
            [one.radius, *one.screws.ravel(), max(part.vertices[:, 2].max() for part in one.parts)]
            for one in (self, other)
        )
        return np.allclose(ours, theirs, atol=_ALIKE_MM)

    @cached_property
    def moves_part(self) -> np.ndarray:
        """For each part and joint, whether the joint carries it."""
        moves = np.eye(len(self.screws) + 1, len(self.screws), -1, bool)
        for joint, parent in enumerate(self.parent_of_joint):
            moves[joint + 1] |= moves[parent]
        return moves[self.body_of_part]

    @cached_property
    def rough(self) -> "Linkage":
        """With few faces, for searching and for drawing."""
        parts = tuple(thinned(part, _ROUGH_FACES // len(self.parts), _EVERYWHERE_MM) for part in self.parts)
        return Linkage(parts, **self._arrays())

    def to_bytes(self) -> bytes:
        meshes = {
            f"{kind}{place}": getattr(part, kind)
            for place, part in enumerate(self.parts)
            for kind in ("vertices", "faces")
        }
        content = io.BytesIO()
        np.savez_compressed(content, **self._arrays(), **meshes)
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Linkage":
        with np.load(io.BytesIO(content)) as stored:
            values = {one.name: stored[one.name][()] for one in fields(cls)[1:]}
            places = range(len(stored["body_of_part"]))
            return cls(tuple(Mesh(stored[f"vertices{place}"], stored[f"faces{place}"]) for place in places), **values)

    def _arrays(self) -> dict:
        return {one.name: getattr(self, one.name) for one in fields(self)[1:]}
