"""Describes cameras, tracker logs, instruments and jobs, and passes all else on to `core`."""

from contextlib import suppress
from pathlib import Path

from ..core.describing import Description
from ..core.describing import describe as describe_study_file
from ..core.errors import UserError
from ..core.formats import NotLabels
from ..core.jobs.progress import SILENT, Progress
from ..core.project import is_project
from .file_kinds import CAMERA_SUFFIXES, LOG_SUFFIXES, MODEL_SUFFIXES
from .trackers.log import Conventions, NotATrackerLog, TrackerLog


def describe(path: Path, conventions: Conventions, progress: Progress = SILENT) -> Description:
    suffix = path.suffix.lower()
    if suffix == ".toml":
        from .setup import read_setup

        setup = read_setup(path)
        return {"kind": "calibration job", "recordings": len(setup.recording), "missing": setup.missing()}
    if suffix in MODEL_SUFFIXES:
        return _model(path)
    if suffix not in (*CAMERA_SUFFIXES, *LOG_SUFFIXES) and (not path.is_dir() or is_project(path)):
        return describe_study_file(path, progress)
    if suffix in (".csv", ".tsv", ".txt"):
        with suppress(NotLabels):
            return describe_study_file(path, progress)
    return _camera_or_log(path, conventions)


def describe_log(log: TrackerLog) -> Description:
    tools = []
    for name, samples in log.tools.items():
        tracked, times = samples.world_from_marker[samples.is_tracked], samples.times
        tools.append(
            {
                "name": name,
                "samples": len(samples.is_tracked),
                "lost": int((~samples.is_tracked).sum()),
                "first_time": None if times is None or not len(times) else float(times[0]),
                "last_time": None if times is None or not len(times) else float(times[-1]),
                "first_position": tracked[0, :3, 3].tolist() if len(tracked) else None,
            }
        )
    return {"kind": "tracker log", "format": log.format, "tools": tools, "unstated": sorted(log.unstated)}


def _camera_or_log(path: Path, conventions: Conventions) -> Description:
    from .camera_files import read_cameras
    from .trackers import read_log

    if path.suffix.lower() in LOG_SUFFIXES or path.is_dir():
        try:
            return describe_log(read_log([path], conventions))
        except NotATrackerLog:
            if path.is_dir():
                raise UserError(f"{path} is neither a project nor a folder of poses. Name a file in it.") from None
            if path.suffix.lower() not in CAMERA_SUFFIXES:
                raise
    cameras = [
        {
            "name": str(number),
            "size": camera.size and list(camera.size),
            **dict(zip(("fx", "fy", "cx", "cy"), camera.matrix[(0, 1, 0, 1), (0, 1, 2, 2)].tolist(), strict=True)),
            "model": "fisheye" if camera.is_fisheye else "rational" if camera.distortion[5:].any() else "radial",
            "distortion": camera.distortion.tolist(),
        }
        for number, camera in enumerate(read_cameras(path))
    ]
    return {"kind": "camera", "cameras": cameras}


def _model(path: Path) -> Description:
    from .instruments.loading import load_model
    from .setup import InstrumentSetup

    model = load_model(InstrumentSetup(mesh=path.name), path.parent)
    return {
        "kind": "instrument",
        "size_mm": model.mesh.size.tolist(),
        "read_as": model.units,
        "triangles": model.triangles,
        "joints": list(model.joint_limits),
    }
