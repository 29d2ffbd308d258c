"""A project's calibration: its set-up, which is edited and undone like any label, and its last result."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from ..core.contour_edits import Outlines
from ..core.errors import UserError
from ..core.labels import Recording, new_id
from ..core.project import Project
from .result import Result
from .setup import Setup, Take


class StoredCalibration:
    """In its set-up, paths count from the project's folder, and videos and contours are ids."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @property
    def setup(self) -> Setup:
        """Without recordings that have left the project."""
        setup = Setup.model_validate_json(self._column("setup") or "{}")
        return setup.but(recording=[take for take in setup.recording if self.project.recordings.get(take.video)])

    @property
    def job(self) -> str | None:
        return self._column("job")

    @property
    def result(self) -> Result | None:
        name = self._column("result")
        path = self.project.runs.calibrations / Path(name or "").name
        return Result.read(path) if path.is_file() else None

    @property
    def result_is_current(self) -> bool:
        return (self._column("result") or "").startswith(self.digest(self.setup))

    def current_result(self) -> Result:
        result = self.result
        if result is None or not self.result_is_current:
            raise UserError("There is no result for the calibration as it stands. Solve it, or check it as it is.")
        return result

    def change(self, description: str, change: Callable[[Setup], Setup], **columns: str | None) -> None:
        store = self.project.store
        with store.edit(description):
            store.put(
                "calibrations", self._column("id") or new_id(), setup=change(self.setup).model_dump_json(), **columns
            )

    def keep(self, result: Result, solved: Setup, outlines: list[Outlines]) -> None:
        """Takes on the result's values. If anything was changed while it was solved, the result is not current."""
        name = f"{_digest(_with_values_of(solved, result, solved), outlines)}-{new_id()[:8]}.json"
        result.write(self.project.runs.calibrations / name)
        self.change("Solve the calibration", lambda setup: _with_values_of(setup, result, solved), result=name)

    def recording(self, take: Take) -> Recording:
        recording = self.project.recordings.get(take.video)
        assert recording is not None
        return recording

    def instrument(self, take: Take) -> str | None:
        instruments = [one.id for one in self.project.contours.instruments(take.video)]
        return take.contours if take.contours in instruments else next(iter(instruments), None)

    def outlines(self, take: Take) -> Outlines:
        return self.project.contours.of_instrument(self.instrument(take) or "")

    def digest(self, setup: Setup) -> str:
        return _digest(setup, [self.outlines(take) for take in setup.recording])

    def _column(self, name: str) -> str | None:
        return self.project.store.value(f"SELECT {name} FROM calibrations")


def _digest(setup: Setup, outlines: list[Outlines]) -> str:
    return hashlib.sha256(repr((setup.but(locked=[]).model_dump(), outlines)).encode()).hexdigest()[:16]


def _with_values_of(setup: Setup, result: Result, solved: Setup) -> Setup:
    offsets = {take.video: found.time_offset for take, found in zip(solved.recording, result.recordings, strict=True)}
    takes = [
        take.but(likely_offset=offsets[take.video]) if take.time_offset == "auto" and take.video in offsets else take
        for take in setup.recording
    ]
    return setup.but(corrections=result.corrections, recording=takes)
