"""Tracker logs. The format is found from the content, and a new one is one module and one line in `_FROM_CELLS`."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from ...core.errors import UserError
from ...core.formats.grid import read_grid
from . import matrices, ndi, plus, tables
from .log import Conventions, NotATrackerLog, Samples, TrackerLog

_FROM_CELLS = (ndi.read_ports, ndi.read_bodies, tables.read)
_LARGEST_BYTES = 1_000_000_000
_ROWS_TO_RECOGNISE = 40


def read_log(paths: Sequence[Path], conventions: Conventions | None = None) -> TrackerLog:
    """Several files make one log if each has its own tools, on one clock."""
    logs = [_read(path, conventions or Conventions()) for path in paths]
    tools = {name: samples for log in logs for name, samples in log.tools.items()}
    if len(tools) < sum(len(log.tools) for log in logs):
        raise UserError(
            f"Two of the files {', '.join(path.name for path in paths)} have the same tool. Give one file for each."
        )
    return TrackerLog(logs[0].format, tools, frozenset().union(*(log.unstated for log in logs)))


def _read(path: Path, conventions: Conventions) -> TrackerLog:
    log = _in_any_format(path, conventions)
    if log is None:
        raise NotATrackerLog(
            f"{path} is not a tracker log that EndoLab reads: an NDI export, a PLUS sequence file, "
            "a table of time, x, y, z and a quaternion, or 4×4 matrices."
        )
    if not any(samples.is_tracked.any() for samples in log.tools.values()):
        raise UserError(f"{path} has no valid pose: every marker is lost, or its rotations are not rotations.")
    for name, samples in log.tools.items():
        _check_times(path, name, samples)
    return log


def _in_any_format(path: Path, conventions: Conventions) -> TrackerLog | None:
    if path.is_dir():
        return matrices.read_folder(path, conventions)
    if path.suffix.lower() in plus.SUFFIXES:
        return plus.read(path)
    rows = read_grid(path, _LARGEST_BYTES)
    head = list(islice(rows, _ROWS_TO_RECOGNISE))
    for read in _FROM_CELLS:
        if log := read(path, head, rows, conventions):
            return log
    return None if path.suffix.lower() == ".xlsx" else matrices.read_file(path, conventions)


def _check_times(path: Path, name: str, samples: Samples) -> None:
    times = samples.times
    if times is None or len(times) < 2:
        return
    if not np.isfinite(times).all():
        raise UserError(f"{path}: sample {np.isfinite(times).argmin() + 1} of “{name}” has no time.")
    if len(times) > 10 and len(np.unique(times)) < len(times) / 5:
        raise UserError(
            f"{path}: most samples share their time, as when a spreadsheet has rounded them. "
            "Use the tracker's own file."
        )
