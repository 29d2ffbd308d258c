"""What every tracker format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...core.errors import UserError
from ...core.labels import name_key
from ...core.words import listed
from ..transforms import Transform, inverse, is_rigid, of_quaternion, scaled

Length = Literal["mm", "cm", "m", "in"]
QuaternionOrder = Literal["wxyz", "xyzw"]
Direction = Literal["world_from_marker", "marker_from_world"]
MILLIMETRES_IN: dict[str, float] = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
_FARTHEST = 1e9


class NotATrackerLog(UserError):
    """The file is something else."""


@dataclass(frozen=True, slots=True)
class Conventions:
    """The user's answers, for what a file does not state."""

    units: Length | None = None
    quaternion: QuaternionOrder | None = None
    direction: Direction | None = None
    rate: float | None = None
    """Samples a second, for a log with no times."""

    def counted_times(self, count: int) -> np.ndarray | None:
        return np.arange(count) / self.rate if self.rate else None

    def applied(self, poses: Transform, stated_units: str | None = None) -> Transform:
        poses = scaled(poses, MILLIMETRES_IN[stated_units or self.units or "mm"])
        return inverse(poses) if self.direction == "marker_from_world" else poses


@dataclass(frozen=True, slots=True, eq=False)
class Samples:
    """One marker's samples, in the file's order."""

    times: np.ndarray | None
    """Seconds, on the log's own clock."""
    world_from_marker: Transform
    """Not a number, where the marker was lost."""

    @property
    def is_tracked(self) -> np.ndarray:
        return np.isfinite(self.world_from_marker[:, 0, 0])

    @classmethod
    def of(cls, times: np.ndarray | None, poses: Transform) -> "Samples":
        return cls(times, np.where(is_rigid(poses)[:, None, None], poses, np.nan))


@dataclass(frozen=True, slots=True, eq=False)
class TrackerLog:
    format: str
    tools: Mapping[str, Samples]
    unstated: frozenset[str] = field(default_factory=frozenset)
    """The conventions that the file leaves to the user."""

    @property
    def first_time(self) -> float:
        return min(
            (float(samples.times[0]) for samples in self.tools.values() if samples.times is not None), default=0.0
        )

    def tool(self, name: str | None) -> Samples:
        """By its name or any part that only it has. With no name, the only one that is ever tracked."""
        if name is None:
            matches = [tool for tool, samples in self.tools.items() if samples.is_tracked.sum() > 1]
        else:
            matches = [tool for tool in self.tools if name_key(tool) == name_key(name)]
            matches = matches or [tool for tool in self.tools if name_key(name) in name_key(tool)]
        if len(matches) != 1:
            fault = "Name one of the log's tools" if name is None else f"The log has no single tool called “{name}”"
            raise UserError(f"{fault}. It has: {listed(list(self.tools))}.")
        return self.tools[matches[0]]


def poses_of(scalar_last: np.ndarray, positions: np.ndarray) -> Transform:
    """Trackers mark a lost sample with empty cells, zeros or a huge number. None of those is a unit quaternion."""
    is_pose = (np.abs(np.linalg.norm(scalar_last, axis=1) - 1) < 0.02) & (np.abs(positions).max(axis=1) < _FARTHEST)
    poses = np.full((len(positions), 4, 4), np.nan)
    if is_pose.any():
        poses[is_pose] = of_quaternion(scalar_last[is_pose], positions[is_pose])
    return poses
