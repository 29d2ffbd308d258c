"""A calibration, and how far to trust it. Its JSON is what `calibrate mounts` writes."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from ..core.errors import UserError
from ..core.files import write_whole
from ..core.words import counted
from .mounts import Mounts

SolverName = Literal["contour", "ternary", "none"]
Status = Literal["used", "rejected", "untracked", "held out"]


class FrameCheck(BaseModel):
    recording: int
    frame: int
    status: Status
    iou_before: float | None = None
    iou_after: float | None = None
    error_px: float | None = None
    error_mm: float | None = None
    """The mean distance from the contour to the model, as calibrated without this contour."""


class RecordingCheck(BaseModel):
    name: str
    time_offset: float
    held_out: bool
    rejected_frames: list[int]
    untracked_frames: list[int]


class Result(BaseModel):
    marker_from_tip: list[list[float]]
    marker_from_camera: list[list[float]]
    time_offset: float
    """Of the first recording."""
    rejected_frames: list[int]
    untracked_frames: list[int]
    tip_uncertainty_mm: float
    solve_seconds: float = 0.0
    solver: SolverName
    corrections: dict[str, float]
    left_out_error_mm: float
    held_out_error_mm: float | None
    objective_before: float
    objective_after: float
    loose_directions: list[str]
    record_next: list[str]
    warnings: list[str]
    recordings: list[RecordingCheck]
    frames: list[FrameCheck]

    @property
    def mounts(self) -> Mounts:
        return Mounts(np.array(self.marker_from_tip), np.array(self.marker_from_camera))

    def summary(self) -> list[str]:
        used = sum(frame.status == "used" for frame in self.frames)
        lines = [f"Uncertainty at the tip: {self.tip_uncertainty_mm:.2f} mm, from {counted(used, 'contour')}."]
        whose = "A contour left out of the fit" if self.solver == "contour" else "A contour"
        lines.append(f"{whose} is typically {self.left_out_error_mm:.2f} mm from the model.")
        if self.held_out_error_mm is not None:
            lines.append(f"In the recording kept aside, a contour is typically {self.held_out_error_mm:.2f} mm away.")
        for one in self.recordings:
            where = f" in {one.name}" if len(self.recordings) > 1 else ""
            for frames, why in ((one.rejected_frames, "Wrong contours"), (one.untracked_frames, "Untracked")):
                lines += [f"{why}{where}, left out: frame {', '.join(map(str, frames))}."] if frames else []
        lines += [f"The data did not fix: {'; '.join(self.loose_directions)}."] if self.loose_directions else []
        return lines + [f"Next: {advice}" for advice in self.record_next]

    def write(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=1).encode())

    @classmethod
    def read(cls, path: Path) -> "Result":
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise UserError(f"{path} is damaged, or is not a calibration's result.") from None
