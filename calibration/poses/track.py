"""The poses found in one video: a row for each instrument in each frame. The window reads it without torch."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.transform import Rotation

from ...core.arrays import opened_arrays, save_arrays
from ...core.clock import Clock
from ...core.formats.table import write_table
from ..camera import Camera
from ..instruments.linkage import GRIPPER, Linkage, Pose
from .smoothing import each_smoothed

if TYPE_CHECKING:
    from .detections import Detection

_STAYS_FOR_SECONDS = 1.0
_ARRAYS = ("looked_at", "frames", "instruments", "confidences", "camera_from_tip", "angles", "ious", "ambiguities")


@dataclass(frozen=True, slots=True, eq=False)
class PoseTrack:
    linkage: Linkage
    camera: Camera
    looked_at: np.ndarray
    """Frames, also those with no instrument."""
    frames: np.ndarray
    instruments: np.ndarray
    confidences: np.ndarray
    camera_from_tip: np.ndarray
    angles: np.ndarray
    ious: np.ndarray
    """With the network's mask. Not a number where the pose is the network's own."""
    ambiguities: np.ndarray
    model: str = ""
    """The id of the one that found them."""

    @classmethod
    def of(cls, linkage: Linkage, camera: Camera, found: "Sequence[tuple[int, Sequence[Detection]]]") -> "PoseTrack":
        rows = [
            (frame, one)
            for frame, own in found
            for one in sorted(own, key=lambda one: one.instrument)
            if one.instrument
        ]
        poses = [one.after("smoothed") for _, one in rows]
        return cls(
            linkage.rough,
            camera,
            np.array([frame for frame, _ in found], int),
            np.array([frame for frame, _ in rows], int),
            np.array([one.instrument for _, one in rows], int),
            np.array([one.confidence for _, one in rows]),
            np.reshape([pose.camera_from_tip for pose in poses], (len(rows), 4, 4)),
            np.reshape([pose.angles for pose in poses], (len(rows), len(linkage.freedoms))),
            np.array([one.fit.iou if one.fit else np.nan for _, one in rows]),
            np.array(["; ".join(one.fit.ambiguities) if one.fit else "" for _, one in rows], str),
        )

    @classmethod
    def joined(cls, pieces: "Sequence[PoseTrack]") -> "PoseTrack":
        columns: dict[str, Any] = {name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in _ARRAYS}
        return replace(pieces[0], **columns)

    def smoothed(self, clock: Clock, seconds: float) -> "PoseTrack":
        poses = each_smoothed(clock.edges[self.frames], self.instruments, self.pose(slice(None)), seconds)
        return replace(self, camera_from_tip=poses.camera_from_tip, angles=poses.angles)

    def pose(self, rows: int | np.ndarray | slice) -> Pose:
        return Pose(self.camera_from_tip[rows], self.angles[rows])

    def nearest_looked_at(self, frame: int, clock: Clock) -> int | None:
        after = int(np.searchsorted(self.looked_at, frame))
        apart = {
            int(one): abs(clock.time_of(one) - clock.time_of(frame))
            for one in self.looked_at[max(after - 1, 0) : after + 1]
        }
        return min((one for one in apart if apart[one] <= _STAYS_FOR_SECONDS), key=apart.__getitem__, default=None)

    def near(self, frame: int, clock: Clock) -> list[tuple[int, Pose]] | None:
        """The rows of the nearest frame that was looked at, each tip moved to where it was at this one's time."""
        nearest = self.nearest_looked_at(frame, clock)
        if nearest is None:
            return None
        place = int(np.searchsorted(self.looked_at, nearest))
        first, last = self.looked_at[[max(place - 1, 0), min(place + 1, len(self.looked_at) - 1)]]
        around, found = np.arange(*np.searchsorted(self.frames, [first, last + 1])), []
        for row in around[self.frames[around] == nearest]:
            own, pose = around[self.instruments[around] == self.instruments[row]], self.camera_from_tip[row].copy()
            pose[:3, 3] = [
                np.interp(clock.time_of(frame), clock.edges[self.frames[own]], axis) for axis in self.pose(own).tip.T
            ]
            found.append((int(row), Pose(pose, self.angles[row])))
        return found

    def save(self, path: Path) -> None:
        arrays = {name: getattr(self, name) for name in (*_ARRAYS, "model")}
        linkage = np.frombuffer(self.linkage.to_bytes(), np.uint8)
        save_arrays(path, arrays | {"linkage": linkage, "camera": json.dumps(self.camera.as_values())})

    @classmethod
    def read(cls, path: Path) -> "PoseTrack":
        with opened_arrays(path, "Predict this video again.") as stored:
            linkage, camera = Linkage.from_bytes(stored["linkage"].tobytes()), json.loads(stored["camera"].item())
            columns = {name: stored[name] for name in _ARRAYS}
            return cls(linkage, Camera.of_values(camera), **columns, model=stored["model"].item())

    def write_table(self, path: Path, clock: Clock) -> None:
        poses, linkage = self.pose(slice(None)), self.linkage
        roots = self.camera_from_tip @ linkage.tip_from_root
        turns = (
            Rotation.from_matrix(roots[:, :3, :3]).as_quat(True, scalar_first=True) if len(roots) else np.zeros((0, 4))
        )
        joints = [f"joint_{name}" for name in linkage.file_joints]
        columns = [
            (["time"], clock.edges[self.frames], 3),
            (["confidence"], self.confidences, 3),
            (["tip_x", "tip_y", "tip_z"], poses.tip, 3),
            (["shaft_x", "shaft_y", "shaft_z"], poses.direction, 5),
            ([GRIPPER] * (GRIPPER in linkage.freedoms), self.angles[:, linkage.freedoms == GRIPPER], 4),
            (["x", "y", "z"], roots[:, :3, 3], 3),
            (["qw", "qx", "qy", "qz"], turns, 6),
            (joints, self.angles @ linkage.file_joints_from_freedoms.T, 4),
            (["iou"], self.ious, 3),
        ]
        values = np.column_stack([own.round(decimals) for _, own, decimals in columns]).tolist()
        rows = (
            [
                clock.number_of(frame),
                own[0],
                instrument,
                *("" if np.isnan(value) else value for value in own[1:]),
                ambiguity,
            ]
            for frame, instrument, own, ambiguity in zip(
                self.frames.tolist(), self.instruments.tolist(), values, self.ambiguities.tolist(), strict=True
            )
        )
        names = [name for own, _, _ in columns[1:] for name in own]
        write_table(path, ["frame", "time", "instrument", *names, "ambiguity"], rows)
