"""Loads rigs in the window's helper process. What is unchanged since the last one is not read again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..core.errors import AnswerNeeded, UserError, message_for
from ..core.jobs.progress import SILENT, Progress
from ..core.project import Project
from ..core.words import counted
from .camera_files import read_camera, read_cameras
from .gathering import look_at
from .instruments.linkage import Linkage
from .instruments.loading import load_linkage, load_model
from .instruments.model import Model
from .rig import LogPreview, Rig, TakeRig
from .setup import InstrumentSetup, Setup
from .stored import StoredCalibration
from .trackers import read_log
from .trackers.log import Conventions, TrackerLog
from .tracking import Tracking

_cached_look = lru_cache(16)(look_at)


def load_rig(folder: Path, setup: Setup, with_linkage: bool = False, progress: Progress = SILENT) -> Rig:
    rig = Rig()
    with _noted(rig, "camera"):
        if setup.camera:
            rig.cameras_in_file = len(read_cameras(folder / setup.camera))
            rig.camera = read_camera(folder / setup.camera, setup.camera_number)
    with _noted(rig, "instrument"):
        if setup.instrument.mesh or setup.instrument.shape:
            rig.model = model_of(setup.instrument, folder)
            rig.model.check_size()
            rig.linkage = _cached_linkage(*_key(setup.instrument, folder)) if with_linkage else None
    with Project(folder) as project:
        for take in setup.recording:
            own = rig.takes[take.video] = TakeRig()
            with _noted(rig, "video"):
                own.aperture = _cached_look(project.recordings.video(StoredCalibration(project).recording(take)))[1]
            with _noted(rig, "camera"):
                camera, rig.camera = rig.camera, None
                rig.camera = camera.for_video(own.aperture.size) if camera and own.aperture else camera
            with _noted(rig, "tracker"):
                if take.tracker:
                    log = _log([folder / path for path in take.tracker], setup.conventions)
                    own.tools, own.log_summary = list(log.tools), _summary(log)
                    if setup.instrument.tool and setup.endoscope.tool:
                        own.tracking = Tracking.of(log, setup.instrument.tool, setup.endoscope.tool)
    return rig


def model_of(instrument: InstrumentSetup, folder: Path) -> Model:
    return _cached_model(*_key(instrument, folder))


def _key(instrument: InstrumentSetup, folder: Path) -> tuple[str, Path, tuple[int, ...]]:
    geometry = instrument.but(tool=None, marker_from_tip=None).model_dump_json()
    return geometry, folder, _changed([folder / instrument.mesh] if instrument.mesh else [])


def preview_log(paths: Sequence[Path], progress: Progress = SILENT) -> LogPreview:
    """Read in the plainest way, so that the window can show what each answer would mean."""
    log = _log(paths, Conventions("mm", "wxyz"))
    first = next(
        samples.world_from_marker[samples.is_tracked][0] for samples in log.tools.values() if samples.is_tracked.any()
    )
    return LogPreview(
        log.format, [name for name, samples in log.tools.items() if samples.is_tracked.any()], log.unstated, first
    )


def _log(paths: Sequence[Path], conventions: Conventions) -> TrackerLog:
    return _cached_log(tuple(paths), conventions, _changed(paths))


def _changed(paths: Sequence[Path]) -> tuple[int, ...]:
    return tuple(path.stat().st_mtime_ns for path in paths)


@lru_cache(8)
def _cached_log(paths: tuple[Path, ...], conventions: Conventions, changed: tuple[int, ...]) -> TrackerLog:
    return read_log(paths, conventions)


@lru_cache(2)
def _cached_model(geometry: str, folder: Path, changed: tuple[int, ...]) -> Model:
    return load_model(InstrumentSetup.model_validate_json(geometry), folder)


@lru_cache(2)
def _cached_linkage(geometry: str, folder: Path, changed: tuple[int, ...]) -> Linkage:
    return load_linkage(InstrumentSetup.model_validate_json(geometry), folder).rough


def _summary(log: TrackerLog) -> str:
    lines = (
        f"{name}: {counted(len(samples.is_tracked), 'sample')}, {(~samples.is_tracked).sum()} lost"
        for name, samples in log.tools.items()
    )
    return "\n".join(lines)


@contextmanager
def _noted(rig: Rig, step: str) -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        rig.problems.setdefault(step, error.question if isinstance(error, AnswerNeeded) else message_for(error) or "")
