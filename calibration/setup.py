"""A calibration job, as calibration.toml holds it and the window edits it. Parts may be missing until it is solved."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import tomli_w
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ..core.errors import UserError
from ..core.files import write_whole
from ..core.formats.text import read_text
from .mounts import PARAMETERS, SHOWN_PER_UNIT, Mounts
from .trackers.log import Conventions, Direction, Length, QuaternionOrder
from .transforms import is_rigid, of_twist, twist_of

_LARGEST_BYTES = 1_000_000
_ROW_OF_NUMBERS = re.compile(r"\[\n((?: +[-+.\de]+,\n)+) *\]")
_OF_A_RECORDING = ("video", "contours", "tracker", "time_offset", "likely_offset")
_UNIT_WORDS = {"millimetres": "mm", "millimeters": "mm", "metres": "m", "meters": "m", "inch": "in", "inches": "in"}


def _rigid(rows: list[list[float]]) -> list[list[float]]:
    if [len(row) for row in rows] != [4] * 4:
        raise ValueError("it must be four rows of four numbers")
    if not is_rigid(np.array(rows)):
        is_transposed = is_rigid(np.array(rows).T)
        raise ValueError(
            "it is transposed: the shift belongs in the last column"
            if is_transposed
            else "it is not a rotation and a shift"
        )
    return rows


def _known_parameters(names: Any) -> Any:
    for name in set(names) - set(PARAMETERS):
        raise ValueError(f"“{name}” is none of {', '.join(PARAMETERS)}")
    return names


def _lower(value: Any) -> Any:
    return _UNIT_WORDS.get(value.strip().lower(), value.strip().lower()) if isinstance(value, str) else value


Matrix = Annotated[list[list[float]], AfterValidator(_rigid)]
Positive = Annotated[float, Field(gt=0)]
Units = Annotated[Length, BeforeValidator(_lower)]
FilePath = Annotated[str, AfterValidator(lambda path: path.replace("\\", "/"))]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        return _validated(type(self), dict(self) | changes, "That cannot be used")


class Shape(_Part):
    """A round shaft, with a pointed end or a pair of jaws."""

    diameter: Positive = 5.0
    length: Positive = 200.0
    taper_length: Annotated[float, Field(ge=0)] = 0.0
    jaw_length: Annotated[float, Field(ge=0)] = 0.0
    jaw_opening: Annotated[float, Field(ge=0, le=150)] = 0.0
    """Degrees between the jaws."""


class InstrumentSetup(_Part):
    tool: str | None = None
    mesh: FilePath | None = None
    shape: Shape | None = None
    units: Units | None = None
    joints: dict[str, float] = {}
    tip_link: str | None = None
    marker_from_tip: Matrix | None = None


class EndoscopeSetup(_Part):
    tool: str | None = None
    marker_from_camera: Matrix | None = None


class Take(_Part):
    """One recording of the set-up."""

    video: FilePath
    """In a project, the recording's id."""
    contours: FilePath | None = None
    """In a project, the instrument's id, or nothing for the video's first."""
    tracker: Annotated[list[FilePath], BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths)] = []
    time_offset: Annotated[float | Literal["auto"], BeforeValidator(_lower)] = 0.0
    likely_offset: float = 0.0
    """With "auto", where the search starts."""
    held_out: bool = False

    @property
    def offset(self) -> float:
        return self.likely_offset if self.time_offset == "auto" else self.time_offset

    def with_offset(self, seconds: float, is_locked: bool) -> Self:
        return self.but(time_offset=seconds if is_locked else "auto", likely_offset=0.0 if is_locked else seconds)


class Setup(_Part):
    camera: FilePath | None = None
    camera_number: int | None = None
    mount_error_mm: Positive = 1.0
    mount_error_deg: Positive = 1.0
    tracker_units: Units | None = None
    tracker_quaternion: QuaternionOrder | None = None
    tracker_direction: Direction | None = None
    tracker_rate: Positive | None = None
    locked: Annotated[list[str], AfterValidator(_known_parameters)] = []
    corrections: Annotated[dict[str, float], AfterValidator(_known_parameters)] = {}
    """Millimetres and degrees. The solvers start from these, and leave the locked ones as they are."""
    instrument: InstrumentSetup = InstrumentSetup()
    endoscope: EndoscopeSetup = EndoscopeSetup()
    recording: list[Take] = []

    @model_validator(mode="before")
    @classmethod
    def _gather_recordings(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A recording's keys at the top are the only recording's, or the defaults of all."""
        shared = {key: values[key] for key in _OF_A_RECORDING if key in values}
        takes = values.get("recording") or [{}]
        if not shared or not isinstance(takes, list) or not all(isinstance(take, dict) for take in takes):
            return values
        return {key: value for key, value in values.items() if key not in shared} | {
            "recording": [shared | take for take in takes]
        }

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.tracker_units, self.tracker_quaternion, self.tracker_direction, self.tracker_rate)

    @property
    def nominal(self) -> Mounts | None:
        matrices = self.instrument.marker_from_tip, self.endoscope.marker_from_camera
        return None if None in matrices else Mounts(*of_twist(twist_of(np.array(matrices))))

    @property
    def correction_vector(self) -> np.ndarray:
        return np.array([self.corrections.get(name, 0.0) for name in PARAMETERS]) / SHOWN_PER_UNIT

    def with_corrections(self, vector: np.ndarray) -> Self:
        return self.but(corrections=dict(zip(PARAMETERS, (vector * SHOWN_PER_UNIT).tolist(), strict=True)))

    def with_files(self, moved: Callable[[str], str]) -> Self:
        """With new paths to the camera, the mesh and the logs."""
        instrument = self.instrument.but(mesh=self.instrument.mesh and moved(self.instrument.mesh))
        takes = [take.but(tracker=list(map(moved, take.tracker))) for take in self.recording]
        return self.but(camera=self.camera and moved(self.camera), instrument=instrument, recording=takes)

    def missing(self) -> list[str]:
        needed = {
            "video": self.recording,
            "camera": self.camera,
            "tracker": all(take.tracker for take in self.recording),
            "instrument.tool": self.instrument.tool,
            "endoscope.tool": self.endoscope.tool,
            "instrument.mesh": self.instrument.mesh or self.instrument.shape,
            "instrument.marker_from_tip": self.instrument.marker_from_tip,
            "endoscope.marker_from_camera": self.endoscope.marker_from_camera,
        }
        return [key for key, value in needed.items() if not value]


def read_setup(path: Path) -> Setup:
    try:
        values = tomllib.loads(read_text(path, _LARGEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {error}. In a Windows path, write / for \\.") from None
    return _validated(Setup, values, str(path))


def write_setup(path: Path, setup: Setup) -> None:
    values = setup.model_dump(exclude_none=True, exclude_defaults=True)
    for take in values.get("recording", ()):
        if len(take.get("tracker", ())) == 1:
            take["tracker"] = take["tracker"][0]
    if len(setup.recording) == 1 and not setup.recording[0].held_out:
        values = values.pop("recording")[0] | values
    text = _ROW_OF_NUMBERS.sub(lambda row: f"[{' '.join(row[1].split()).rstrip(',')}]", tomli_w.dumps(values))
    write_whole(path, text.encode())


def _validated(kind: Any, values: dict[str, Any], where: str) -> Any:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"] if isinstance(part, str))
        fault = (
            "there is no such key" if first["type"] == "extra_forbidden" else first["msg"].removeprefix("Value error, ")
        )
        raise UserError(f"{where}: {key}: {fault}.") from None
